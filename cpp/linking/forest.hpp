// Boosted decision trees, each complete and four levels deep.
#pragma once

#include "sparse/rows.hpp"

namespace boun_ti::linking {

constexpr std::size_t kBranches = 15, kLeaves = 16;

// Branch n of a tree leads to 2n + 1, or to 2n + 2 where its signal is above its threshold.
struct Forest {
  std::span<const std::uint8_t> signals;
  std::span<const float> thresholds;
  std::span<const std::uint8_t> unknown_is_above;  // where a signal that is NaN goes
  std::span<const float> leaves;
};

// A signal of each row is `values[places[row]]`, or `values[row]` where there are no places.
struct Column {
  std::span<const float> values;
  std::span<const std::int64_t> places;
};

// Returns the sum of each row's leaves, added in the order of the trees.
std::vector<float> score_rows(const Forest& forest, std::span<const Column> columns, std::size_t rows, Workers& workers);

}  // namespace boun_ti::linking
