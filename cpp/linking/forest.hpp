// Boosted decision trees, each complete and four levels deep.
#pragma once

#include <cmath>

#include "ragged/rows.hpp"
#include "scoring/machine.hpp"

namespace boun_ti::linking {

constexpr std::size_t kBranches = 15, kLeaves = 16;

// Whether a signal is above a threshold. Many branches ask the same question, which is then answered once.
struct Questions {
  std::span<const std::uint8_t> signals;
  std::span<const float> thresholds;
  std::span<const std::uint8_t> unknown_is_above;  // the answer for a signal that is NaN
  std::span<const std::uint32_t> of_branches;
};

// Branch n of a tree leads to 2n + 1, or to 2n + 2 where the answer to its question is yes.
struct Forest {
  Questions questions;
  std::span<const float> leaves;
};

// A signal of each row is `values[places[row]]`, or `values[row]` where there are no places.
struct Column {
  std::span<const float> values;
  std::span<const std::int64_t> places;

  float operator[](std::size_t row) const {
    return checked(values, places.empty() ? row : static_cast<std::size_t>(checked(places, row)));
  }
};

inline float chance_of(float score) { return static_cast<float>(1 / (1 + std::exp(-double{score}))); }

// Returns the sum of each row's leaves, added in the order of the trees, whatever the width.
std::vector<float> score_rows(const Forest& forest, std::span<const Column> columns, std::size_t rows, Workers& workers,
                              scoring::Width width = scoring::widest_width());

}  // namespace boun_ti::linking
