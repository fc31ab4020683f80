#pragma once

#include <cstdint>
#include <string_view>

namespace warpglass {

enum class Language : std::uint8_t { English, Spanish, Portuguese };

/// "en", "es" or "pt".
std::string_view language_code(Language language);
/// The user's, by LC_ALL, LC_MESSAGES, LANG and LANGUAGE.
Language language_of_locale();

/// Puts the program's English into the user's language, as it is drawn.
class Translator {
 public:
  Language language() const { return language_; }
  void set_language(Language language) { language_ = language; }

  /// The text itself if nothing is known of it. Valid until the next `begin_frame`, and while `english` is.
  std::string_view translate(std::string_view english) const;
  void begin_frame();

 private:
  Language language_ = Language::English;
};

}  // namespace warpglass
