// Rows of unequal length in one flat array. Each function throws std::out_of_range where a row lies outside it.
#pragma once

#include "ragged/rows.hpp"

namespace boun_ti::ragged {

using Integers = std::span<const std::int64_t>;

// Places and lengths are counted in values of `width` bytes.
struct RowMoves {
  Integers starts, lengths, target_starts;
  std::size_t width;
};

void copy_rows(std::span<const std::uint8_t> source, const RowMoves& moves, std::span<std::uint8_t> target);

// Writes the n + 1 boundaries of rows with these lengths.
template <class Length>
void write_offsets(std::span<const Length> lengths, std::span<std::int64_t> offsets) {
  std::uint64_t end = 0;
  offsets[0] = 0;
  for (std::size_t row = 0; row < lengths.size(); ++row) {
    offsets[row + 1] = static_cast<std::int64_t>(end += static_cast<std::uint64_t>(lengths[row]));
  }
}

// Writes the row of each place, from the first row's start on.
void write_rows(const Offsets& offsets, std::span<std::int64_t> rows);

// Counts up from each row's start, within that row of `places`.
void write_spans(Integers starts, const Offsets& offsets, std::span<std::int64_t> places);

// Returns the boundaries of the runs of equal keys.
std::vector<std::int64_t> run_offsets(Integers keys);

// Each sum adds up in the order of its row.
template <class Value>
void write_sums(const Rows<Value>& rows, std::span<double> sums) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    double sum = 0;
    for (const Value value : rows[row]) sum += static_cast<double>(value);
    sums[row] = sum;
  }
}

// A maximum is NaN only where its whole row is.
template <class Value>
void write_maxima(const Rows<Value>& rows, Value empty, std::span<Value> maxima) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto values = rows[row];
    Value greatest = values.empty() ? empty : values[0];
    for (const Value value : values) greatest = greatest != greatest ? value : std::max(greatest, value);
    maxima[row] = greatest;
  }
}

}  // namespace boun_ti::ragged
