// Decides, for one query, whose postings are worth reading, and foresees what the pruned search will cost.
#pragma once

#include "scoring/pruning/tiles.hpp"
#include "scoring/query.hpp"
#include "scoring/top_k.hpp"

namespace boun_ti::scoring {

// Common terms are read in order of weight^2 / postings: how much they tighten the bound for the work. A level holds
// the terms within a factor of two, and level 0 the best.
inline constexpr int kLevels = 64;
int level_of(const QueryTerm& entry, const Bounds& bounds);

// Any plan gives the same result. A poor one only takes longer.
struct Plan {
  float floor;      // a score that k articles are known to reach
  int levels_read;  // beside the rare terms, which are always read
  double cost;      // nanoseconds of processor time, roughly
};

Plan plan_search(const Articles& articles, const Bounds& bounds, const Query& query, std::size_t k, Width width);

}  // namespace boun_ti::scoring
