// A prefix code that stores a token in about twelve bits. Each index has its own, fitted to its text.
//
// A symbol is class << 2 | marks. Each term below 256 is a class, and any other is in the class 247 + its bit width.
// A token is its symbol's code, then any bits of the term below its highest. Bits fill each byte from the lowest.
// A row that has tokens closes with the symbol kRowEnd, and zeros up to the next byte. Codes are given out by rising
// length, then by symbol, and are written from their highest bit, as in DEFLATE.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "index/packed_tokens.hpp"

namespace boun_ti::index {

class TokenCode {
 public:
  static constexpr unsigned kLongestCode = 13;
  static constexpr std::uint32_t kOwnClasses = 256, kRowEnd = (kOwnClasses + 20) << 2, kSymbols = kRowEnd + 1;
  // `encode` needs this much room for each byte that it is given, and for each boundary of a row.
  static constexpr std::size_t kRoomAByte = 5, kRoomABoundary = 8;

  // Returns the length of each symbol's code, for text like these terms and flags, which fill so many rows.
  static std::vector<std::uint8_t> fit(std::span<const std::uint32_t> terms, std::span<const std::uint8_t> flags,
                                       std::size_t rows);

  // Throws std::out_of_range unless the lengths make a prefix code.
  explicit TokenCode(std::span<const std::uint8_t> lengths);

  // Writes packed rows in this code, with each term replaced by `new_terms[term]`.
  void encode(PackedRows rows, std::span<const std::uint32_t> new_terms, PackedOutput output) const;

  // Calls `token(term, flags)` for up to `most` tokens from the start of some whole rows.
  template <class Token>
  void decode(std::span<const std::uint8_t> bytes, std::size_t most, Token token) const {
    // `held` bits of `buffer` are unread, and the byte at `next` follows them.
    std::uint64_t buffer = 0;
    std::size_t next = 0;
    unsigned held = 0;
    for (bool is_open = false; most && (is_open || 8 * next - held < 8 * bytes.size());) {
      buffer |= word_at(bytes, next) << held;
      next += (63 - held) / 8;
      held |= 56;
      const Reading reading = readings_[buffer & (readings_.size() - 1)];
      const unsigned low_bits = reading.bits - reading.code_bits;
      const auto low = static_cast<std::uint32_t>(buffer >> reading.code_bits) & ((1u << low_bits) - 1);
      buffer >>= reading.bits;
      held -= reading.bits;
      if (8 * next - held > 8 * bytes.size()) throw std::out_of_range("a token runs past its row");
      is_open = reading.flags != kNoToken;
      if (is_open) {
        token(std::uint32_t{reading.high} << low_bits | low, reading.flags);
        --most;
      } else {
        buffer >>= held % 8;
        held -= held % 8;
      }
    }
  }

 private:
  struct Reading {
    std::uint8_t bits, code_bits, high, flags;
  };
  struct Spelling {
    std::uint16_t code, length;
  };
  static constexpr std::uint8_t kNoToken = 255;

  static std::uint64_t word_at(std::span<const std::uint8_t> bytes, std::size_t at) {
    std::uint64_t word = 0;
    if (at + sizeof word <= bytes.size()) {
      std::memcpy(&word, bytes.data() + at, sizeof word);
    } else if (at < bytes.size()) {
      std::memcpy(&word, bytes.data() + at, bytes.size() - at);
    }
    return word;
  }

  std::array<Reading, 1 << kLongestCode> readings_;
  std::array<Spelling, kSymbols> spellings_;
};

// Calls `token(term, flags)` for up to `most` tokens of some whole rows. Without a code, they are packed in bytes.
template <class Token>
void for_each_stored_token(const TokenCode* code, std::span<const std::uint8_t> bytes, std::size_t most, Token token) {
  return code ? code->decode(bytes, most, token) : for_each_packed_token(bytes, most, token);
}

struct UnpackedRows {
  std::vector<std::uint32_t> terms;
  std::vector<std::uint8_t> flags;
  std::vector<std::int64_t> offsets{0};
};

// Throws std::out_of_range where the rows are damaged.
UnpackedRows unpack_tokens(const TokenCode* code, PackedRows rows);

}  // namespace boun_ti::index
