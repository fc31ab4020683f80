#include "app/language/translator.hpp"

#include <array>

namespace warpglass {

struct Translator::State {};

std::string_view language_code(Language language) {
  return std::array{"en", "es", "pt"}.at(static_cast<std::size_t>(language));
}

Language language_of_locale() {
  return Language::English;
}

Translator::Translator() = default;
Translator::~Translator() = default;
void Translator::set_language(Language language) {
  language_ = language;
}
std::string_view Translator::look_up(std::string_view english) const {
  return english;
}
void Translator::begin_frame() {}
std::vector<std::string> Translator::recent_texts() const {
  return {};
}

}  // namespace warpglass
