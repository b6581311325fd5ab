// Rows that compete in groups, as the candidates of one name do.
#pragma once

#include <cmath>

#include "ragged/operations.hpp"

namespace boun_ti {

using Floats = std::vector<float>;

// Returns `value_of(row)` for each row.
template <class ValueOf>
Floats floats_of(std::size_t rows, ValueOf&& value_of) {
  Floats values(rows);
  for (std::size_t row = 0; row < rows; ++row) values[row] = static_cast<float>(value_of(row));
  return values;
}

// Each run of equal keys is a group. Each result has a value for each row.
class Groups {
 public:
  explicit Groups(std::span<const std::int64_t> keys) : bounds_(ragged::run_offsets(keys)), rows_(keys.size()) {}

  std::size_t size() const { return bounds_.size() - 1; }

  Range operator[](std::size_t group) const {
    return {static_cast<std::size_t>(bounds_[group]), static_cast<std::size_t>(bounds_[group + 1])};
  }

  // The greatest value in the row's group that is not NaN, or else minus infinity.
  template <class ValueOf>
  Floats best(ValueOf&& value_of) const {
    return folded(-INFINITY, value_of, [](float best, float value) { return std::max(best, value); });
  }

  template <class ValueOf>
  Floats summed(ValueOf&& value_of) const {
    return folded(0.0, value_of, [](double sum, float value) { return sum + value; });
  }

  // The greatest value among the group's other rows, or 0. No value is negative or NaN.
  Floats best_rivals(const Floats& values) const {
    Floats rivals(rows_);
    for (std::size_t group = 0; group < size(); ++group) {
      const auto [begin, end] = (*this)[group];
      float first = 0, second = 0;
      for (std::size_t row = begin; row < end; ++row) {
        second = std::max(second, std::min(first, values[row]));
        first = std::max(first, values[row]);
      }
      for (std::size_t row = begin; row < end; ++row) rivals[row] = values[row] == first ? second : first;
    }
    return rivals;
  }

  // How far each value is ahead of its best rival.
  Floats leads(const Floats& values) const {
    const Floats rivals = best_rivals(values);
    return floats_of(rows_, [&](std::size_t row) { return values[row] - rivals[row]; });
  }

  // How far each value is behind the best.
  template <class ValueOf>
  Floats lags(ValueOf&& value_of) const {
    const Floats greatest = best(value_of);
    return floats_of(rows_, [&](std::size_t row) { return greatest[row] - static_cast<float>(value_of(row)); });
  }

 private:
  template <class Total, class ValueOf, class Fold>
  Floats folded(Total start, ValueOf& value_of, Fold fold) const {
    Floats totals(rows_);
    for (std::size_t group = 0; group < size(); ++group) {
      const auto [begin, end] = (*this)[group];
      Total total = start;
      for (std::size_t row = begin; row < end; ++row) total = fold(total, static_cast<float>(value_of(row)));
      for (std::size_t row = begin; row < end; ++row) totals[row] = static_cast<float>(total);
    }
    return totals;
  }

  std::vector<std::int64_t> bounds_;
  std::size_t rows_;
};

}  // namespace boun_ti
