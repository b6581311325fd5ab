#include "scoring/pruning/plan.hpp"

#include <cmath>

namespace boun_ti::scoring {
namespace {

// Nanoseconds, as measured on one machine. Only their ratios matter.
constexpr double kPostingCost = 1, kTermCost = 200, kArticleCost = 0.15, kBandNormsCost = 0.45;
constexpr double kSurvivorCost = 250, kSurvivorEntryCost = 1.5;

constexpr std::size_t kSeedTerms = 64;
constexpr std::size_t kSampledTiles = 32;

// The sample is screened without its postings' sums, so against less than the whole floor.
constexpr float kShareOfFloor = 0.8f;

std::size_t postings_of(const QueryTerm& entry, const Bounds& bounds) {
  return bounds.postings[entry.term].size() + bounds.synonym_postings[entry.term].size();
}

// Returns articles in which one of the heaviest terms is prominent. Most of the top k are among them.
std::vector<std::uint32_t> seeds_of(const Articles& articles, const Bounds& bounds, const Query& query,
                                    std::size_t wanted) {
  std::vector<QueryTerm> heaviest(std::min(kSeedTerms, query.terms().size()));
  std::partial_sort_copy(query.terms().begin(), query.terms().end(), heaviest.begin(), heaviest.end(),
                         [](const QueryTerm& a, const QueryTerm& b) { return a.weight > b.weight; });

  const unsigned bits = impact_bits(articles.size());
  const std::uint32_t impact_mask = (1u << bits) - 1;
  std::vector<Hit> best;
  float needed = 0;
  const auto keep_best = [&] {
    if (best.size() <= wanted) return;
    std::nth_element(best.begin(), best.begin() + wanted, best.end(), outranks);
    needed = best[wanted].score;
    best.resize(wanted);
  };
  const std::size_t most_a_term = articles.size() / 64 + 4 * wanted;
  std::size_t read = 0;
  for (const QueryTerm& entry : heaviest) {
    if (read > 6 * most_a_term || entry.weight * static_cast<float>(impact_mask) <= needed) break;
    const TermPostings postings = bounds.postings[entry.term];
    auto too_low = static_cast<std::uint32_t>(needed / entry.weight);
    postings.for_each(most_a_term, bits, [&](std::uint32_t article, std::uint32_t impact) {
      if (impact <= too_low) return;
      best.push_back({article, entry.weight * static_cast<float>(impact - 1)});
      if (best.size() < 2 * wanted) return;
      keep_best();
      too_low = static_cast<std::uint32_t>(std::min(needed / entry.weight, static_cast<float>(impact_mask))) + 1;
    });
    read += std::min(postings.size(), most_a_term);
  }
  keep_best();

  std::vector<std::uint32_t> seeds;
  for (const Hit hit : best) seeds.push_back(hit.article);
  std::sort(seeds.begin(), seeds.end());
  seeds.erase(std::unique(seeds.begin(), seeds.end()), seeds.end());
  if (!seeds.empty() && seeds.back() >= articles.size()) throw Damaged("a posting is out of range");
  return seeds;
}

float floor_of(const Articles& articles, const Bounds& bounds, const Query& query, std::size_t k) {
  TopK top_k;
  top_k.restart(k);
  const std::vector<std::uint32_t> seeds = seeds_of(articles, bounds, query, 2 * k + 32);
  for (std::size_t at = 0; at < seeds.size(); ++at) {
    prefetch_ahead(articles, seeds.size() - at, [&](std::size_t ahead) { return seeds[at + ahead]; });
    top_k.offer({seeds[at], query.cosine(articles, seeds[at])});
  }
  return top_k.floor();
}

double surviving_share(const Bounds& bounds, const UnreadTerms& unread, float floor, TileScreen screen) {
  static constexpr std::array<std::uint32_t, kTileArticles> kNoSums{};
  const std::size_t tiles = bounds.band_norms.size() / kTileBytes, sampled = std::min(tiles, kSampledTiles);
  std::vector<Survivor> survivors;
  for (std::size_t sample = 0; sample < sampled; ++sample) {
    screen({kNoSums, 0, &bounds.band_norms[sample * tiles / sampled * kTileBytes]}, unread, floor, survivors);
  }
  return static_cast<double>(survivors.size()) / static_cast<double>(sampled * kTileArticles);
}

}  // namespace

int level_of(const QueryTerm& entry, const Bounds& bounds) {
  const float gain = entry.weight * entry.weight / static_cast<float>(postings_of(entry, bounds) + 64);
  const int exponent = static_cast<int>(std::bit_cast<std::uint32_t>(gain) >> 23) - 127;
  return std::clamp(-exponent, 0, kLevels - 1);
}

Plan plan_search(const Articles& articles, const Bounds& bounds, const Query& query, std::size_t k, Width width) {
  std::array<std::array<double, kBands>, kLevels> squares{};
  std::array<double, kLevels> reading{};
  const auto size = static_cast<double>(articles.size());
  double cost = kArticleCost * size;
  for (const QueryTerm& entry : query.terms()) bounds.postings.expect(entry.term);
  for (const QueryTerm& entry : query.terms()) {
    const double term_cost = kTermCost + kPostingCost * static_cast<double>(postings_of(entry, bounds));
    cost += term_cost;
    if (entry.term >= kCommonTerms) continue;
    const int level = level_of(entry, bounds);
    reading[level] += term_cost;
    squares[level][bounds.term_bands[entry.term]] += double{entry.weight} * entry.weight;
  }

  // Start from reading every posting, and leave out one level after another until the survivors cost too much.
  Plan best{floor_of(articles, bounds, query, k), kLevels, cost};
  const double scoring_all = kSurvivorCost * size + kSurvivorEntryCost * static_cast<double>(articles.entries());
  std::array<double, kBands> unread_squares{};
  for (int level = kLevels - 1; level >= 0; --level) {
    if (reading[level] == 0) continue;
    cost -= reading[level];
    for (std::size_t band = 0; band < kBands; ++band) unread_squares[band] += squares[level][band];
    const UnreadTerms unread(unread_squares);
    const double share = surviving_share(bounds, unread, kShareOfFloor * best.floor, tile_screen(width));
    const double nearness = std::min(1.0, double{unread.largest} / best.floor);
    const double screening = kBandNormsCost * size * nearness * nearness + share * scoring_all;
    if (cost + screening < best.cost) best = {best.floor, level, cost + screening};
    if (screening > best.cost) break;
  }
  return best;
}

}  // namespace boun_ti::scoring
