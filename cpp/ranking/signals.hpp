// Whether an article is a subject of a set of posts, and not a passing word or a repeat of a larger row.
#pragma once

#include "linking/signals/context.hpp"
#include "ranking/candidates.hpp"

namespace boun_ti::ranking {

struct Candidates {
  std::span<const Candidate> rows;  // as `find_candidates` orders them
  linking::ArticleVectors articles;
  WeightedRows<float> queries;  // of each set
};

// A row for each candidate of each set.
class RowSignals : public linking::Signals {
 public:
  // A row is compared with this many of its set's heaviest.
  static constexpr std::size_t kLargerRows = 16;

  // What a row shares with its set's query, and the most that it shares with any larger row.
  struct Overlap {
    float opening, breadth, title, title_coverage;
    float likeness, title_likeness, sameness, named_by_larger, names_larger;
    std::uint16_t twins;  // a bit for each of the set's first rows that is larger and on the same subject
  };

  RowSignals(const linking::Wiki& wiki, const Usages& usages, std::span<const std::int64_t> set_voices,
             const Candidates& candidates, Workers& workers);

  float voices_of_set(Row row) const { return static_cast<float>(set_voices_[static_cast<Row>(rows[row].set)]); }

  const std::span<const Candidate> rows;
  const Groups by_set;
  std::vector<Overlap> overlaps;
  Floats weight_to_greatest, cosine_to_best, opening_to_best, breadth_to_best;

 private:
  Floats to_best(auto value_of) const;
  float of_usage(std::span<const float> column, Row row, float otherwise = NAN) const;

  std::span<const std::int64_t> set_voices_;
};

}  // namespace boun_ti::ranking
