// What is stored so that a score can be bounded from above without reading the article: postings and band norms.
#pragma once

#include "scoring/vectors/articles.hpp"
#include "scoring/vectors/postings.hpp"

namespace boun_ti::scoring {

// Bounds are rounded up as they are narrowed. This covers the far smaller rounding of floating-point arithmetic.
inline constexpr float kSlack = 1.0001f;

// The common terms fall into bands by document frequency. An article's band norm is the length of its unit vector
// within a band, in 255ths. A tile holds those of 64 articles, band after band, to suit vector instructions.
inline constexpr std::size_t kBands = 16;
inline constexpr std::size_t kTileArticles = 64;
inline constexpr std::size_t kTileBytes = kBands * kTileArticles;
inline constexpr unsigned kBandNormScale = 255;

inline std::size_t tiles_for(std::size_t articles) { return (articles + kTileArticles - 1) / kTileArticles; }

struct TermBands {
  std::span<const std::uint8_t> bands;

  std::size_t operator[](std::uint32_t term) const {
    if (term >= bands.size() || bands[term] >= kBands) throw Damaged("a term has no band");
    return bands[term];
  }
};

struct Bounds {
  Postings postings;
  Postings synonym_postings;  // empty if unused
  TermBands term_bands;
  std::span<const std::uint8_t> band_norms;
};

// The wide postings of a run of articles. Term `terms[i]` has the next `lengths[i]` of them.
struct PostingRun {
  std::vector<std::uint32_t> terms;
  std::vector<std::uint32_t> lengths;
  std::vector<std::uint32_t> postings;
};

// Inverts articles [first, last): their synonyms if they have them, else their own terms.
PostingRun invert(const Articles& articles, std::size_t first, std::size_t last);

// Returns the tiles of articles [first, last). `first` must start a tile.
std::vector<std::uint8_t> band_norms(const Articles& articles, TermBands term_bands, std::size_t first,
                                     std::size_t last);

}  // namespace boun_ti::scoring
