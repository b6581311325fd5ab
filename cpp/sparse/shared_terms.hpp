// The terms that a set of posts shares with an article.
#pragma once

#include "ragged/rows.hpp"

namespace boun_ti {

struct SharedTerm {
  std::int64_t place;   // among the sets' terms
  std::uint32_t count;  // in the article
  float product;
};

// Returns a row for each of each set's `asked` articles: the `most` terms with the greatest product of weight and
// count, greatest first. Ties go to the lower term.
OwnedRows<SharedTerm> shared_terms(const WeightedRows<float>& sets, const Rows<std::int64_t>& asked,
                                   const WeightedRows<std::uint32_t>& articles, std::size_t most, Workers& workers);

}  // namespace boun_ti
