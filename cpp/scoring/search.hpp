// Exact top k for a batch of queries.
#pragma once

#include "parallel/workers.hpp"
#include "scoring/query.hpp"
#include "scoring/top_k.hpp"
#include "scoring/vectors/bounds.hpp"

namespace boun_ti::scoring {

enum class Route { cheapest, pruned, full_pass };

// The route and the width change only the time taken. Tests and benchmarks set them.
struct SearchOptions {
  std::size_t k;
  Route route = Route::cheapest;
  Width width = widest_width();
};

struct Rankings {
  std::vector<std::vector<Hit>> hits;  // for each query, best first
  std::size_t pruned = 0;              // how many of the queries needed no full pass
};

Rankings top(const Articles& articles, const Bounds& bounds, const Queries& queries, SearchOptions options,
             Workers& workers);

// Returns a row for each query, with its cosine with each chosen article.
std::vector<float> cosines(const Articles& articles, const Queries& queries, std::span<const std::int64_t> chosen,
                           Workers& workers);

}  // namespace boun_ti::scoring
