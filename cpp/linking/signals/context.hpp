// Whether an article fits what the posts say.
#pragma once

#include "linking/candidates.hpp"
#include "linking/signals/signals.hpp"
#include "sparse/vectors.hpp"

namespace boun_ti::linking {

// Unit vectors of the openings and of the titles of some distinct articles, and each row's place among them.
struct ArticleVectors {
  WeightedRows<float> profiles, titles;
  std::span<const std::int64_t> places;

  std::size_t place(Row row) const { return static_cast<std::size_t>(places[row]); }
  SparseVector profile(Row row) const { return profiles[place(row)]; }
  SparseVector title(Row row) const { return titles[place(row)]; }
};

// A row for each candidate. A name's context is the other words of the posts that use it.
class ContextSignals : public Signals {
 public:
  // Where terms are pairs, `name_terms` has those of each name that has candidates. Otherwise its words tell them.
  ContextSignals(const Pool& of, const Candidates& rows, const ArticleVectors& vectors,
                 const std::optional<Rows<std::uint32_t>>& name_terms, Workers& workers);

  // How far ahead of its best rival each value is, from -1 to 1. A name of few voices tells less.
  Floats lead(const Floats& values) const;

  // Returns one vector's product with each of the distinct articles.
  Floats with_articles(const Accumulator& vector, Workers& workers) const;

  float voices(Row row) const { return pool.voices_of(candidates.name(row)); }

  const Pool& pool;
  const Candidates candidates;
  const ArticleVectors articles;
  const Groups by_name;
  Floats context_lead, pool_lead;

 private:
  void compare(Range rows, std::span<const std::uint32_t> own_terms, Accumulator& context);

  Floats context_, title_in_context_, name_in_article_, name_in_title_, pool_cosine_;
};

// A row for each candidate, given a first estimate of the chance of each.
class CoherenceSignals : public Signals {
 public:
  CoherenceSignals(const ContextSignals& context, std::span<const float> chances, Workers& workers);

 private:
  Floats chances_, coherence_, coherence_lead_, other_voices_, support_, support_lead_;
};

// A row for each pair of a usage and a candidate of its name. "Mike" tells that "Brown" is not Gordon.
class NeighbourSignals : public Signals {
 public:
  NeighbourSignals(const ContextSignals& context, std::span<const std::int64_t> usages,
                   std::span<const std::int64_t> candidates, Workers& workers);

 private:
  Floats in_article_;
};

}  // namespace boun_ti::linking
