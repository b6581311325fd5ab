// Reads every article once for up to 64 queries, and scores exactly those that pass the envelope and then a lane.
#pragma once

#include "parallel/workers.hpp"
#include "scoring/full_pass/envelope.hpp"
#include "scoring/full_pass/lanes.hpp"
#include "scoring/query.hpp"
#include "scoring/top_k.hpp"

namespace boun_ti::scoring {

class FullPass {
 public:
  FullPass(const Articles& articles, Width width);

  // About how many nanoseconds of processor time a pass takes if the envelope rules out every article.
  static double least_cost(const Articles& articles, Width width);

  // Takes on the `chosen` queries, at most kLanes.
  void load(const Queries& queries, std::span<const std::size_t> chosen, std::span<TopK> top_k, Workers& workers);

  // The cost for those queries, by how many of a sample of articles pass their envelope.
  double cost() const;

  // Offers each query's top k every article that may be among them.
  void run(Workers& workers) const;

 private:
  void fill_table();
  void scan(std::size_t first, std::size_t last) const;
  LaneValues floors() const;
  LaneValues synonym_bounds(std::size_t article) const;

  const Articles& articles_;
  Width width_;
  LaneScreen screen_;
  HugePages memory_;
  LaneTable& table_;
  Envelope& envelope_;
  std::vector<Query> queries_;
  std::vector<TopK*> top_k_;
};

}  // namespace boun_ti::scoring
