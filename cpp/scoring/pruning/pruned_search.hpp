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
  template <class Posting>
  struct Cursor {
    const Posting *next, *end;
    std::uint32_t weight;
    std::uint32_t article = 0;  // of the last narrow posting that was passed
  };

  UnreadTerms open_cursors(const Query& query, int levels_read);
  void add_wide(std::size_t first, std::size_t count);
  void add_narrow(std::size_t first, std::size_t count);
  void pass_articles(std::size_t count);
  void score_survivors(const Query& query, std::size_t first, TopK& top_k) const;

  const Articles& articles_;
  const Bounds& bounds_;
  TileScreen screen_;
  unsigned bits_;
  std::vector<Cursor<std::uint32_t>> wide_;
  std::vector<Cursor<std::uint16_t>> narrow_;
  std::vector<std::uint32_t> sums_;
  float sum_unit_ = 0;
  std::vector<Survivor> survivors_;
};

}  // namespace boun_ti::scoring
