#include "index/packed_tokens.hpp"

#include <bit>
#include <cstring>
#include <stdexcept>

namespace boun_ti::index {
namespace {

constexpr std::uint32_t kTermLimit = 1u << (32 - kTermShift);
static_assert((kCapital | kAfterBreak) >> 1 == kMarkBits);

void require(bool holds, const char* fault) {
  if (!holds) throw std::out_of_range(fault);
}

void check_offsets(std::span<const std::int64_t> offsets, std::size_t values, std::size_t output_offsets) {
  require(!offsets.empty() && offsets.size() == output_offsets && offsets[0] == 0, "the rows do not match");
  for (std::size_t row = 1; row < offsets.size(); ++row) require(offsets[row - 1] <= offsets[row], "offsets fall");
  require(static_cast<std::uint64_t>(offsets.back()) <= values, "offsets are out of range");
}

// Always stores four bytes, and returns the place after those that the token needs: no branch depends on its length.
inline std::size_t put(std::span<std::uint8_t> bytes, std::size_t at, std::uint32_t term, std::uint32_t marks) {
  require(term < kTermLimit && at + kMostBytesAToken <= bytes.size(), "a token does not fit");
  std::uint32_t word = term << kTermShift | marks;
  const auto extra = static_cast<std::uint32_t>(std::bit_width(word | 1) - 1) / 8;
  word |= extra;
  std::memcpy(bytes.data() + at, &word, kMostBytesAToken);
  return at + extra + 1;
}

// Calls `token(term, marks)` for each token, and `row_end(row)` after each row.
template <class Token, class RowEnd>
void for_each_token(PackedRows rows, Token token, RowEnd row_end) {
  std::size_t at = 0;
  for (std::size_t row = 0; row + 1 < rows.offsets.size(); ++row) {
    const auto end = static_cast<std::size_t>(rows.offsets[row + 1]);
    while (at < end) {
      const std::uint32_t word = read_token(rows.bytes, at);
      token(word >> kTermShift, word & kMarkBits);
    }
    require(at == end, "a token runs past its row");
    row_end(row);
  }
}

}  // namespace

void pack_tokens(std::span<const std::uint32_t> terms, std::span<const std::uint8_t> flags,
                 std::span<const std::int64_t> offsets, PackedOutput output) {
  require(flags.size() == terms.size(), "terms and flags differ in number");
  check_offsets(offsets, terms.size(), output.offsets.size());
  std::size_t token = 0, at = 0;
  for (std::size_t row = 0; row < offsets.size(); ++row) {
    for (const auto end = static_cast<std::size_t>(offsets[row]); token < end; ++token) {
      at = put(output.bytes, at, terms[token], (flags[token] >> 1) & kMarkBits);
    }
    output.offsets[row] = static_cast<std::int64_t>(at);
  }
}

void renumber_tokens(PackedRows rows, std::span<const std::uint32_t> new_terms, PackedOutput output) {
  check_offsets(rows.offsets, rows.bytes.size(), output.offsets.size());
  std::size_t at = 0;
  output.offsets[0] = 0;
  for_each_token(
      rows,
      [&](std::uint32_t term, std::uint32_t marks) {
        require(term < new_terms.size(), "a term is out of range");
        at = put(output.bytes, at, new_terms[term], marks);
      },
      [&](std::size_t row) { output.offsets[row + 1] = static_cast<std::int64_t>(at); });
}

void unpack_tokens(PackedRows rows, std::span<std::uint32_t> terms, std::span<std::uint8_t> flags,
                   std::span<std::int64_t> offsets) {
  check_offsets(rows.offsets, rows.bytes.size(), offsets.size());
  require(terms.size() >= rows.bytes.size() && flags.size() >= rows.bytes.size(), "there is no room for the tokens");
  std::size_t count = 0;
  offsets[0] = 0;
  for_each_token(
      rows,
      [&](std::uint32_t term, std::uint32_t marks) {
        terms[count] = term;
        flags[count++] = static_cast<std::uint8_t>(marks << 1);
      },
      [&](std::size_t row) { offsets[row + 1] = static_cast<std::int64_t>(count); });
}

}  // namespace boun_ti::index
