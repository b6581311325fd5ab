// What each usage of a pool means, given the chances that the forests gave.
#pragma once

#include "linking/candidates.hpp"
#include "linking/signals/names.hpp"

namespace boun_ti::linking {

// A word up to this rate in the wiki, about 3 in a million tokens, is rare.
constexpr float kRareRate = 4;

// Some candidates, each for the usage beside it. The usages ascend.
struct Contest {
  Candidates candidates;
  std::span<const std::int64_t> usages;
  std::span<const float> chances;
};

struct Meaning {
  std::int64_t target;  // an article, or -1 less the name that it stands for
  std::int64_t row;     // the candidate that won, or -1
  float confidence;     // that it means this article, or else that it is a name; or 0
};

// The words around a name cannot vouch for it in a post of another language: the Spanish "Hoy" is seldom the island.
bool is_sure_in_foreign_post(std::uint16_t shape, std::uint16_t kinds, float proper, float chance);

// Gives each usage its likeliest article, if that has the `least` confidence.
std::vector<Meaning> choose_articles(const NameSignals& names, const Contest& contest, float least);

// Gives the other usages the names that they stand for. The `chances` that the `judged` ones are names are pooled,
// so that a name also counts in small letters and as a hashtag.
void add_unknown_names(const Pool& pool, std::span<const std::int64_t> judged, std::span<const float> chances,
                       std::span<Meaning> meanings);

}  // namespace boun_ti::linking
