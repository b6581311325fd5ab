#include "sparse/vectors.hpp"

#include <numeric>

namespace boun_ti {
namespace {

constexpr std::size_t kTasks = 64, kFewestPairs = 1024, kFewestMembers = 4096, kAhead = 8;

// Returns the places of some rows' numbers, with equal ones together.
std::vector<std::size_t> grouped(std::span<const std::int64_t> numbers, std::size_t rows) {
  std::vector<std::size_t> next(rows + 1), places(numbers.size());
  for (const std::int64_t number : numbers) {
    if (static_cast<std::size_t>(number) >= rows) throw std::out_of_range("there is no such row");
    ++next[static_cast<std::size_t>(number) + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (std::size_t at = 0; at < numbers.size(); ++at) places[next[static_cast<std::size_t>(numbers[at])]++] = at;
  return places;
}

}  // namespace

void Accumulator::weigh(std::span<const float> idf) {
  double squares = 0;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    const float weight = weights_[slot + 1] = std::sqrt(weights_[slot + 1]) * checked(idf, slots_.key(slot));
    squares += weight * weight;
  }
  const float scale = squares > 0 ? static_cast<float>(1 / std::sqrt(squares)) : 0;
  for (float& weight : std::span(weights_).subspan(1, slots_.size())) weight *= scale;
}

void Accumulator::flush(OwnedRows<Entry>& rows) {
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    const float weight = weights_[slot + 1];
    if (weight != 0) rows.values.push_back({static_cast<std::uint32_t>(slots_.key(slot)), weight});
  }
  rows.end_row();
  clear();
}

OwnedRows<Entry> sum_vectors(const Rows<std::uint32_t>& terms, std::span<const float> weights,
                             const Rows<std::int64_t>& groups, Workers& workers) {
  if (!weights.empty()) beside(weights, terms);
  const std::size_t tasks = std::min(groups.values.size() / kFewestMembers + 1, kTasks);
  const Runs runs{groups.size(), groups.size() / tasks + 1};
  return in_parallel<Entry>(runs.size(), workers, [&](std::size_t run, OwnedRows<Entry>& rows) {
    Accumulator sum;
    for (std::size_t group = runs[run].begin; group < runs[run].end; ++group) {
      for (const std::int64_t member : groups[group]) {
        const Range range = terms.offsets[static_cast<std::size_t>(member)];
        for (std::size_t at = range.begin; at < range.end; ++at) {
          sum.add(terms.values[at], weights.empty() ? 1 : weights[at]);
        }
      }
      sum.flush(rows);
    }
  });
}

std::vector<float> dot_vectors(const WeightedRows<float>& left, const WeightedRows<float>& right,
                               std::span<const std::int64_t> lefts, std::span<const std::int64_t> rights,
                               Workers& workers) {
  if (lefts.size() != rights.size()) throw std::out_of_range("two columns differ in length");
  std::vector<float> products(lefts.size());
  const std::vector<std::size_t> pairs = grouped(lefts, left.terms.size());
  const Runs runs{lefts.size(), std::max(lefts.size() / kTasks, kFewestPairs)};
  workers.for_each(runs.size(), [&](std::size_t run, std::size_t) {
    Accumulator held;
    for (std::size_t step = runs[run].begin; step < runs[run].end; ++step) {
      const std::size_t pair = pairs[step], later = pairs[std::min(step + kAhead, pairs.size() - 1)];
      scoring::prefetch(&lefts[later]);
      scoring::prefetch(&rights[later]);
      scoring::prefetch(&products[later]);
      if (step == runs[run].begin || lefts[pair] != lefts[pairs[step - 1]]) {
        held.clear();
        held.add(left[static_cast<std::size_t>(lefts[pair])]);
      }
      products[pair] = held.dot(right[static_cast<std::size_t>(rights[pair])]);
    }
  });
  return products;
}

}  // namespace boun_ti
