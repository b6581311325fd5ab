// Rows of unequal length, as the kernels read them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "parallel/workers.hpp"
#include "scoring/machine.hpp"

namespace boun_ti {

struct Range {
  std::size_t begin, end;

  std::size_t size() const { return end - begin; }
};

// Row i owns the places from `offsets[i]` up to `offsets[i + 1]` in columns of `places` values.
class Offsets {
 public:
  // Throws std::out_of_range unless every row lies within the columns.
  Offsets(std::span<const std::int64_t> offsets, std::size_t places) : offsets_(offsets) {
    std::int64_t last = 0;
    for (const std::int64_t offset : offsets) {
      if (offset < last || static_cast<std::size_t>(offset) > places) throw std::out_of_range("offsets out of range");
      last = offset;
    }
  }

  std::size_t size() const { return offsets_.empty() ? 0 : offsets_.size() - 1; }

  Range operator[](std::size_t row) const {
    if (row >= size()) throw std::out_of_range("there is no such row");
    return {static_cast<std::size_t>(offsets_[row]), static_cast<std::size_t>(offsets_[row + 1])};
  }

 private:
  std::span<const std::int64_t> offsets_;
};

template <class Value>
struct Rows {
  Rows(std::span<const Value> all, std::span<const std::int64_t> bounds) : values(all), offsets(bounds, all.size()) {}

  std::size_t size() const { return offsets.size(); }

  std::span<const Value> operator[](std::size_t row) const {
    const Range range = offsets[row];
    return values.subspan(range.begin, range.size());
  }

  std::span<const Value> values;
  Offsets offsets;
};

template <class Value>
struct OwnedRows {
  std::vector<Value> values;
  std::vector<std::int64_t> offsets{0};

  void end_row() { offsets.push_back(static_cast<std::int64_t>(values.size())); }

  // In small pages, a large column takes longer to map than to fill.
  void reserve(std::size_t count) {
    values.reserve(count);
    scoring::prefer_huge_pages(values.data(), count * sizeof(Value));
  }

  void clear() { values.clear(), offsets.resize(1); }

  void append(const OwnedRows& other) {
    const auto base = static_cast<std::int64_t>(values.size());
    for (std::size_t row = 1; row < other.offsets.size(); ++row) offsets.push_back(base + other.offsets[row]);
    values.insert(values.end(), other.values.begin(), other.values.end());
  }
};

// Returns the rows that each call of `work(task, rows)` adds, in the order of the tasks.
template <class Value, class Work>
OwnedRows<Value> in_parallel(std::size_t tasks, Workers& workers, Work&& work) {
  std::vector<OwnedRows<Value>> parts(tasks);
  workers.for_each(tasks, [&](std::size_t task, std::size_t) { work(task, parts[task]); });
  if (tasks == 1) return std::move(parts[0]);
  OwnedRows<Value> all;
  std::size_t values = 0;
  for (const OwnedRows<Value>& part : parts) values += part.values.size();
  all.reserve(values);
  for (const OwnedRows<Value>& part : parts) all.append(part);
  return all;
}

// Cuts `count` items into runs, each of which is enough work for a task.
struct Runs {
  std::size_t count, length;

  std::size_t size() const { return (count + length - 1) / length; }
  Range operator[](std::size_t run) const { return {run * length, std::min((run + 1) * length, count)}; }
};

// Calls `work(range)` for each run of `length` items, in parallel.
template <class Work>
void for_runs(std::size_t count, std::size_t length, Workers& workers, Work&& work) {
  const Runs runs{count, length};
  workers.for_each(runs.size(), [&](std::size_t run, std::size_t) { work(runs[run]); });
}

// Throws std::out_of_range where `place` lies outside the column.
template <class Value>
const Value& checked(std::span<const Value> column, std::size_t place) {
  if (place >= column.size()) throw std::out_of_range("an id is out of range");
  return column[place];
}

// Throws std::out_of_range unless each id lies from 0 up to `limit`.
template <class Id>
std::span<const Id> all_below(std::span<const Id> ids, std::size_t limit) {
  std::make_unsigned_t<Id> greatest = 0;
  for (const Id id : ids) greatest = std::max(greatest, static_cast<std::make_unsigned_t<Id>>(id));
  if (!ids.empty() && greatest >= limit) throw std::out_of_range("an id is out of range");
  return ids;
}

template <class Value>
std::span<const Value> of_size(std::span<const Value> column, std::size_t size) {
  if (column.size() != size) throw std::out_of_range("two columns differ in length");
  return column;
}

// A column that runs beside the values of some rows.
template <class Value, class Other>
std::span<const Value> beside(std::span<const Value> column, const Rows<Other>& rows) {
  return of_size(column, rows.values.size());
}

template <class Weight>
struct WeightedRow {
  std::span<const std::uint32_t> terms;
  std::span<const Weight> weights;

  std::size_t size() const { return terms.size(); }
};

using SparseVector = WeightedRow<float>;

template <class Weight>
struct WeightedRows {
  WeightedRows(Rows<std::uint32_t> rows, std::span<const Weight> column) : terms(rows), weights(beside(column, rows)) {}

  std::size_t size() const { return terms.size(); }

  WeightedRow<Weight> operator[](std::size_t row) const {
    const Range range = terms.offsets[row];
    return {terms.values.subspan(range.begin, range.size()), weights.subspan(range.begin, range.size())};
  }

  Rows<std::uint32_t> terms;
  std::span<const Weight> weights;
};

}  // namespace boun_ti
