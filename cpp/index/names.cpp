#include "index/names.hpp"

#include <bit>

namespace boun_ti::index {
namespace {

constexpr std::size_t kTextsATask = 256;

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

std::vector<Match> match_names(const Rows<std::uint32_t>& texts, std::span<const std::uint64_t> hashes,
                               const NameTable& table, Workers& workers) {
  const Runs runs{texts.size(), kTextsATask};
  const auto match = [&](std::size_t run, OwnedRows<Match>& found) {
    std::vector<Phrase> phrases;
    for (std::size_t text = runs[run].begin; text < runs[run].end; ++text) {
      const auto [begin, end] = texts.offsets[text];
      phrases.resize(end - begin);
      for (std::size_t start = begin; start < end; ++start) phrases[start - begin] = {0, start};
      // All of a text's phrases grow together, so that their look-ups overlap.
      for (std::uint8_t length = 1; length <= kLongestName && !phrases.empty(); ++length) {
        if (phrases.back().start + length > end) phrases.pop_back();
        for (auto& [key, start] : phrases) key = extended(key, checked(hashes, texts.values[start + length - 1]));
        std::size_t kept = 0;
        for (const Phrase phrase : phrases) {
          if (const std::int64_t name = length > 1 ? table.find_phrase(phrase.key) : -1; name >= 0) {
            found.values.push_back({static_cast<std::int64_t>(phrase.start), name, length});
          }
          phrases[kept] = phrase;
          kept += table.has(phrase.key, kBeginsName);
        }
        phrases.resize(kept);
      }
    }
  };
  return in_parallel<Match>(runs.size(), workers, match).values;
}

}  // namespace boun_ti::index
