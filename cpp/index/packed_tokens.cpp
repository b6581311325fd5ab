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

void check_offsets(std::span<const std::int64_t> offsets, std::size_t values) {
  require(!offsets.empty() && offsets[0] == 0, "the rows do not match");
  for (std::size_t row = 1; row < offsets.size(); ++row) require(offsets[row - 1] <= offsets[row], "offsets fall");
  require(static_cast<std::uint64_t>(offsets.back()) <= values, "offsets are out of range");
}

void pack_tokens(std::span<const std::uint32_t> terms, std::span<const std::uint8_t> flags,
                 std::span<const std::int64_t> offsets, PackedOutput output) {
  require(flags.size() == terms.size(), "terms and flags differ in number");
  require(output.offsets.size() == offsets.size(), "the rows do not match");
  check_offsets(offsets, terms.size());
  std::size_t token = 0, at = 0;
  for (std::size_t row = 0; row < offsets.size(); ++row) {
    for (const auto end = static_cast<std::size_t>(offsets[row]); token < end; ++token) {
      at = put(output.bytes, at, terms[token], (flags[token] >> 1) & kMarkBits);
    }
    output.offsets[row] = static_cast<std::int64_t>(at);
  }
}

}  // namespace boun_ti::index
