// The articles that each name of a pool may stand for.
#pragma once

#include "linking/pool.hpp"

namespace boun_ti::linking {

// An event is often named a year ahead, and hardly ever earlier unless its year is given.
constexpr float kYearsAhead = 1;

struct Candidate {
  std::int64_t name, article;
  std::uint16_t kinds, anchors;
  std::uint16_t stem_anchors;  // links whose text is any form of the name, where names inflect
};

// The same as columns, in order of name and then of article.
struct Candidates {
  std::span<const std::int64_t> names, articles;
  std::span<const std::uint16_t> kinds, anchors, stem_anchors;

  std::size_t size() const { return names.size(); }
  std::size_t name(std::size_t row) const { return static_cast<std::size_t>(names[row]); }
  bool is(std::size_t row, unsigned any_of) const { return kinds[row] & any_of; }
};

// Orders some candidates, and makes one of those that have the same name and article.
void merge_candidates(std::vector<Candidate>& candidates);

// Returns the senses that the index has for each name and for its singular or stem, and those of longer names.
std::vector<Candidate> listed_candidates(const Pool& pool, Workers& workers);

}  // namespace boun_ti::linking
