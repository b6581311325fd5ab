// Tokens in one to four bytes each, as a build's parts and version 1 of the index hold them.
//
// A token is the little-endian number term << 4 | marks << 2 | (its bytes - 1).
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>

#include "text/token_flags.hpp"

namespace boun_ti::index {

constexpr std::size_t kMostBytesAToken = 4;

// Row i is `bytes[offsets[i]:offsets[i + 1]]`, and the first row starts at 0.
struct PackedRows {
  std::span<const std::uint8_t> bytes;
  std::span<const std::int64_t> offsets;

  std::size_t size() const { return offsets.size() - 1; }
  std::span<const std::uint8_t> operator[](std::size_t row) const {
    return {bytes.data() + offsets[row], bytes.data() + offsets[row + 1]};
  }
};

// Room for packed rows: kMostBytesAToken bytes for each token, and an offset for each boundary.
struct PackedOutput {
  std::span<std::uint8_t> bytes;
  std::span<std::int64_t> offsets;
};

// Of each token's flags, only these are kept.
using token::kAfterBreak, token::kCapital;

constexpr int kTermShift = 4;
constexpr std::uint32_t kLengthBits = 3, kMarkBits = 12, kTermLimit = 1u << (32 - kTermShift);

inline void require(bool holds, const char* fault) {
  if (!holds) throw std::out_of_range(fault);
}

// Throws std::out_of_range unless the offsets rise from 0 to at most `values`.
void check_offsets(std::span<const std::int64_t> offsets, std::size_t values);

// Returns the token that starts at `at`, which must lie within the bytes, and moves `at` past it.
inline std::uint32_t read_token(std::span<const std::uint8_t> bytes, std::size_t& at) {
  std::uint32_t word = 0;
  if (at + kMostBytesAToken <= bytes.size()) {
    std::memcpy(&word, bytes.data() + at, kMostBytesAToken);
  } else {
    std::memcpy(&word, bytes.data() + at, bytes.size() - at);
  }
  const std::uint32_t extra = word & kLengthBits;
  at += extra + 1;
  return word & (~std::uint32_t{0} >> (24 - 8 * extra));
}

// Throws std::out_of_range on offsets or terms that are out of range, and on too little room.
void pack_tokens(std::span<const std::uint32_t> terms, std::span<const std::uint8_t> flags,
                 std::span<const std::int64_t> offsets, PackedOutput output);

// Calls `token(term, flags)` for up to `most` tokens from the start of some bytes.
template <class Token>
void for_each_packed_token(std::span<const std::uint8_t> bytes, std::size_t most, Token token) {
  for (std::size_t at = 0; most && at < bytes.size(); --most) {
    const std::uint32_t word = read_token(bytes, at);
    require(at <= bytes.size(), "a token runs past its row");
    token(word >> kTermShift, static_cast<std::uint8_t>((word & kMarkBits) << 1));
  }
}

}  // namespace boun_ti::index
