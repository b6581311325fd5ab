#include "index/token_code.hpp"

#include <bit>
#include <limits>
#include <queue>
#include <utility>

namespace boun_ti::index {
namespace {

constexpr std::uint32_t kWidthToClass = TokenCode::kOwnClasses - std::bit_width(TokenCode::kOwnClasses);
constexpr std::uint32_t kAllCodes = 1u << TokenCode::kLongestCode;

struct Split {
  std::uint32_t symbol, low_bits;
};

// With no branch, since nothing foretells whether a term is common.
inline Split split(std::uint32_t term, std::uint8_t flags) {
  require(term < kTermLimit, "a term is too large");
  const auto width = static_cast<std::uint32_t>(std::bit_width(term | 1));
  const std::uint32_t if_shared = 0u - (term >= TokenCode::kOwnClasses);
  const std::uint32_t term_class = (term & ~if_shared) | ((kWidthToClass + width) & if_shared);
  return {term_class << 2 | (flags & (kCapital | kAfterBreak)) / kCapital, (width - 1) & if_shared};
}

}  // namespace

// Every code starts at the greatest length. The one that gains most for the room that it takes is then shortened.
std::vector<std::uint8_t> TokenCode::fit(std::span<const std::uint32_t> terms, std::span<const std::uint8_t> flags,
                                         std::size_t rows) {
  require(flags.size() == terms.size(), "terms and flags differ in number");
  std::vector<std::uint64_t> uses(kSymbols);
  for (std::size_t at = 0; at < terms.size(); ++at) ++uses[split(terms[at], flags[at]).symbol];
  uses[kRowEnd] = rows;

  std::vector<std::uint8_t> lengths(kSymbols, kLongestCode);
  std::priority_queue<std::pair<std::uint64_t, std::uint32_t>> gains;
  for (std::uint32_t symbol = 0; symbol < kSymbols; ++symbol) gains.emplace((uses[symbol] + 1) << kLongestCode, symbol);
  for (std::uint32_t room = kAllCodes - kSymbols; !gains.empty();) {
    const auto [gain, symbol] = gains.top();
    gains.pop();
    if (const std::uint32_t taken = kAllCodes >> lengths[symbol]; taken <= room) {
      room -= taken;
      --lengths[symbol];
      gains.emplace(gain / 2, symbol);
    }
  }
  return lengths;
}

TokenCode::TokenCode(std::span<const std::uint8_t> lengths) {
  std::uint32_t taken = 0;
  for (const std::uint8_t length : lengths) {
    require(length >= 1 && length <= kLongestCode, "a code has a wrong length");
    taken += kAllCodes >> length;
  }
  require(lengths.size() == kSymbols && taken <= kAllCodes, "the lengths make no code");
  readings_.fill({1, 1, 0, kNoToken});
  std::uint32_t code = 0;
  for (std::uint8_t length = 1; length <= kLongestCode; ++length, code <<= 1) {
    for (std::uint32_t symbol = 0; symbol < kSymbols; ++symbol) {
      if (lengths[symbol] != length) continue;
      std::uint32_t reversed = 0;
      for (unsigned bit = 0; bit < length; ++bit) reversed = reversed << 1 | (code >> bit & 1);
      ++code;
      spellings_[symbol] = {static_cast<std::uint16_t>(reversed), length};
      const std::uint32_t term_class = symbol >> 2;
      Reading reading{length, length, 1, static_cast<std::uint8_t>(symbol % 4 * kCapital)};
      if (symbol == kRowEnd) {
        reading.flags = kNoToken;
      } else if (term_class < kOwnClasses) {
        reading.high = static_cast<std::uint8_t>(term_class);
      } else {
        reading.bits = static_cast<std::uint8_t>(length + term_class - kWidthToClass - 1);
      }
      for (std::uint32_t place = reversed; place < kAllCodes; place += 1u << length) readings_[place] = reading;
    }
  }
}

void TokenCode::encode(PackedRows rows, std::span<const std::uint32_t> new_terms, PackedOutput output) const {
  check_offsets(rows.offsets, rows.bytes.size());
  require(output.offsets.size() == rows.offsets.size(), "the rows do not match");
  require(output.bytes.size() >= kRoomAByte * rows.bytes.size() + kRoomABoundary * rows.offsets.size(), "too little room");
  std::uint8_t* out = output.bytes.data();
  output.offsets[0] = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::uint64_t buffer = 0;
    unsigned held = 0;
    const auto put = [&](std::uint32_t symbol, std::uint64_t low, unsigned low_bits) {
      const Spelling spelling = spellings_[symbol];
      buffer |= (spelling.code | low << spelling.length) << held;
      held += spelling.length + low_bits;
      std::memcpy(out, &buffer, sizeof buffer);
      out += held / 8;
      buffer >>= held / 8 * 8;
      held %= 8;
    };
    for_each_packed_token(rows[row], rows[row].size(), [&](std::uint32_t old_term, std::uint8_t flags) {
      require(old_term < new_terms.size(), "a term is out of range");
      const std::uint32_t term = new_terms[old_term];
      const auto [symbol, low_bits] = split(term, flags);
      put(symbol, term & ((1u << low_bits) - 1), low_bits);
    });
    if (!rows[row].empty()) put(kRowEnd, 0, 0);
    out += held > 0;
    output.offsets[row + 1] = out - output.bytes.data();
  }
}

UnpackedRows unpack_tokens(const TokenCode* code, PackedRows rows) {
  check_offsets(rows.offsets, rows.bytes.size());
  UnpackedRows unpacked;
  unpacked.terms.reserve(rows.bytes.size());
  unpacked.flags.reserve(rows.bytes.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for_each_stored_token(code, rows[row], std::numeric_limits<std::size_t>::max(),
                          [&](std::uint32_t term, std::uint8_t flags) {
                            unpacked.terms.push_back(term);
                            unpacked.flags.push_back(flags);
                          });
    unpacked.offsets.push_back(static_cast<std::int64_t>(unpacked.terms.size()));
  }
  return unpacked;
}

}  // namespace boun_ti::index
