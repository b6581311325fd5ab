// Whether an article is what a name means, as far as can be told without reading it.
#pragma once

#include "linking/candidates.hpp"
#include "linking/signals/names.hpp"

namespace boun_ti::linking {

// A row for each of some articles. Years are counted from the posts' own, which is NaN if they have none.
class ArticleSignals : public Signals {
 public:
  // There is one year for all the rows, or one for each.
  ArticleSignals(const Wiki& wiki, std::span<const std::int64_t> articles, Floats years);

  std::vector<ArticleFacts> facts;

 private:
  Floats years_;
};

// A row for each candidate, as `articles` has. A lag is the distance from the best among its name's candidates.
class SenseSignals : public Signals {
 public:
  SenseSignals(const NameSignals& names, const Candidates& candidates, const ArticleSignals& articles);

 private:
  void add_kinds();
  void add_links();
  void add_likelihoods();
  Floats commonness(auto anchors_of) const;
  double per_use(Row row, float links) const;
  std::vector<double> longer_voices() const;

  const NameSignals& names_;
  Candidates candidates_;
  std::span<const ArticleFacts> facts_;
  Groups by_name_;
  std::vector<double> longer_voices_;  // that use another, longer name of the article
};

}  // namespace boun_ti::linking
