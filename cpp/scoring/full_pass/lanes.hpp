// Bounds one article's dot product with 64 queries at once, a byte lane for each query.
#pragma once

#include <algorithm>
#include <array>

#include "scoring/machine.hpp"
#include "scoring/vectors/rows.hpp"

namespace boun_ti::scoring {

inline constexpr std::size_t kLanes = 64;

// The sums of a longer row could overflow 31 bits.
inline constexpr std::size_t kLongestLaneRow = 1 << 17;

using LaneValues = std::array<float, kLanes>;

// A term's line of the table is one cache line: its weight per count in each query, rounded up to whole units. Only the
// most frequent terms own a line, so that the table stays in cache. The others share lines by their ids' low bits, and
// a shared line holds the largest of their weights.
struct LaneTable {
  static constexpr std::uint16_t kOwnLines = 8192, kSharedLines = 8192, kRareLines = 4096;

  // Where a term's line starts in `weights`.
  static std::uint32_t place_of_common(std::uint16_t term) {
    return std::min(term, static_cast<std::uint16_t>(kOwnLines + term % kSharedLines)) * std::uint32_t{kLanes};
  }
  static std::uint32_t place_of_rare(std::uint32_t term) {
    return (kOwnLines + kSharedLines + term % kRareLines) * std::uint32_t{kLanes};
  }
  static std::uint32_t place_of(std::uint32_t term) {
    return term < kCommonTerms ? place_of_common(static_cast<std::uint16_t>(term)) : place_of_rare(term);
  }

  // Rare terms have units of their own: one hashtag in every post may outweigh all the common terms by far.
  alignas(64) LaneValues common_units, rare_units;
  alignas(64) std::uint8_t weights[(kOwnLines + kSharedLines + kRareLines) * kLanes];
};

// A row whose terms are places in the table.
using PlacedRow = Row<std::uint32_t, std::uint8_t>;

// Returns a bit for each lane in which the bound on the two rows' dot product, plus `head_start`, reaches
// `floors` x `norm`.
using LaneScreen = std::uint64_t (*)(const LaneTable& table, PlacedRow common, PlacedRow rare,
                                     const LaneValues& head_start, const LaneValues& floors, float norm);

LaneScreen lane_screen(Width width);

}  // namespace boun_ti::scoring
