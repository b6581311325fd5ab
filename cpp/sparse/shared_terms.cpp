#include "sparse/shared_terms.hpp"

#include <algorithm>

#include "sparse/slots.hpp"

namespace boun_ti {

OwnedRows<SharedTerm> shared_terms(const WeightedRows<float>& sets, const Rows<std::int64_t>& asked,
                                   const WeightedRows<std::uint32_t>& articles, std::size_t most, Workers& workers) {
  const auto term_of = [&](const SharedTerm& shared) {
    return sets.terms.values[static_cast<std::size_t>(shared.place)];
  };
  const auto outweighs = [&](const SharedTerm& a, const SharedTerm& b) {
    return a.product != b.product ? a.product > b.product : term_of(a) < term_of(b);
  };
  return in_parallel<SharedTerm>(sets.terms.size(), workers, [&](std::size_t set, OwnedRows<SharedTerm>& rows) {
    const Range own = sets.terms.offsets[set];
    Slots slots(own.size());
    for (const std::uint32_t term : sets.terms[set]) slots.add(term);
    std::vector<SharedTerm> shared;
    for (const std::int64_t article : asked[set]) {
      const Range range = articles.terms.offsets[static_cast<std::size_t>(article)];
      shared.clear();
      for (std::size_t at = range.begin; at < range.end; ++at) {
        const std::uint32_t slot = slots.find(articles.terms.values[at]);
        if (slot == Slots::kAbsent) continue;
        const std::uint32_t count = articles.weights[at];
        const float product = sets.weights[own.begin + slot] * static_cast<float>(count);
        if (product > 0) shared.push_back({static_cast<std::int64_t>(own.begin + slot), count, product});
      }
      const auto end = shared.begin() + static_cast<std::ptrdiff_t>(std::min(most, shared.size()));
      std::partial_sort(shared.begin(), end, shared.end(), outweighs);
      rows.values.insert(rows.values.end(), shared.begin(), end);
      rows.end_row();
    }
  });
}

}  // namespace boun_ti
