// Searches for one query without reading every article: adds up the postings of its most telling terms, bounds what
// the others can add, and scores exactly the few articles whose bound reaches the top k.
#pragma once

#include "scoring/pruning/plan.hpp"

namespace boun_ti::scoring {

// One thread's working memory. It serves query after query.
class PrunedSearch {
 public:
  // The postings' sums for a block stay in the second-level cache.
  static constexpr std::size_t kBlockArticles = 1 << 16;

  PrunedSearch(const Articles& articles, const Bounds& bounds, Width width)
      : articles_(articles), bounds_(bounds), screen_(tile_screen(width)), bits_(impact_bits(articles.size())) {}

  // Offers `top_k` every article in [first, last) that may be in it. `first` must start a tile.
  void run(const Query& query, int levels_read, std::size_t first, std::size_t last, TopK& top_k);

 private:
  struct Cursor {
    const std::uint32_t *next, *end;
    std::uint32_t weight;
  };

  UnreadTerms open_cursors(const Query& query, int levels_read, std::size_t first);
  void add_postings(std::size_t first, std::size_t count);
  void score_survivors(const Query& query, std::size_t first, TopK& top_k) const;

  const Articles& articles_;
  const Bounds& bounds_;
  TileScreen screen_;
  unsigned bits_;
  std::vector<Cursor> cursors_;
  std::vector<std::uint32_t> sums_;
  float sum_unit_ = 0;
  std::vector<Survivor> survivors_;
};

}  // namespace boun_ti::scoring
