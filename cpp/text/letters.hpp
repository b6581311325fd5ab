// What a word's bytes tell of it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace boun_ti::text {

using Bytes = std::span<const std::uint8_t>;

// Whether it holds nothing but the digits 0 to 9.
inline bool is_number(Bytes word) {
  return std::ranges::all_of(word, [](std::uint8_t byte) { return byte >= '0' && byte <= '9'; });
}

// Whether it is no unit of a script without spaces.
inline bool is_spaced(Bytes word) { return word.empty() || word[0] < 0xE0; }

// Its length in letters of an alphabet. A kana says as much as a letter and a half, and a Chinese character as three.
inline double letters_in(Bytes word) {
  double letters = 0;
  for (std::size_t at = 0; at < word.size(); ++at) {
    const std::uint8_t byte = word[at];
    if (byte == 0xE3) {
      // The marks that voice a kana are U+3099 and U+309A.
      const bool is_mark =
          at + 2 < word.size() && word[at + 1] == 0x82 && (word[at + 2] == 0x99 || word[at + 2] == 0x9A);
      letters += is_mark ? 0 : 1.5;
    } else if ((byte & 0xC0) != 0x80) {
      letters += byte >= 0xE4 && byte <= 0xE9 ? 3 : 1;
    }
  }
  return letters;
}

}  // namespace boun_ti::text
