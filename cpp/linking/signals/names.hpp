// Whether a name is a name, or a subject, at all.
#pragma once

#include "linking/pool.hpp"
#include "linking/signals/signals.hpp"

namespace boun_ti::linking {

// A share of few posts is taken as if these many more had been read, and had not had the name.
constexpr float kUnseenVoices = 200;

// A row for each name of a pool.
class NameSignals : public Signals {
 public:
  explicit NameSignals(const Pool& of);

  const Pool& pool;
  Floats capitals;  // how often the posts give it a capital in mid-sentence
  Floats wiki_rate, wiki_capitals;

 private:
  // The voices of a name's usages.
  struct Uses {
    double all, plain, pieces, upper, in_names, in_runs, cuts;
    double plain_lower, plain_capitals, plain_upper;
  };

  void count_uses();
  void look_up_names();
  double letters(Row name) const;
  float frequency(Row name) const;
  double sum_over_words(Row name, auto value_of) const;
  float least_over_words(Row name, auto value_of) const;

  std::vector<Uses> uses_;
  Floats everyday_rate_, everyday_capitals_;
};

}  // namespace boun_ti::linking
