#include "scoring/pruning/tiles.hpp"

#include <cmath>
#include <numeric>

namespace boun_ti::scoring {
namespace {

// Rounding 16 norms up lengthens a vector by less than 4, and (240 + 4) x (255 + 4) < 2^16.
constexpr double kUnreadScale = 240;

constexpr std::size_t kTilesAhead = 3;

// Its loops have fixed lengths, so the compiler vectorises them at whichever width it is inlined into.
inline void screen(TileSums tiles, const UnreadTerms& unread, float floor, std::vector<Survivor>& survivors) {
  const auto read = [unit = tiles.unit](std::uint32_t sum) {
    return static_cast<float>(static_cast<std::int32_t>(sum)) * unit;
  };
  const float unread_unit = unread.unit;
  for (std::size_t first = 0; first < tiles.sums.size(); first += kTileArticles) {
    const std::uint32_t* sums = &tiles.sums[first];
    std::uint32_t largest = 0;
    for (std::size_t at = 0; at < kTileArticles; ++at) largest = std::max(largest, sums[at]);

    if (read(largest) + unread.largest >= floor) {
      const std::uint8_t* norms = tiles.band_norms + first * kBands;
      for (std::size_t band = 0; band < kBands; ++band)
        prefetch(norms, kTilesAhead * kTileBytes + band * kTileArticles);
      float bounds[kTileArticles];
      unsigned any = 0;
      for (std::size_t at = 0; at < kTileArticles; ++at) {
        std::uint16_t rest = 0;
        for (std::size_t band = 0; band < kBands; ++band) {
          rest = static_cast<std::uint16_t>(rest + norms[band * kTileArticles + at] * unread.norms[band]);
        }
        bounds[at] = read(sums[at]) + rest * unread_unit;
        any |= bounds[at] >= floor;
      }
      for (std::size_t at = 0; any && at < kTileArticles; ++at) {
        if (bounds[at] >= floor) survivors.push_back({static_cast<std::uint32_t>(first + at), bounds[at]});
      }
    }
  }
}

#if BOUN_TI_X86
BOUN_TI_AVX2 void screen_avx2(TileSums tiles, const UnreadTerms& unread, float floor,
                              std::vector<Survivor>& survivors) {
  screen(tiles, unread, floor, survivors);
}

BOUN_TI_AVX512 void screen_avx512(TileSums tiles, const UnreadTerms& unread, float floor,
                                  std::vector<Survivor>& survivors) {
  screen(tiles, unread, floor, survivors);
}
#endif

}  // namespace

UnreadTerms::UnreadTerms(const std::array<double, kBands>& squares) {
  const double norm = std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0));
  if (norm == 0) return;
  for (std::size_t band = 0; band < kBands; ++band) {
    norms[band] = static_cast<std::uint16_t>(std::ceil(std::sqrt(squares[band]) / norm * kUnreadScale));
  }
  unit = static_cast<float>(norm / kUnreadScale / kBandNormScale);
  largest = static_cast<float>(norm);
}

TileScreen tile_screen([[maybe_unused]] Width width) {
#if BOUN_TI_X86
  if (width == Width::avx512) return screen_avx512;
  if (width == Width::avx2) return screen_avx2;
#endif
  return screen;
}

}  // namespace boun_ti::scoring
