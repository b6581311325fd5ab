#include "sparse/vectors.hpp"

#include <array>
#include <cstring>
#include <numeric>

namespace boun_ti {
namespace {

constexpr std::size_t kTasks = 64, kFewestPairs = 1024, kFewestMembers = 4096, kFewestLed = 256, kAhead = 8;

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

// The weights that some vectors give to the terms of a group's leaders, side by side for vector instructions.
class Lanes {
 public:
  static constexpr std::size_t kWidth = 16;
  using Values = std::array<float, kWidth>;

  explicit Lanes(const WeightedRows<float>& vectors) : vectors_(vectors) {}

  void lead(std::span<const std::int64_t> leaders) {
    slots_.clear();
    leaders_.values.clear();
    leaders_.offsets.resize(1);
    for (const std::int64_t leader : leaders) {
      const Range range = vectors_.terms.offsets[static_cast<std::size_t>(leader)];
      for (std::size_t at = range.begin; at < range.end; ++at) {
        leaders_.values.push_back({slots_.add(vectors_.terms.values[at]) + 1, vectors_.weights[at]});
      }
      leaders_.end_row();
    }
  }

  void load(std::span<const std::int64_t> members) {
    weights_.resize(slots_.size() + 1);
    std::memset(weights_.data(), 0, weights_.size() * sizeof(Values));
    for (std::size_t lane = 0; lane < members.size(); ++lane) {
      const Range range = vectors_.terms.offsets[static_cast<std::size_t>(members[lane])];
      for (std::size_t at = range.begin; at < range.end; ++at) {
        weights_[slots_.find(vectors_.terms.values[at]) + 1][lane] += vectors_.weights[at];
      }
    }
  }

  Values products_with(std::size_t leader) const {
    Values products{};
    for (auto at = leaders_.offsets[leader]; at < leaders_.offsets[leader + 1]; ++at) {
      const auto [place, weight] = leaders_.values[static_cast<std::size_t>(at)];
      for (std::size_t lane = 0; lane < kWidth; ++lane) products[lane] += weights_[place][lane] * weight;
    }
    return products;
  }

 private:
  const WeightedRows<float>& vectors_;
  Slots slots_;
  OwnedRows<Entry> leaders_;       // with each term's place among the weights
  std::vector<Values> weights_;  // by slot, after a place for the terms that no leader has
};

}  // namespace

void Accumulator::weigh(std::span<const float> idf) {
  double squares = 0;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    const float weight = weights_[slot] = std::sqrt(weights_[slot]) * checked(idf, slots_.key(slot));
    squares += weight * weight;
  }
  const float scale = squares > 0 ? static_cast<float>(1 / std::sqrt(squares)) : 0;
  for (float& weight : std::span(weights_).first(slots_.size())) weight *= scale;
}

void Accumulator::flush(OwnedRows<Entry>& rows) {
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (weights_[slot] != 0) rows.values.push_back({static_cast<std::uint32_t>(slots_.key(slot)), weights_[slot]});
  }
  rows.end_row();
  std::fill_n(weights_.begin(), slots_.size(), 0);
  slots_.clear();
}

OwnedRows<Entry> sum_vectors(const Rows<std::uint32_t>& terms, std::span<const float> weights, const Summing& summing,
                             Workers& workers) {
  if (!weights.empty()) beside(weights, terms);
  const std::size_t tasks = std::min(summing.groups.values.size() / kFewestMembers + 1, kTasks);
  const Runs runs{summing.groups.size(), summing.groups.size() / tasks + 1};
  return in_parallel<Entry>(runs.size(), workers, [&](std::size_t run, OwnedRows<Entry>& rows) {
    Accumulator sum;
    for (std::size_t group = runs[run].begin; group < runs[run].end; ++group) {
      for (const std::int64_t member : summing.groups[group]) {
        const Range range = terms.offsets[static_cast<std::size_t>(member)];
        for (std::size_t at = range.begin; at < range.end; ++at) {
          sum.add(terms.values[at], weights.empty() ? 1 : weights[at]);
        }
      }
      if (summing.dropped.size()) {
        for (const std::uint32_t term : summing.dropped[group]) sum.drop(term);
      }
      if (!summing.idf.empty()) sum.weigh(summing.idf);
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
    Slots slots;
    std::vector<float> weights;  // by slot, after a 0 for the terms that are absent
    for (std::size_t step = runs[run].begin; step < runs[run].end; ++step) {
      const std::size_t pair = pairs[step], later = pairs[std::min(step + kAhead, pairs.size() - 1)];
      scoring::prefetch(&lefts[later]);
      scoring::prefetch(&rights[later]);
      scoring::prefetch(&products[later]);
      if (step == runs[run].begin || lefts[pair] != lefts[pairs[step - 1]]) {
        const Range range = left.terms.offsets[static_cast<std::size_t>(lefts[pair])];
        slots.clear();
        weights.assign(range.size() + 1, 0);
        for (std::size_t at = range.begin; at < range.end; ++at) {
          weights[slots.add(left.terms.values[at]) + 1] += left.weights[at];
        }
      }
      const Range range = right.terms.offsets[static_cast<std::size_t>(rights[pair])];
      float product = 0;
      for (std::size_t at = range.begin; at < range.end; ++at) {
        product += weights[slots.find(right.terms.values[at]) + 1] * right.weights[at];
      }
      products[pair] = product;
    }
  });
  return products;
}

OwnedRows<float> dot_with_leaders(const WeightedRows<float>& vectors, const Rows<std::int64_t>& groups,
                                  std::size_t most, Workers& workers) {
  const std::size_t tasks = std::min(groups.values.size() / kFewestLed + 1, kTasks);
  const Runs runs{groups.size(), groups.size() / tasks + 1};
  return in_parallel<float>(runs.size(), workers, [&](std::size_t run, OwnedRows<float>& rows) {
    Lanes lanes(vectors);
    std::vector<Lanes::Values> products;
    for (std::size_t group = runs[run].begin; group < runs[run].end; ++group) {
      const auto members = groups[group];
      products.resize(std::min(most, members.size()));
      lanes.lead(members.first(products.size()));
      const Runs loads{members.size(), Lanes::kWidth};
      for (std::size_t load = 0; load < loads.size(); ++load) {
        const Range loaded = loads[load];
        lanes.load(members.subspan(loaded.begin, loaded.size()));
        for (std::size_t leader = 0; leader < products.size(); ++leader) products[leader] = lanes.products_with(leader);
        for (std::size_t member = loaded.begin; member < loaded.end; ++member) {
          for (const auto& with_leader : std::span(products).first(std::min(member, products.size()))) {
            rows.values.push_back(with_leader[member - loaded.begin]);
          }
        }
      }
      rows.end_row();
    }
  });
}

}  // namespace boun_ti
