// The articles' term counts, in compressed sparse rows. They are mapped from files, so every offset is checked.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "scoring/machine.hpp"

namespace boun_ti::scoring {

// Terms are numbered by falling document frequency, so nine entries in ten have an id below this. Such common terms
// take two bytes, and index a query's weights directly.
inline constexpr std::uint32_t kCommonTerms = 1 << 16;

// A larger count is stored as adjacent entries of the same term, which a dot product adds up unaided.
// Two such counts, each times a byte, fit the signed 16 bits that AVX2 multiplies into.
inline constexpr std::uint32_t kLargestCount = 63;

// Vector instructions take this many entries at a time, so rows of counts are padded to a multiple of it with zeros.
inline constexpr std::size_t kEntriesAStep = 4;

// Stored arrays contradict each other.
struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Apart, so that the checks that call it stay small enough to inline.
[[noreturn]] inline void throw_bad_offset() { throw Damaged("an offset is out of range"); }

template <class T>
inline std::span<const T> slice(std::span<const std::int64_t> offsets, std::size_t row, std::span<const T> values,
                                std::size_t rows = 1) {
  if (row + rows >= offsets.size()) throw_bad_offset();
  const auto begin = static_cast<std::uint64_t>(offsets[row]), end = static_cast<std::uint64_t>(offsets[row + rows]);
  if (begin > end || end > values.size()) throw_bad_offset();
  return values.subspan(begin, end - begin);
}

template <class Term, class Count>
struct Row {
  std::span<const Term> terms;
  std::span<const Count> counts;

  std::size_t size() const { return terms.size(); }

  void prefetch_start() const {
    const std::size_t entries = std::min<std::size_t>(size(), 512);
    prefetch_lines(terms.data(), entries * sizeof(Term) / 64 + 2);
    prefetch_lines(counts.data(), entries * sizeof(Count) / 64 + 1);
  }
};

template <class Term, class Count>
struct CsrRows {
  std::span<const std::int64_t> offsets;
  std::span<const Term> terms;
  std::span<const Count> counts;

  std::size_t size() const { return offsets.empty() ? 0 : offsets.size() - 1; }
  Row<Term, Count> operator[](std::size_t row) const { return run(row, 1); }

  void prefer_huge_pages() const {
    scoring::prefer_huge_pages(terms.data(), terms.size_bytes());
    scoring::prefer_huge_pages(counts.data(), counts.size_bytes());
  }

  // Consecutive rows, end to end.
  Row<Term, Count> run(std::size_t first, std::size_t rows) const {
    return {slice(offsets, first, terms, rows), slice(offsets, first, counts, rows)};
  }
};

template <class Term, class Count>
struct OwnedCsrRows {
  std::vector<std::int64_t> offsets{0};
  std::vector<Term> terms;
  std::vector<Count> counts;

  void add(Term term, Count count) {
    terms.push_back(term);
    counts.push_back(count);
  }
  void end_row() { offsets.push_back(static_cast<std::int64_t>(terms.size())); }
  CsrRows<Term, Count> view() const { return {offsets, terms, counts}; }
};

using CommonRow = Row<std::uint16_t, std::uint8_t>;

// Calls `visit(term, count)` once for each term of a row, with a split count put together again.
template <class Term, class Count, class Visit>
void for_each_term(Row<Term, Count> row, Visit&& visit) {
  for (std::size_t at = 0; at < row.size(); ++at) {
    const std::uint32_t term = row.terms[at];
    auto count = row.counts[at] + 0u;
    while (at + 1 < row.size() && row.terms[at + 1] == term) count += row.counts[++at];
    if (count > 0) visit(term, count);
  }
}

}  // namespace boun_ti::scoring
