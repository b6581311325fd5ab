// Tokens in one to four bytes each, as a build's parts and version 1 of the index hold them.
//
// A token is the little-endian number term << 4 | marks << 2 | (its bytes - 1).
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>

#include "ragged/rows.hpp"
#include "text/token_flags.hpp"

namespace boun_ti::index {

constexpr std::size_t kMostBytesAToken = 4;

// Of each token's flags, only these are kept.
using token::kAfterBreak, token::kCapital;

constexpr int kTermShift = 4;
constexpr std::uint32_t kLengthBits = 3, kMarkBits = 12, kTermLimit = 1u << (32 - kTermShift);

inline void require(bool holds, const char* fault) {
  if (!holds) throw std::out_of_range(fault);
}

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

// Writes the rows of tokens into `room`, which has kMostBytesAToken for each, and returns their offsets there.
// Throws std::out_of_range on a term that is too large, and on too little room.
std::vector<std::int64_t> pack_tokens(const Rows<std::uint32_t>& terms, std::span<const std::uint8_t> flags,
                                      std::span<std::uint8_t> room);

// Calls `token(term, flags)` for up to `most` tokens from the start of some bytes, and returns how many there were.
template <class Token>
std::size_t for_each_packed_token(std::span<const std::uint8_t> bytes, std::size_t most, Token token) {
  std::size_t tokens = 0;
  for (std::size_t at = 0; tokens < most && at < bytes.size(); ++tokens) {
    const std::uint32_t word = read_token(bytes, at);
    require(at <= bytes.size(), "a token runs past its row");
    token(word >> kTermShift, static_cast<std::uint8_t>((word & kMarkBits) << 1));
  }
  return tokens;
}

}  // namespace boun_ti::index
