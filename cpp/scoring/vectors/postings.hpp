// Which articles hold each term, and a bound on its weight in each: its impact, in steps of 1 / 2^impact_bits.
#pragma once

#include <array>
#include <bit>

#include "ragged/rows.hpp"
#include "scoring/vectors/rows.hpp"

namespace boun_ti::scoring {

// A wide posting is an article's id above its impact less 1. The impact gets the bits that the ids leave free.
inline unsigned impact_bits(std::size_t articles) {
  const auto id_bits = static_cast<unsigned>(std::bit_width(articles));
  if (id_bits > 31) throw std::length_error("there are too many articles");
  return std::min(10u, 32 - id_bits);
}

// A narrow posting is the gap from the last one's article, or from 0, above a grade. Those of grade 0 only bridge a
// longer gap. Impacts are rounded up to a grade's, which has five significant bits.
inline constexpr unsigned kGradeBits = 7;
inline constexpr std::uint32_t kGrades = 1 << kGradeBits, kLongestGap = 0xFFFF >> kGradeBits;
inline constexpr auto kImpactOfGrade = [] {
  std::array<std::uint32_t, kGrades> impacts{};
  for (std::uint32_t grade = 0; grade < kGrades; ++grade) {
    impacts[grade] = grade < 16 ? grade : (16 + grade % 16) << (grade / 16 - 1);
  }
  return impacts;
}();

// One term's, by rising article. They are all narrow or all wide.
struct TermPostings {
  std::span<const std::uint16_t> narrow;
  std::span<const std::uint32_t> wide;

  std::size_t size() const { return narrow.size() + wide.size(); }

  // Calls `visit(article, impact)` for up to `most` from the start. A bridge has the impact 0.
  template <class Visit>
  void for_each(std::size_t most, unsigned bits, Visit visit) const {
    std::uint32_t article = 0;
    for (const std::uint16_t posting : narrow.first(std::min(most, narrow.size()))) {
      visit(article += posting >> kGradeBits, kImpactOfGrade[posting % kGrades]);
    }
    for (const std::uint32_t posting : wide.first(std::min(most, wide.size()))) {
      visit(posting >> bits, (posting & ((1u << bits) - 1)) + 1);
    }
  }
};

// The first terms, as many as `narrow_offsets` has rows, have narrow postings. `offsets` goes on from there with the
// wide ones. Past its rows, each term has the next one posting, while they last.
struct Postings {
  std::span<const std::int64_t> offsets;
  std::span<const std::uint32_t> wide;
  std::span<const std::int64_t> narrow_offsets{};
  std::span<const std::uint16_t> narrow{};

  TermPostings operator[](std::size_t term) const {
    if (term < narrow_terms()) return {slice(narrow_offsets, term, narrow), {}};
    if (offsets.empty()) return {};
    const std::size_t row = term - narrow_terms(), rows = offsets.size() - 1;
    if (row < rows) return {{}, slice(offsets, row, wide)};
    const std::size_t place = static_cast<std::size_t>(offsets.back()) + row - rows;
    return place < wide.size() ? TermPostings{{}, wide.subspan(place, 1)} : TermPostings{};
  }

  void expect(std::size_t term) const {
    const bool is_narrow = term < narrow_terms();
    prefetch((is_narrow ? narrow_offsets : offsets).data(), (term - !is_narrow * narrow_terms()) * sizeof offsets[0]);
  }

 private:
  std::size_t narrow_terms() const { return narrow_offsets.size() - !narrow_offsets.empty(); }
};

// Returns rows of wide postings as narrow ones.
OwnedRows<std::uint16_t> narrowed(const Rows<std::uint32_t>& wide, unsigned bits);

}  // namespace boun_ti::scoring
