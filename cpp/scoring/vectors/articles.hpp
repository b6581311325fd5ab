// The articles' vectors as a search sees them: with WordNet's synonyms or without.
#pragma once

#include "scoring/vectors/rows.hpp"

namespace boun_ti::scoring {

struct Articles {
  std::span<const float> idf;
  CsrRows<std::uint16_t, std::uint8_t> common;
  CsrRows<std::uint32_t, std::uint8_t> rare;
  // Further terms, none of which the article holds itself. A count is the weight over the idf. No rows if unused.
  CsrRows<std::uint32_t, float> synonyms;
  std::span<const float> norms;

  std::size_t size() const { return norms.size(); }
  bool has_synonyms() const { return synonyms.size() > 0; }

  std::size_t entries() const { return common.terms.size() + rare.terms.size() + synonyms.terms.size(); }

  float norm(std::size_t article) const {
    const float norm = norms[article];
    if (!(norm >= 0)) throw Damaged("a norm is not a length");
    return norm;
  }
};

// Overlaps the cache misses of scoring scattered articles. `upcoming(n)` is the article n places on, for n < `left`.
template <class Upcoming>
void prefetch_ahead(const Articles& articles, std::size_t left, Upcoming&& upcoming) {
  constexpr std::size_t kOffsetsAhead = 6, kRowsAhead = 3;
  if (left > kOffsetsAhead) {
    const std::size_t article = upcoming(kOffsetsAhead);
    prefetch(&articles.common.offsets[article]);
    prefetch(&articles.rare.offsets[article]);
    prefetch(&articles.norms[article]);
  }
  if (left > kRowsAhead) {
    const std::size_t article = upcoming(kRowsAhead);
    articles.common[article].prefetch_start();
    articles.rare[article].prefetch_start();
  }
}

// Returns the chosen articles' own terms and counts.
OwnedCsrRows<std::uint32_t, std::uint32_t> counts_of(const Articles& articles, std::span<const std::int64_t> chosen);

// Throws std::out_of_range unless each is an article's id.
void check_ids(const Articles& articles, std::span<const std::int64_t> chosen);

}  // namespace boun_ti::scoring
