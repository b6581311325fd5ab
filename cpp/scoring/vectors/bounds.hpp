// What is stored so that a score can be bounded from above without reading the article: postings and band norms.
#pragma once

#include <algorithm>
#include <bit>

#include "scoring/vectors/articles.hpp"

namespace boun_ti::scoring {

// Bounds are rounded up as they are narrowed. This covers the far smaller rounding of floating-point arithmetic.
inline constexpr float kSlack = 1.0001f;

// A posting is an article's id above an impact: the term's weight in the article's unit vector is at most
// (impact + 1) / 2^bits. The impact gets the bits that the ids leave free.
inline unsigned impact_bits(std::size_t articles) {
  const auto id_bits = static_cast<unsigned>(std::bit_width(articles));
  if (id_bits > 31) throw std::length_error("there are too many articles");
  return std::min(10u, 32 - id_bits);
}

// Each term's postings, by rising article.
struct Postings {
  std::span<const std::int64_t> offsets;
  std::span<const std::uint32_t> postings;

  std::span<const std::uint32_t> operator[](std::uint32_t term) const {
    return offsets.empty() ? postings : slice(offsets, term, postings);
  }
};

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

// The postings of a run of articles. Term `terms[i]` has the next `lengths[i]` of them.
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
