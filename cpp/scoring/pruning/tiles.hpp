// Bounds one query's cosine with 64 articles at once, from their postings' sums and their band norms.
#pragma once

#include <array>

#include "scoring/machine.hpp"
#include "scoring/vectors/bounds.hpp"

namespace boun_ti::scoring {

// The terms of a query whose postings are left unread. By Cauchy-Schwarz, they add to a cosine at most the sum over
// the bands of their norm times the article's. The norms are narrowed so that this sum fits 16 bits.
struct UnreadTerms {
  explicit UnreadTerms(const std::array<double, kBands>& squares);

  std::array<std::uint16_t, kBands> norms{};
  float unit = 0;     // of that sum
  float largest = 0;  // what they can add for any article
};

struct Survivor {
  std::uint32_t article;  // counted from the first tile's first
  float bound;
};

struct TileSums {
  std::span<const std::uint32_t> sums;  // whole tiles of them
  float unit;
  const std::uint8_t* band_norms;  // of the same tiles
};

// Appends the articles whose bound reaches `floor`.
using TileScreen = void (*)(TileSums tiles, const UnreadTerms& unread, float floor, std::vector<Survivor>& survivors);

TileScreen tile_screen(Width width);

}  // namespace boun_ti::scoring
