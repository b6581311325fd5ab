#include "wikitext/pages.hpp"

#include <bit>
#include <cstring>

#include "wikitext/characters.hpp"

namespace boun_ti::wikitext {
namespace {

// How many of the eight bytes at `text` come before any white space other than a single space. Reads nine.
int tidy_bytes(const char* text) {
  const std::uint64_t word = eight_bytes(text);
  const std::uint64_t doubled = bytes_below(word, ' ' + 1) & bytes_below(eight_bytes(text + 1), ' ' + 1);
  return std::countr_zero(doubled | bytes_below(word, ' ')) / 8;
}

}  // namespace

void Strings::add(std::string_view text) {
  data.insert(data.end(), text.begin(), text.end());
  offsets.push_back(static_cast<std::int64_t>(data.size()));
}

void Strings::add_squeezed(std::string_view text) {
  text = trim(text);
  const std::size_t start = data.size();
  data.resize(start + text.size());
  char* out = data.data() + start;
  for (const char *in = text.data(), *end = in + text.size(); in < end;) {
    for (; end - in > 8; in += 8, out += 8) {
      std::memcpy(out, in, 8);
      if (const int tidy = tidy_bytes(in); tidy < 8) {
        in += tidy;
        out += tidy;
        break;
      }
    }
    while (in < end && !is_space(*in)) *out++ = *in++;
    if (in == end) break;
    char gap = ' ';
    for (; is_space(*in); ++in) gap = *in == '\n' ? '\n' : gap;
    *out++ = gap;
  }
  data.resize(static_cast<std::size_t>(out - data.data()));
  offsets.push_back(static_cast<std::int64_t>(data.size()));
}

void Strings::truncate(std::size_t rows) {
  offsets.resize(rows + 1);
  data.resize(static_cast<std::size_t>(offsets.back()));
}

}  // namespace boun_ti::wikitext
