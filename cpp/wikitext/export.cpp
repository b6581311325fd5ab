#include "wikitext/export.hpp"

#include <array>
#include <bit>
#include <memory>
#include <utility>

#include "wikitext/characters.hpp"

namespace boun_ti::wikitext {
namespace {

struct Unusual {};

void expect(bool holds) {
  if (!holds) throw Unusual{};
}

constexpr std::array<std::pair<std::string_view, char>, 5> kReferences{
    {{"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&amp;", '&'}, {"&#039;", '\''}}};
constexpr int kDeepest = 8;
constexpr std::size_t kLongestName = 64, kMostAttributes = 16, kLongestId = 18;

// How many of the eight bytes at `text` come before a control, a byte past ASCII, or one of & < and >.
int ordinary_bytes(const char* text) {
  const std::uint64_t word = eight_bytes(text);
  const std::uint64_t ampersands = bytes_below(word ^ '&' * kEachByte, 1);
  const std::uint64_t brackets = bytes_below((word | 2 * kEachByte) ^ '>' * kEachByte, 1);
  return std::countr_zero(bytes_below(word, ' ') | (word & 0x80 * kEachByte) | ampersands | brackets) / 8;
}

// Returns the characters that XML's text stands for, in `room`, up to the first "<". Moves `xml` there.
std::string_view decode(std::string_view& xml, char* room) {
  const char *in = xml.data(), *end = in + xml.size();
  char* out = room;
  while (in < end && *in != '<') {
    const std::string_view rest(in, static_cast<std::size_t>(end - in));
    if (*in == '&') {
      const auto found = std::ranges::find_if(kReferences, [&](auto& known) { return has_at(rest, 0, known.first); });
      expect(found != kReferences.end());
      *out++ = found->second;
      in += found->first.size();
    } else if (is_ascii(*in)) {
      expect(*in != '>' && (*in >= ' ' || *in == '\n' || *in == '\t'));
      *out++ = *in++;
    } else {
      const auto [code, size] = character_at(rest);
      expect(size > 0 && (code | 1) != 0xFFFF);
      for (std::size_t left = size; left; --left) *out++ = *in++;
    }
    for (int ordinary = 8; ordinary == 8 && end - in >= 8 && is_ascii(*in); in += ordinary, out += ordinary) {
      ordinary = ordinary_bytes(in);
      std::memcpy(out, in, 8);
    }
  }
  xml = {in, static_cast<std::size_t>(end - in)};
  return {room, static_cast<std::size_t>(out - room)};
}

class Reader {
 public:
  explicit Reader(std::string_view xml) : xml_(xml), room_(new char[xml.size()]), free_(room_.get()) {}

  ExportedPages read() {
    ExportedPages pages;
    pages.wikitexts.data.reserve(xml_.size());
    for (text(); !xml_.empty(); text()) {
      free_ = room_.get();
      read_page(open(), pages);
    }
    return pages;
  }

 private:
  using Field = std::optional<std::string_view>;

  struct Tag {
    std::string_view name, title;
    bool is_empty;
  };

  void read_page(const Tag& page, ExportedPages& pages) {
    Field title, space, id, target, revision, revision_id, model, wikitext;
    expect(page.name == "page");
    for_each_child(page, [&](const Tag& child) {
      if (child.name == "title") return keep(child, title);
      if (child.name == "ns") return keep(child, space);
      if (child.name == "id") return keep(child, id);
      if (child.name == "redirect") target = child.title;
      if (child.name != "revision") return pass_over(child);
      expect(!std::exchange(revision, child.name));
      for_each_child(child, [&](const Tag& inner) {
        if (inner.name == "id") return keep(inner, revision_id);
        if (inner.name == "model") return keep(inner, model);
        if (inner.name == "text") return keep(inner, wikitext);
        pass_over(inner);
      });
    });
    expect(title && !trim(*title).empty() && target != "");
    if (number(space) != 0) return;
    expect(space == "0" && model.value_or("wikitext") == "wikitext");
    pages.titles.add(*title);
    const std::string redirect = target ? "#REDIRECT [[" + std::string(*target) : "";
    pages.wikitexts.add(target ? std::string_view(redirect) : wikitext.value_or(""));
    pages.page_ids.push_back(number(id));
    pages.revision_ids.push_back(number(revision_id));
  }

  static std::int64_t number(Field digits) {
    expect(digits && !digits->empty() && digits->size() <= kLongestId && std::ranges::all_of(*digits, is_digit));
    std::int64_t value = 0;
    for (const char digit : *digits) value = 10 * value + (digit - '0');
    return value;
  }

  template <class Visit>
  void for_each_child(const Tag& parent, Visit visit) {
    if (parent.is_empty) return;
    for (text(); !xml_.starts_with("</"); text()) visit(open());
    close(parent);
  }

  void keep(const Tag& tag, Field& field) {
    field = tag.is_empty ? "" : text();
    if (!tag.is_empty) close(tag);
  }

  void pass_over(const Tag& tag, int depth = 0) {
    expect(depth < kDeepest);
    for_each_child(tag, [&](const Tag& child) { pass_over(child, depth + 1); });
  }

  Tag open() {
    expect(take("<"));
    Tag tag{name(), "", false};
    attributes_.clear();
    while (take(" ") && !xml_.starts_with('/')) {
      const std::string_view attribute = take("xml:space") ? "xml:space" : name();
      expect(attribute != "xmlns" && std::ranges::count(attributes_, attribute) == 0 && take("=\""));
      expect(attributes_.size() < kMostAttributes);
      attributes_.push_back(attribute);
      std::string_view value = xml_.substr(0, xml_.find('"'));
      xml_.remove_prefix(value.size());
      expect(take("\"") && value.find_first_of("<\n\t") == nowhere);
      const std::string_view decoded = kept(decode(value, free_));
      expect(attribute != "xml:space" || decoded == "preserve");
      if (attribute == "title") tag.title = decoded;
    }
    tag.is_empty = take("/");
    expect(take(">"));
    return tag;
  }

  void close(const Tag& tag) { expect(take("</") && take(tag.name) && take(">")); }

  std::string_view name() {
    const std::string_view found = xml_.substr(0, skip(xml_, 0, is_alphanumeric));
    expect(!found.empty() && found.size() <= kLongestName && !is_digit(found[0]));
    xml_.remove_prefix(found.size());
    return found;
  }

  bool take(std::string_view start) {
    const bool is_there = has_at(xml_, 0, start);
    if (is_there) xml_.remove_prefix(start.size());
    return is_there;
  }

  std::string_view text() { return kept(decode(xml_, free_)); }

  std::string_view kept(std::string_view decoded) {
    free_ += decoded.size();
    return decoded;
  }

  std::string_view xml_;  // what is left to read
  // The current page's decoded text, which is never longer than the XML that was read.
  std::unique_ptr<char[]> room_;
  char* free_;
  std::vector<std::string_view> attributes_;
};

}  // namespace

std::optional<ExportedPages> read_plain_export(std::string_view xml) {
  try {
    return Reader(xml).read();
  } catch (const Unusual&) {
    return std::nullopt;
  }
}

}  // namespace boun_ti::wikitext
