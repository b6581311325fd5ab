#include "wikitext/cleaner.hpp"

#include <array>
#include <bit>
#include <utility>

#include "wikitext/characters.hpp"
#include "wikitext/tags.hpp"

namespace boun_ti::wikitext {
namespace {

constexpr auto starts_markup = [] {
  std::array<bool, 256> table{};
  for (const char c : std::string_view("\n{}[]|=!<&'_")) table[static_cast<unsigned char>(c)] = true;
  return table;
}();

std::size_t next_markup(std::string_view source, std::size_t at) {
  const auto is_markup = [&](std::size_t i) { return starts_markup[static_cast<unsigned char>(source[i])]; };
  // One branch for eight bytes, as most of an article is prose.
  for (; at + 8 <= source.size(); at += 8) {
    unsigned found = 0;
    for (unsigned i = 0; i < 8; ++i) found += unsigned{is_markup(at + i)} << i;
    if (found) return at + std::countr_zero(found);
  }
  while (at < source.size() && !is_markup(at)) ++at;
  return at;
}

bool is_indent(char c) { return c == ' ' || c == '\t' || c == '*' || c == '#' || c == ':' || c == ';'; }

// The length of the next run of two or more apostrophes on the line, or 0.
std::size_t next_quotes(std::string_view source, std::size_t at) {
  for (; at + 1 < source.size() && source[at] != '\n'; ++at) {
    if (source[at] == '\'' && source[at + 1] == '\'') return skip(source, at, [](char c) { return c == '\''; }) - at;
  }
  return 0;
}

// `style="…"` is left as a cell's only text where a template was to supply the pipe after it.
bool is_attribute(std::string_view cell) {
  const std::size_t name_end = skip(cell, 0, is_lower);
  return name_end > 2 && trim(cell.substr(name_end)).starts_with('=');
}

}  // namespace

bool Cleaner::clean(std::string_view source) {
  source_ = source;
  at_ = gallery_end_ = 0;
  in_table_ = is_disambiguation_ = false;
  if (!cells_seen_.empty()) cells_seen_ = decltype(cells_seen_)();  // clear() would cost every bucket, every page

  pages_.headings.add("");
  start_line();
  while (at_ < source_.size()) {
    const std::size_t end = next_markup(source_, at_);
    text_.append(source_.data() + at_, end - at_);
    at_ = end;
    if (at_ < source_.size()) read_markup();
  }
  end_line();
  while (!frames_.empty()) abandon();
  end_cell();
  pages_.texts.add_squeezed(text_);
  text_.clear();
  return is_disambiguation_;
}

bool Cleaner::take(std::string_view markup) {
  if (!has_at(source_, at_, markup)) return false;
  at_ += markup.size();
  return true;
}

void Cleaner::take_back(std::size_t from) {
  text_.resize(from);
  if (line_.start > from) line_ = {.start = from};
}

void Cleaner::skip_line() { at_ = std::min(source_.find('\n', at_), source_.size()); }

void Cleaner::read_markup() {
  const char c = source_[at_++];
  switch (c) {
    case '\n':
      end_line();
      text_ += '\n';
      return start_line();
    case '{':
      if (take("{")) return open(Bracket::braces);
      break;
    case '}':
      if (take("}")) return close_template();
      break;
    case '[':
      return take("[") ? open(Bracket::link) : read_external_link();
    case ']':
      // In `[[File:A.jpg|[https://example.org label]]]` the first bracket closes the external link.
      if (line_.in_external_link && (!source_.substr(at_).starts_with(']') || source_.substr(at_).starts_with("]]"))) {
        line_.in_external_link = false;
        return;
      }
      if (!take("]")) break;
      if (is_inside(Bracket::link)) close_link();
      return;
    case '|':
      return read_pipe();
    case '=':
      if (!frames_.empty() && pipes_.size() > frames_.back().first_pipe && pipes_.back().equals == nowhere) {
        pipes_.back().equals = text_.size();
      }
      break;
    case '!':
      if (!line_.is_header_row || !frames_.empty() || !take("!")) break;
      end_cell();
      cell_start_ = text_.size();
      return;
    case '<':
      return read_tag();
    case '&':
      return read_entity();
    case '\'':
      return read_quotes();
    case '_':
      return read_underscore();
  }
  text_ += c;
}

void Cleaner::start_line() {
  line_ = {.start = text_.size()};
  line_.may_be_heading = has_at(source_, at_, frames_.empty() ? "=" : "==");
  at_ = skip(source_, at_, is_indent);
  if (take("----")) at_ = skip(source_, at_, [](char c) { return c == '-'; });
  if (take("{|")) {
    in_table_ = true;
    skip_line();
  } else if (frames_.empty() && at_ < source_.size()) {
    if (at_ < gallery_end_ && source_[at_] != '<') return open(Bracket::gallery_line);
    start_table_line();
  }
}

void Cleaner::end_line() {
  const std::size_t next = skip(source_, at_, [](char c) { return c == ' ' || c == '\r'; });
  const bool is_last = source_.substr(next).starts_with('\n');  // of its paragraph
  // A link's target may not run over a line, and only an image's caption may run over a paragraph.
  while (is_inside(Bracket::link) && (pipes_.size() == frames_.back().first_pipe || (is_last && !is_inside_image()))) {
    abandon();
  }
  if (is_inside(Bracket::gallery_line)) close_link();
  if (frames_.empty()) end_cell();
  if (is_last) cell_start_ = nowhere;  // an unclosed template must not draw later paragraphs into the cell

  if (!line_.may_be_heading) return;
  const std::string_view line = trim(written(line_.start));
  if (line.size() < 3 || !line.ends_with('=')) return;
  const std::string_view title = line.substr(skip(line, 0, [](char c) { return c == '='; }));
  end_section(line_.start, title.substr(0, title.find_last_not_of('=') + 1));
}

void Cleaner::end_section(std::size_t end, std::string_view next_heading) {
  while (!frames_.empty()) abandon();
  pages_.texts.add_squeezed(written(0).substr(0, end));
  pages_.headings.add_squeezed(next_heading);
  text_.clear();
  cell_start_ = nowhere;
}

// Tables are read a line at a time, so one that is never closed, or that a template opened, does no harm.
void Cleaner::start_table_line() {
  if (take("|}")) {
    in_table_ = false;
  } else if (take("|-")) {
    in_table_ = true;
    skip_line();
  } else if (take("|+") || take("|") || (line_.is_header_row = in_table_ && take("!"))) {
    cell_start_ = text_.size();
  }
}

// Weights are raw counts, so a column of "Democratic", or of figures, would drown the article's prose.
void Cleaner::end_cell() {
  if (cell_start_ == nowhere) return;
  const std::size_t start = std::exchange(cell_start_, nowhere);
  const std::string_view cell = trim(written(start));
  const bool has_words = std::any_of(cell.begin(), cell.end(), is_letter) && !is_attribute(cell);
  if (!has_words || !cells_seen_.insert(NameHash()(cell)).second) take_back(start);
  text_ += '\n';
}

void Cleaner::read_pipe() {
  if (!frames_.empty()) {
    pipes_.push_back({text_.size(), nowhere});
    text_ += ' ';
  } else if (cell_start_ == nowhere) {
    text_ += '|';
  } else if (take("|")) {
    end_cell();
    cell_start_ = text_.size();
  } else {
    take_back(cell_start_);  // what came before was the cell's attributes
  }
}

void Cleaner::read_tag() {
  if (take("!--")) {
    at_ = comment_end(source_, at_);
    return;
  }
  const auto tag = tag_at(source_, at_ - 1);
  if (!tag) return text_.push_back('<');
  at_ = tag->end;
  if (tag->kind == TagKind::gallery && is_inside(Bracket::gallery_line)) close_link();
  if (tag->kind == TagKind::gallery) gallery_end_ = tag->opens ? content_of(source_, *tag).end : 0;
  if (tag->kind == TagKind::breaking) text_ += '\n';
  if (tag->opens && (tag->kind == TagKind::hidden || tag->kind == TagKind::verbatim)) {
    const Content content = content_of(source_, *tag);
    while (tag->kind == TagKind::verbatim && at_ < content.end) {
      if (take("&")) {
        read_entity();
      } else {
        text_ += source_[at_++];
      }
    }
    at_ = content.resume;
  }
}

void Cleaner::read_entity() {
  const std::string_view reference = reference_at(source_, at_ - 1);
  if (const char32_t code = numbered_character(reference)) {
    append_utf8(text_, code == 0xA0 ? U' ' : code);
  } else if (const auto* characters = dialect_.entity(reference)) {
    text_ += *characters;
  } else {
    return text_.push_back('&');
  }
  at_ += reference.size() + 1;
}

void Cleaner::read_quotes() {
  const std::size_t start = at_ - 1;
  at_ = skip(source_, at_, [](char c) { return c == '\''; });
  const std::size_t length = at_ - start;
  // In `l'''amour''` and `''Otter'''s` the three are not bold, but an apostrophe and italics.
  const bool is_elision = length == 3 && !line_.is_bold && start > 0 && is_letter(source_[start - 1]) &&
                          (source_.substr(at_).starts_with("s ") || next_quotes(source_, at_) < 3);
  if (length == 1 || length == 4 || length > 5 || is_elision) text_ += '\'';
  if (length >= 3 && !is_elision) line_.is_bold = !line_.is_bold;
}

void Cleaner::read_underscore() {
  if (source_.substr(at_).starts_with('_')) {
    const std::size_t end = skip(source_, at_ + 1, [](char c) { return is_upper(c) || !is_ascii(c); });
    if (end > at_ + 1 && source_.substr(end).starts_with("__")) {
      is_disambiguation_ |= source_.substr(at_ - 1).starts_with(disambiguation_mark);
      at_ = end + 2;
      return;
    }
  }
  text_ += '_';
}

void Cleaner::read_external_link() {
  const std::string_view rest = source_.substr(at_);
  const std::string_view after_scheme = rest.substr(skip(rest, 0, is_alphanumeric));
  if (!rest.starts_with("//") && !after_scheme.starts_with("://") && !rest.starts_with("mailto:")) {
    return text_.push_back('[');
  }
  at_ = skip(source_, at_, [](char c) { return !is_space(c) && c != ']' && c != '<' && c != '{' && c != '}'; });
  line_.in_external_link = true;
}

}  // namespace boun_ti::wikitext
