// A prefix code that stores a token in about eight bits. Each index has its own, fitted to its text.
//
// An article's vector lists its common terms and its rare terms, each in the order that the text first uses them. So a
// token is a reference: the number of its term in one of those lists, counted from 1, or 0 for the first that is yet
// unused. A term that is in neither, as a stop word is, goes by its id.
//
// A symbol is class << 2 | marks. Each id below 256 is a class. Any other number is in the class of its list and its
// bit width: see kFirstClasses. A token is its symbol's code, then any bits of the number below its highest. Bits fill
// each byte from the lowest. A section that has tokens closes with the symbol kEnd, and zeros up to the next byte.
// Codes are given out by rising length, then by symbol, and are written from their highest bit, as in DEFLATE.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "index/packed_tokens.hpp"

namespace boun_ti::index {

enum List : std::uint32_t { kUnlisted, kCommon, kRare, kLists };

struct Reference {
  std::uint32_t list, number;
};

class TokenCode {
 public:
  static constexpr unsigned kLongestCode = 13;
  // For each list, the class that a width of 0 would have. Ids have 9 to 28 bits, and numbers up to 17 and 28.
  static constexpr std::array<std::uint32_t, kLists> kFirstClasses{247, 276, 294};
  static constexpr std::uint32_t kOwnClasses = 256, kEnd = 323 << 2, kSymbols = kEnd + 1;

  // A symbol, and the bits that follow its code.
  struct Spelling {
    std::uint32_t symbol = kEnd, low = 0, low_bits = 0;
  };

  // With no branch, since nothing foretells a token's class.
  static Spelling spell(Reference reference, std::uint8_t flags) {
    const auto [list, number] = reference;
    const auto width = static_cast<std::uint32_t>(std::bit_width(2 * number + 1)) - 1;
    const std::uint32_t if_shared = 0u - ((number | list << 8) >= kOwnClasses);
    const std::uint32_t token_class = (number & ~if_shared) | ((kFirstClasses[list] + width) & if_shared);
    const std::uint32_t low_bits = (width - (width > 0)) & if_shared;
    return {token_class << 2 | (flags & (kCapital | kAfterBreak)) / kCapital, number & ((1u << low_bits) - 1),
            low_bits};
  }

  // Returns the length of each symbol's code, for text that uses the symbols so often.
  static std::vector<std::uint8_t> fit(std::span<const std::int64_t> uses);

  // Throws std::out_of_range unless the lengths make a prefix code.
  explicit TokenCode(std::span<const std::uint8_t> lengths);

  // Each symbol adds at most five bytes, and may write over the eight from `end()` on.
  class Writer {
   public:
    Writer(const TokenCode& code, std::uint8_t* out) : code_(code), out_(out) {}

    void operator()(Spelling spelling) {
      const Word word = code_.words_[spelling.symbol];
      buffer_ |= (word.bits | std::uint64_t{spelling.low} << word.length) << held_;
      held_ += word.length + spelling.low_bits;
      std::memcpy(out_, &buffer_, sizeof buffer_);
      out_ += held_ / 8;
      buffer_ >>= held_ / 8 * 8;
      held_ %= 8;
    }
    std::uint8_t* end() const { return out_ + (held_ > 0); }

   private:
    const TokenCode& code_;
    std::uint8_t* out_;
    std::uint64_t buffer_ = 0;
    unsigned held_ = 0;
  };

  // Calls `token(reference, flags)` for up to `most` tokens of a section, and returns how many there were.
  template <class Token>
  std::size_t decode(std::span<const std::uint8_t> bytes, std::size_t most, Token token) const {
    // `held` bits of `buffer` are unread, and the byte at `next` follows them.
    std::uint64_t buffer = 0;
    std::size_t next = 0, tokens = 0;
    for (unsigned held = 0; tokens < most && !bytes.empty(); ++tokens) {
      buffer |= word_at(bytes, next) << held;
      next += (63 - held) / 8;
      held |= 56;
      const Reading reading = readings_[buffer & (readings_.size() - 1)];
      const unsigned low_bits = reading.bits - reading.code_bits;
      const auto low = static_cast<std::uint32_t>(buffer >> reading.code_bits) & ((1u << low_bits) - 1);
      buffer >>= reading.bits;
      held -= reading.bits;
      require(8 * next - held <= 8 * bytes.size(), "a token runs past its section");
      if (reading.list_and_flags == kNoToken) break;
      const Reference reference{reading.list_and_flags & 3u, std::uint32_t{reading.high} << low_bits | low};
      token(reference, static_cast<std::uint8_t>(reading.list_and_flags & ~3u));
    }
    return tokens;
  }

 private:
  struct Reading {
    std::uint8_t bits, code_bits, high, list_and_flags;
  };
  struct Word {
    std::uint16_t bits, length;
  };
  static constexpr std::uint8_t kNoToken = 255;

  static Reading reading_of(std::uint32_t symbol, std::uint8_t length);

  static std::uint64_t word_at(std::span<const std::uint8_t> bytes, std::size_t at) {
    std::uint64_t word = 0;
    if (at + sizeof word <= bytes.size()) {
      std::memcpy(&word, bytes.data() + at, sizeof word);
    } else {
      for (std::size_t last = bytes.size(); last > at; --last) word = word << 8 | bytes[last - 1];
    }
    return word;
  }

  std::array<Reading, 1 << kLongestCode> readings_;
  std::array<Word, kSymbols> words_;
};

}  // namespace boun_ti::index
