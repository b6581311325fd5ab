#include "scoring/vectors/bounds.hpp"

#include <array>
#include <cmath>

namespace boun_ti::scoring {
namespace {

void check_range(const Articles& articles, std::size_t first, std::size_t last) {
  if (first > last || last > articles.size()) throw std::out_of_range("there are no such articles");
}

template <class Visit>
void for_each_posted_term(const Articles& articles, std::size_t article, Visit&& visit) {
  if (articles.has_synonyms()) return for_each_term(articles.synonyms[article], visit);
  for_each_term(articles.common[article], visit);
  for_each_term(articles.rare[article], visit);
}

float inverse(float norm) { return norm > 0 ? 1 / norm : 0; }

}  // namespace

PostingRun invert(const Articles& articles, std::size_t first, std::size_t last) {
  check_range(articles, first, last);
  std::vector<std::uint32_t> places(articles.idf.size());
  for (std::size_t article = first; article < last; ++article) {
    for_each_posted_term(articles, article, [&](std::uint32_t term, auto) { ++places.at(term); });
  }

  PostingRun run;
  std::uint32_t total = 0;
  for (std::uint32_t term = 0; term < places.size(); ++term) {
    if (places[term] == 0) continue;
    run.terms.push_back(term);
    run.lengths.push_back(places[term]);
    places[term] = total;
    total += run.lengths.back();
  }

  run.postings.resize(total);
  const unsigned bits = impact_bits(articles.size());
  const auto steps = static_cast<float>(1u << bits);
  for (std::size_t article = first; article < last; ++article) {
    const float scale = steps * inverse(articles.norm(article));
    for_each_posted_term(articles, article, [&](std::uint32_t term, auto count) {
      const float impact = std::min(steps - 1, static_cast<float>(count) * articles.idf[term] * scale);
      run.postings[places[term]++] = static_cast<std::uint32_t>(article << bits) | static_cast<std::uint32_t>(impact);
    });
  }
  return run;
}

std::vector<std::uint8_t> band_norms(const Articles& articles, TermBands term_bands, std::size_t first,
                                     std::size_t last) {
  check_range(articles, first, last);
  std::vector<std::uint8_t> tiles(tiles_for(last - first) * kTileBytes);
  for (std::size_t at = 0; at < last - first; ++at) {
    std::array<double, kBands> squares{};
    const auto add = [&](std::uint32_t term, auto count) {
      if (term >= std::min<std::size_t>(kCommonTerms, articles.idf.size())) return;
      const double weight = double{articles.idf[term]} * count;
      squares[term_bands[term]] += weight * weight;
    };
    for_each_term(articles.common[first + at], add);
    if (articles.has_synonyms()) for_each_term(articles.synonyms[first + at], add);

    const double scale = kBandNormScale * inverse(articles.norm(first + at));
    std::uint8_t* column = &tiles[at / kTileArticles * kTileBytes + at % kTileArticles];
    for (std::size_t band = 0; band < kBands; ++band) {
      const double norm = std::min<double>(kBandNormScale, std::ceil(std::sqrt(squares[band]) * scale));
      column[band * kTileArticles] = static_cast<std::uint8_t>(norm);
    }
  }
  return tiles;
}

}  // namespace boun_ti::scoring
