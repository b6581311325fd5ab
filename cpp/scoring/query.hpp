// A set of posts as a vector, and its exact cosine with an article.
#pragma once

#include <bitset>

#include "scoring/vectors/articles.hpp"

namespace boun_ti::scoring {

struct Queries {
  CsrRows<std::uint32_t, float> weights;
  std::span<const double> norms;

  std::size_t size() const { return weights.size(); }
};

struct QueryTerm {
  std::uint32_t term;
  float weight;     // in the query's unit vector
  float per_count;  // weight x idf: what each use of the term in an article adds to the dot product
};

// Every score that leaves the engine comes from `cosine`. Bounds and vector instructions only choose which articles
// it sees, so neither can change a result by a bit.
class Query {
 public:
  // Becomes one of the queries, in time that grows with its terms and not with the tables.
  // Throws std::invalid_argument if it is malformed, and must not be used after that.
  void load(const Queries& queries, std::size_t query, std::span<const float> idf);

  // The terms that can add to a score, each once.
  std::span<const QueryTerm> terms() const { return terms_; }
  std::span<const QueryTerm> common_terms() const { return terms().first(common_count_); }
  std::span<const QueryTerm> rare_terms() const { return terms().subspan(common_count_); }

  float cosine(const Articles& articles, std::size_t article) const;

 private:
  struct RareSlot {
    std::uint32_t term = 0;  // no rare term has this id
    float weight = 0;
  };

  void gather_terms(Row<std::uint32_t, float> row);
  std::size_t slot_of(std::uint32_t rare_term) const;
  float& weight_of(std::uint32_t term);
  float rare_weight(std::uint32_t term) const;

  std::vector<QueryTerm> terms_;  // the common ones first
  std::size_t common_count_ = 0;
  std::vector<float> common_weights_;
  std::vector<RareSlot> rare_weights_;  // a hash table, never half full
  std::bitset<1 << 16> rare_endings_;   // spares most rare terms the look-up
};

}  // namespace boun_ti::scoring
