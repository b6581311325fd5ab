#include "index/packed_tokens.hpp"

#include <bit>
#include <cstring>

namespace boun_ti::index {
namespace {

static_assert((kCapital | kAfterBreak) >> 1 == kMarkBits);

// Always stores four bytes, and returns the place after those that the token needs: no branch depends on its length.
inline std::size_t put(std::span<std::uint8_t> bytes, std::size_t at, std::uint32_t term, std::uint32_t marks) {
  require(term < kTermLimit && at + kMostBytesAToken <= bytes.size(), "a token does not fit");
  std::uint32_t word = term << kTermShift | marks;
  const auto extra = static_cast<std::uint32_t>(std::bit_width(word | 1) - 1) / 8;
  word |= extra;
  std::memcpy(bytes.data() + at, &word, kMostBytesAToken);
  return at + extra + 1;
}

}  // namespace

std::vector<std::int64_t> pack_tokens(const Rows<std::uint32_t>& terms, std::span<const std::uint8_t> flags,
                                      std::span<std::uint8_t> room) {
  const auto values = terms.values;
  beside(flags, terms);
  std::vector<std::int64_t> offsets{0};
  for (std::size_t row = 0, at = 0; row < terms.size(); ++row) {
    const auto [begin, end] = terms.offsets[row];
    for (std::size_t token = begin; token < end; ++token)
      at = put(room, at, values[token], flags[token] >> 1 & kMarkBits);
    offsets.push_back(static_cast<std::int64_t>(at));
  }
  return offsets;
}

}  // namespace boun_ti::index
