#include "index/token_code.hpp"

#include <queue>
#include <utility>

namespace boun_ti::index {
namespace {

constexpr std::uint32_t kAllCodes = 1u << TokenCode::kLongestCode;

}  // namespace

// Every code starts at the greatest length. The one that gains most for the room that it takes is then shortened.
std::vector<std::uint8_t> TokenCode::fit(std::span<const std::int64_t> uses) {
  require(uses.size() == kSymbols, "each symbol needs a count");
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
  readings_.fill(reading_of(kEnd, 1));
  std::uint32_t code = 0;
  for (std::uint8_t length = 1; length <= kLongestCode; ++length, code <<= 1) {
    for (std::uint32_t symbol = 0; symbol < kSymbols; ++symbol) {
      if (lengths[symbol] != length) continue;
      std::uint32_t reversed = 0;
      for (unsigned bit = 0; bit < length; ++bit) reversed = reversed << 1 | (code >> bit & 1);
      ++code;
      words_[symbol] = {static_cast<std::uint16_t>(reversed), length};
      const Reading reading = reading_of(symbol, length);
      for (std::uint32_t place = reversed; place < kAllCodes; place += 1u << length) readings_[place] = reading;
    }
  }
}

TokenCode::Reading TokenCode::reading_of(std::uint32_t symbol, std::uint8_t length) {
  const auto narrow = [](std::uint32_t value) { return static_cast<std::uint8_t>(value); };
  const std::uint32_t token_class = symbol >> 2, flags = symbol % 4 * kCapital;
  if (symbol == kEnd) return {length, length, 0, kNoToken};
  if (token_class < kOwnClasses) return {length, length, narrow(token_class), narrow(flags)};
  const std::uint32_t list = (token_class >= kFirstClasses[kCommon]) + (token_class >= kFirstClasses[kRare]);
  const std::uint32_t width = token_class - kFirstClasses[list];
  return {narrow(length + width - (width > 0)), length, width > 0, narrow(list | flags)};
}

}  // namespace boun_ti::index
