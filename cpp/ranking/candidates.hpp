// The articles that may be subjects of each set of posts: those that it links, and those that its words come nearest.
#pragma once

#include <array>
#include <string_view>

#include "linking/pool.hpp"

namespace boun_ti::ranking {

using Row = std::size_t;

// What a ranking may ask about the usage behind a link.
constexpr std::array<std::string_view, 14> kKeptSignals{
    "everyday_rate", "wiki_rate",     "chattiness", "capitals",  "wiki_capitals", "wiki_endings", "words",
    "keyness",       "is_main_sense", "context",    "coherence", "within_names",  "as_piece",     "is_handle"};

// A column for each fact of the usages that links point to.
struct Usages {
  std::span<const std::int64_t> targets;  // from the number of articles on, these are names that have none
  std::span<const float> confidences;
  std::span<const std::uint8_t> forms;
  std::span<const float> signals;  // the columns of kKeptSignals, end to end
};

struct Sets {
  std::span<const std::int64_t> voices;
  std::span<const float> years;
  WeightedRows<float> usages;  // with the voices of each
};

struct Candidate {
  std::int64_t set, article;
  std::int64_t usage;  // that which adds most to the weight, or -1
  float voices;
  float weight;        // the sum over those voices of the confidence squared, less for tags
  float plain_weight;  // the part of that from plain words
  float cosine;        // with the set's terms, for the nearest; otherwise NaN
};

struct Nearest {
  Rows<std::int64_t> articles;
  std::span<const float> cosines;
};

// Returns each set's heaviest linked articles, by weight, and then the others that are `nearest`.
std::vector<Candidate> find_candidates(const linking::Wiki& wiki, const Usages& usages, const Sets& sets,
                                       const Nearest& nearest, Workers& workers);

}  // namespace boun_ti::ranking
