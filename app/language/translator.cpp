#include "app/language/translator.hpp"

#include <array>

namespace warpglass {

std::string_view language_code(Language language) {
  return std::array{"en", "es", "pt"}.at(static_cast<std::size_t>(language));
}

Language language_of_locale() {
  return Language::English;
}
std::string_view Translator::translate(std::string_view english) const {
  return english;
}
void Translator::begin_frame() {}

}  // namespace warpglass
