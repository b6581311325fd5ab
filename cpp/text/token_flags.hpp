// What the tokenizer notes of each token, in one byte. Python reads these values from here, and indexes store them.
#pragma once

#include <cstdint>

namespace boun_ti::token {

inline constexpr std::uint8_t kStop = 1, kMention = 2, kHashtag = 4;
inline constexpr std::uint8_t kCapital = 8;      // it began with a capital letter
inline constexpr std::uint8_t kAfterBreak = 16;  // punctuation, a line break or a link comes just before it
inline constexpr std::uint8_t kUpper = 32;       // it has a second capital, as WHO and U.S. do

// The last two bits tell of a sign that changes what a word means: $CAT, C# and C++.
inline constexpr std::uint8_t kSign = 192, kCashtag = 64, kSharp = 128, kPluses = 192;

}  // namespace boun_ti::token
