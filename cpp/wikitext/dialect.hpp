// What one wiki's markup means: its namespaces, templates and titles. `wikitext/markup.py` supplies the names.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "wikitext/pages.hpp"

namespace boun_ti::wikitext {

struct NameHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view name) const { return std::hash<std::string_view>()(name); }
};

template <class Value>
using Names = std::unordered_map<std::string, Value, NameHash, std::equal_to<>>;

template <class Value>
const Value* look_up(const Names<Value>& names, std::string_view name) {
  const auto found = names.find(name);
  return found == names.end() ? nullptr : &found->second;
}

inline constexpr int file_namespace = 6, category_namespace = 14;

// The pattern of a template that marks a disambiguation page: the magic word that it expands to.
inline constexpr std::string_view disambiguation_mark = "__DISAMBIG__";

struct DialectNames {
  Names<int> namespaces;
  // What each template leaves in the text; see templates.hpp. `cite *` and `lang-*` stand for families.
  Names<std::string> templates;
  Names<std::string> entities;
  Names<std::string> capitals;  // each letter that changes at the start of a title
  Names<bool> image_options;    // `thumb`, `left` and the like
  // Titles, with a `*` at the start or the end for any text.
  std::vector<std::string> list_titles, disambiguation_titles;
  std::vector<std::string> disambiguation_leads;  // how the first line of such a page ends
};

class Dialect {
 public:
  explicit Dialect(DialectNames names);

  // The number of the namespace with this name, or 0.
  int namespace_of(std::string_view name) const;
  const std::string* template_pattern(std::string_view name) const;
  const std::string* entity(std::string_view name) const { return look_up(names_.entities, name); }
  bool is_image_option(std::string_view argument) const;

  // Spells a title as the wiki stores it, without its #fragment. `Site.normalise` is the reference.
  void normalise(std::string_view title, std::string& result) const;
  PageKind kind_of(std::string_view title, std::string_view lead) const;

 private:
  std::string key(std::string_view name) const;
  void capitalise(std::string& title) const;

  DialectNames names_;
};

}  // namespace boun_ti::wikitext
