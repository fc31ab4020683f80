#include "core/source/launch_site.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/source/constant_values.hpp"

namespace warpglass {
namespace {

struct LaunchSite {
  Tokens before;
  std::vector<Tokens> template_arguments;
  std::vector<Tokens> configuration;
  std::vector<Tokens> arguments;
  const Declaration* launcher = nullptr;  ///< Null for the host.
};

bool three_of(Tokens tokens, std::size_t at, std::string_view symbol) {
  return at + 2 < tokens.size() && tokens[at] == symbol && tokens[at + 1] == symbol &&
         tokens[at + 2] == symbol;
}

std::optional<LaunchSite> site_at(Tokens code, std::size_t name) {
  LaunchSite site{.before = code.first(name)};
  std::size_t open = name + 1;
  if (open < code.size() && code[open] == "<" && !three_of(code, open, "<")) {
    const std::size_t end = skip_brackets(code, open);
    if (end > open + 1)
      site.template_arguments = split_at_commas(code.subspan(open + 1, end - open - 2), true);
    open = end;
  }
  if (!three_of(code, open, "<")) return {};
  std::size_t close = open + 3;
  while (close < code.size() && code[close] != ";" && !three_of(code, close, ">")) ++close;
  if (close + 4 >= code.size() || code[close + 3] != "(") return {};
  site.configuration = split_at_commas(code.subspan(open + 3, close - open - 3), false);
  site.arguments = split_at_commas(inside_brackets(code, close + 3), false);
  return site;
}

/// The kernel or device function whose body holds `token`, if any does.
const Declaration* device_code_around(const ScannedSource& scanned, const Token& token) {
  for (const auto& [name, declaration] : scanned.by_name()) {
    const Tokens body = declaration->body;
    if (std::less{}(&token, body.data()) || !std::less{}(&token, body.data() + body.size())) continue;
    if (scanned.is_kernel(*declaration) || scanned.is_marked(*declaration, "__device__")) return declaration;
  }
  return nullptr;
}

/// In the order written, up to the first that the host makes.
std::vector<LaunchSite> launches_of(const ScannedSource& scanned, const Declaration& kernel) {
  std::vector<LaunchSite> sites;
  for (const ScannedFile& file : scanned.files()) {
    for (std::size_t at = 0; at < file.code.size(); ++at) {
      if (file.code[at] != kernel.names.front()) continue;
      std::optional<LaunchSite> site = site_at(file.code, at);
      if (!site) continue;
      site->launcher = device_code_around(scanned, file.code[at]);
      sites.push_back(std::move(*site));
      if (sites.back().launcher == nullptr) return sites;
    }
  }
  return sites;
}

/// The host's first, since a recursive kernel's own launch comes earlier in the file.
std::optional<LaunchSite> first_launch(const ScannedSource& scanned, const Declaration& kernel) {
  const std::vector<LaunchSite> sites = launches_of(scanned, kernel);
  if (sites.empty()) return {};
  return sites.back().launcher == nullptr ? sites.back() : sites.front();
}

bool is_launch_macro(const ScannedSource& scanned, std::string_view name) {
  const auto found = scanned.macros().find(name);
  if (found == scanned.macros().end()) return false;
  const Tokens body = found->second.body;
  for (std::size_t at = 0; at < body.size(); ++at) {
    if (three_of(body, at, "<")) return true;
  }
  return false;
}

bool is_only_a_child(const ScannedSource& scanned, const Declaration& kernel) {
  std::set<const Declaration*> launchers;
  for (const LaunchSite& site : launches_of(scanned, kernel)) launchers.insert(site.launcher);
  for (const ScannedFile& file : scanned.files()) {
    for (std::size_t at = 0; at + 1 < file.code.size(); ++at) {
      if (file.code[at + 1] == "(" && is_launch_macro(scanned, file.code[at].text) &&
          mentions(inside_brackets(file.code, at + 1), kernel.names.front()))
        launchers.insert(device_code_around(scanned, file.code[at]));
    }
  }
  launchers.erase(&kernel);
  return !launchers.empty() && !launchers.contains(nullptr);
}

std::optional<std::string> constant_text(const ScannedSource& scanned, const LaunchSite& site,
                                         Tokens expression) {
  const auto number = ConstantValues(scanned, site.before).number(expression);
  if (!number) return {};
  return number->is_whole ? fmt::format("{:.0f}", number->value) : fmt::format("{}", number->value);
}

/// A type that means the same outside the launching function: not that function's own template parameter.
bool is_global_type(const ScannedSource& scanned, Tokens type) {
  constexpr std::array kBuiltIn{"float", "double", "int",    "unsigned", "long",   "short", "char",
                                "bool",  "half",   "__half", "uint",     "float2", "float4"};
  return std::ranges::all_of(type, [&](const Token& token) {
    return token.kind != TokenKind::Word || std::ranges::count(kBuiltIn, token.text) > 0 ||
           token.text.ends_with("int32_t") || token.text.ends_with("int64_t") ||
           scanned.by_name().contains(token.text) || scanned.macros().contains(token.text);
  });
}

/// The type that the launch's own argument gives a template parameter: from "Square()" or from "int* data".
std::optional<std::string> deduced_type(const ScannedSource& scanned, const Declaration& kernel,
                                        const LaunchSite& site, std::string_view name) {
  const std::vector<Tokens> parameters = split_at_commas(kernel.parameters, true);
  for (std::size_t i = 0; i < std::min(parameters.size(), site.arguments.size()); ++i) {
    const Tokens argument = site.arguments[i];
    if (!mentions(parameters[i], name) || mentions(parameters[i], "<") || argument.empty()) continue;
    Tokens type =
        argument.size() > 1 && (argument[1] == "(" || argument[1] == "{") ? argument.first(1) : Tokens();
    for (std::size_t at = site.before.size(); argument.size() == 1 && type.empty() && at-- > 2;) {
      const std::size_t word = at - (site.before[at - 1] == "*" ? 2 : 1);
      if (site.before[at] == argument[0].text && site.before[word].kind == TokenKind::Word && word > 0 &&
          site.before[word - 1] != "unsigned")
        type = site.before.subspan(word, 1);
    }
    if (!type.empty() && is_global_type(scanned, type)) return spelled(type);
  }
  return {};
}

/// Sizes that the kernel takes from its own code and not from arguments.
void suggest_sizes(const ScannedSource& scanned, Tokens body, LaunchSuggestion& suggestion) {
  constexpr double kLargestLength = 1 << 22;
  for (std::size_t at = 1; at + 1 < body.size(); ++at) {
    const Tokens word = body.subspan(at, 1);
    const bool bounds = body[at - 1] == "<" &&
                        (scanned.macros().contains(word[0].text) || scanned.by_name().contains(word[0].text));
    const bool scales = (body[at - 1] == "*" || body[at + 1] == "*") &&
                        (word[0].kind == TokenKind::Number || scanned.macros().contains(word[0].text));
    const auto constant =
        bounds || scales ? ConstantValues(scanned, scanned.files().front().code).number(word) : std::nullopt;
    if (!constant || !constant->is_whole || constant->value < 1) continue;
    const auto value = static_cast<std::uint32_t>(std::min(constant->value, kLargestLength));
    if (bounds) suggestion.least_length = std::max(suggestion.least_length, value);
    if (scales && value <= 4) suggestion.channels = std::max(suggestion.channels, value);
  }
}

int axes_used(Tokens body) {
  int axes = 1;
  for (std::size_t at = 0; at + 2 < body.size(); ++at) {
    const bool cuda = (body[at] == "threadIdx" || body[at] == "blockIdx") && body[at + 1] == ".";
    const bool opencl =
        (body[at] == "get_global_id" || body[at] == "get_local_id" || body[at] == "get_group_id") &&
        body[at + 1] == "(";
    if (!cuda && !opencl) continue;
    if (body[at + 2] == "y" || body[at + 2] == "1") axes = std::max(axes, 2);
    if (body[at + 2] == "z" || body[at + 2] == "2") axes = 3;
  }
  return axes;
}

}  // namespace

const Declaration* default_kernel(const ScannedSource& scanned) {
  const std::vector<const Declaration*> kernels = scanned.kernels();
  const auto root = std::ranges::find_if(
      kernels, [&](const Declaration* kernel) { return !is_only_a_child(scanned, *kernel); });
  return root != kernels.end() ? *root : find_kernel(kernels, "");
}

std::string launchable_name(const ScannedSource& scanned, const Declaration& kernel) {
  if (!kernel.is_template) return qualified_name(kernel);
  const auto site = first_launch(scanned, kernel);
  std::vector<std::string> arguments;
  for (const Tokens parameter : split_at_commas(kernel.template_parameters, true)) {
    const bool is_type = mentions(parameter, "typename") || mentions(parameter, "class");
    std::optional<std::string> argument;
    if (site && arguments.size() < site->template_arguments.size()) {
      const Tokens given = site->template_arguments[arguments.size()];
      argument = is_type ? std::nullopt : constant_text(scanned, *site, given);
      if (!argument && is_global_type(scanned, given)) argument = spelled(given);
    }
    if (!argument && site && is_type)
      argument = deduced_type(scanned, kernel, *site, declared_name(parameter));
    if (!argument && mentions(parameter, "=")) break;
    if (mentions(parameter, "bool")) argument = argument.value_or("0") == "0" ? "false" : "true";
    arguments.push_back(argument.value_or(is_type ? "float" : "16"));
  }
  return fmt::format("{}<{}>", qualified_name(kernel), fmt::join(arguments, ", "));
}

LaunchSuggestion suggest_launch(const ScannedSource& scanned, const Declaration& kernel,
                                const std::set<std::string_view>& device_words) {
  constexpr std::array<LaunchConfig, 3> kByAxes{{{{4}, {32}}, {{2, 2}, {16, 16}}, {{2, 2, 2}, {4, 4, 4}}}};
  LaunchSuggestion suggestion{.launch = kByAxes.at(axes_used(kernel.body) - 1)};
  suggest_sizes(scanned, kernel.body, suggestion);
  if (const auto required =
          std::ranges::find(kernel.head, std::string_view("reqd_work_group_size"), &Token::text);
      kernel.head.end() - required > 2) {
    const Tokens rest(required + 1, kernel.head.end());
    suggestion.launch.block = ConstantValues(scanned, {})
                                  .extent(rest.first(skip_brackets(rest, 0)))
                                  .value_or(suggestion.launch.block);
  }
  std::optional<Dim3> shared_bytes;
  if (const auto site = first_launch(scanned, kernel)) {
    const auto configured = [&](std::size_t position) {
      return position < site->configuration.size()
                 ? ConstantValues(scanned, site->before).extent(site->configuration[position])
                 : std::nullopt;
    };
    suggestion.launch.grid = configured(0).value_or(suggestion.launch.grid);
    suggestion.launch.block = configured(1).value_or(suggestion.launch.block);
    shared_bytes = configured(2);
    for (const Tokens argument : site->arguments)
      suggestion.scalars.push_back(constant_text(scanned, *site, argument).value_or(""));
  }
  // Room for two doubles a thread is enough for the usual reductions and scans.
  const bool has_dynamic_shared =
      device_words.contains("extern") && device_words.contains("__shared__") &&
      std::ranges::any_of(scanned.files(), [](const ScannedFile& file) {
        return std::ranges::adjacent_find(file.code, [](const Token& a, const Token& b) {
                 return a == "extern" && b == "__shared__";
               }) != file.code.end();
      });
  const auto guess = static_cast<std::uint32_t>(
      has_dynamic_shared ? 16 * std::min<std::uint64_t>(volume(suggestion.launch.block), 1024) : 0);
  suggestion.launch.shared_bytes = shared_bytes ? shared_bytes->x : guess;
  return suggestion;
}

}  // namespace warpglass
