// The terms that tell what each set of posts is about.
#pragma once

#include <optional>

#include "linking/everyday.hpp"
#include "sparse/vectors.hpp"
#include "text/vocabulary.hpp"

namespace boun_ti::ranking {

// A column for each fact of the index's terms.
struct Terms {
  text::StringColumn strings;
  std::span<const std::uint32_t> document_frequencies;
  std::span<const float> idf;
  std::optional<linking::Everyday> everyday;
  std::span<const std::int64_t> excluded;  // ascending
};

// Returns a unit vector of each set's heaviest terms. A term weighs by its idf, and by the voices that it has beyond
// those that it would have among `sizes` posts at large.
OwnedRows<Entry> make_queries(const Terms& terms, const WeightedRows<float>& voices,
                              std::span<const std::int64_t> sizes, Workers& workers);

}  // namespace boun_ti::ranking
