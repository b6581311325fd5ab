#include "wikitext/dialect.hpp"

#include <utility>

#include "wikitext/characters.hpp"

namespace boun_ti::wikitext {
namespace {

constexpr std::size_t longest_title = 255;  // MediaWiki's limit on titles, in bytes

void join_with_single_spaces(std::string_view name, std::string& result) {
  // Most names need no change, which a loop without branches can tell.
  bool is_tidy = trim(name).size() == name.size();
  for (std::size_t at = 0; at < name.size(); ++at) {
    const auto c = static_cast<unsigned char>(name[at]);
    is_tidy &= (c >= ' ') & (c != '_') & (c != 0xC2) & !((c == ' ') & (name[at - (at > 0)] == ' '));
  }
  if (is_tidy) return void(result.assign(name));
  result.resize(name.size());
  char* const start = result.data();
  char* out = start;
  bool is_apart = false;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool is_no_break_space = name[at] == '\xC2' && name.substr(at + 1).starts_with('\xA0');
    if (is_space(name[at]) || name[at] == '_' || is_no_break_space) {
      at += is_no_break_space;
      is_apart = out != start;
      continue;
    }
    if (std::exchange(is_apart, false)) *out++ = ' ';
    *out++ = name[at];
  }
  result.resize(static_cast<std::size_t>(out - start));
}

bool matches_any(std::string_view title, const std::vector<std::string>& patterns) {
  return std::any_of(patterns.begin(), patterns.end(), [&](std::string_view pattern) {
    return pattern.starts_with('*') ? title.ends_with(pattern.substr(1))
                                    : title.starts_with(pattern.substr(0, pattern.size() - 1));
  });
}

}  // namespace

Dialect::Dialect(DialectNames names) : names_(std::move(names)) {
  const auto rekey = [this]<class Value>(Names<Value>& table) {
    for (auto& [name, value] : std::exchange(table, {})) table.emplace(key(name), std::move(value));
  };
  rekey(names_.namespaces);
  rekey(names_.templates);
}

// Equal for the spellings that editors use: ASCII letters in any case, and another first letter in either.
std::string Dialect::key(std::string_view name) const {
  std::string result;
  join_with_single_spaces(name, result);
  if (!result.empty() && !is_ascii(result[0])) capitalise(result);
  for (char& c : result) c = to_lower(c);
  return result;
}

void Dialect::capitalise(std::string& title) const {
  if (title.empty() || is_upper(title[0])) return;
  const std::size_t length = skip(title, 1, [](char c) { return (c & 0xC0) == 0x80; });
  if (const auto* capital = look_up(names_.capitals, std::string_view(title).substr(0, length))) {
    title.replace(0, length, *capital);
  }
}

int Dialect::namespace_of(std::string_view name) const {
  const int* number = name.size() <= longest_title ? look_up(names_.namespaces, key(name)) : nullptr;
  return number ? *number : 0;
}

const std::string* Dialect::template_pattern(std::string_view name) const {
  std::string spelled = key(name.substr(0, longest_title));
  if (const auto* pattern = look_up(names_.templates, spelled)) return pattern;
  const std::size_t family = spelled.find_first_of(" -/");
  if (family == nowhere) return nullptr;
  spelled.replace(family + 1, nowhere, 1, '*');
  return look_up(names_.templates, spelled);
}

bool Dialect::is_image_option(std::string_view argument) const {
  const bool is_size = argument.ends_with("px") && argument.find_first_not_of("0123456789px ") == nowhere;
  return is_size || argument.starts_with("upright") || names_.image_options.contains(argument);
}

void Dialect::normalise(std::string_view title, std::string& result) const {
  join_with_single_spaces(title.substr(0, title.find('#')), result);
  if (result.size() > longest_title) result.clear();
  capitalise(result);
}

PageKind Dialect::kind_of(std::string_view title, std::string_view lead) const {
  if (matches_any(title, names_.disambiguation_titles)) return PageKind::disambiguation;
  if (matches_any(title, names_.list_titles)) return PageKind::list;
  // Text without templates has only its wording to go by. An article defines its subject before any such phrase.
  const std::string_view line = trim(lead.substr(0, lead.find('\n')));
  for (const std::string& ending : names_.disambiguation_leads) {
    if (line.ends_with(ending) && line.size() < 200 && line.find(". ") == nowhere) return PageKind::disambiguation;
  }
  return PageKind::article;
}

}  // namespace boun_ti::wikitext
