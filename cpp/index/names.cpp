#include "index/names.hpp"

#include <bit>

#include "text/token_flags.hpp"

namespace boun_ti::index {
namespace {

struct Phrase {
  std::uint64_t key;
  std::size_t start;
};

void check_marks(std::size_t bytes) {
  if (!std::has_single_bit(bytes)) throw std::out_of_range("the marks have a wrong size");
}

}  // namespace

std::vector<std::uint64_t> running_keys(const Rows<std::uint64_t>& hashes) {
  std::vector<std::uint64_t> keys(hashes.values.size());
  for (std::size_t row = 0; row < hashes.size(); ++row) {
    std::uint64_t key = 0;
    const Range range = hashes.offsets[row];
    for (std::size_t at = range.begin; at < range.end; ++at) keys[at] = key = extended(key, hashes.values[at]);
  }
  return keys;
}

void set_marks(std::span<std::uint8_t> marks, std::span<const std::uint64_t> keys, Mark mark) {
  check_marks(marks.size());
  for (const std::uint64_t key : keys) {
    marks[key >> 2 & (marks.size() - 1)] |= static_cast<std::uint8_t>(mark << (key & 3) * 2);
  }
}

NameTable::NameTable(std::span<const std::uint64_t> keys, std::span<const std::uint8_t> marks)
    : keys_(keys), marks_(marks) {
  check_marks(marks.size());
}

std::array<std::vector<std::uint64_t>, 2> likely_names(const Rows<std::uint32_t>& texts,
                                                       std::span<const std::uint8_t> flags,
                                                       std::span<const std::uint64_t> hashes, const NameTable& table) {
  beside(flags, texts);
  std::array<std::vector<std::uint64_t>, 2> found;
  std::vector<Phrase> phrases, marked;
  for (std::size_t text = 0; text < texts.size(); ++text) {
    const auto [begin, end] = texts.offsets[text];
    phrases.resize(end - begin);
    marked.resize(std::max(marked.size(), phrases.size()));
    for (std::size_t start = begin; start < end; ++start) phrases[start - begin] = {0, start};
    // All of a text's phrases grow together, and no branch waits for a mark, so the look-ups overlap.
    for (std::size_t last = 0; last < kLongestName && !phrases.empty(); ++last) {
      if (phrases.back().start + last == end) phrases.pop_back();
      for (auto& [key, start] : phrases) key = extended(key, checked(hashes, texts.values[start + last]));
      std::size_t kept = 0, names = 0;
      for (const Phrase phrase : phrases) {
        phrases[kept] = marked[names] = phrase;
        kept += table.has(phrase.key, kBeginsName);
        names += table.has(phrase.key, kIsName);
      }
      phrases.resize(kept);
      for (const auto [key, start] : std::span(marked).first(last > 0 ? names : 0)) {
        found[(flags[start] & flags[start + last] & token::kCapital) != 0].push_back(key);
      }
    }
  }
  return found;
}

}  // namespace boun_ti::index
