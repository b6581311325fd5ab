// Sums and products of sparse vectors. Each result adds up in one fixed order, whatever the number of threads.
#pragma once

#include <cmath>

#include "ragged/rows.hpp"
#include "sparse/slots.hpp"

namespace boun_ti {

struct Entry {
  std::uint32_t term;
  float weight;
};

// Adds up one vector at a time. Its terms keep the order in which they first came.
class Accumulator {
 public:
  void add(std::uint32_t term, float weight) {
    const std::uint32_t place = slots_.add(term) + 1;
    if (place == weights_.size()) weights_.resize(2 * weights_.size());
    weights_[place] += weight;
  }

  void add(SparseVector vector, float scale = 1) {
    for (std::size_t at = 0; at < vector.size(); ++at) add(vector.terms[at], vector.weights[at] * scale);
  }

  void drop(std::uint32_t term) { weights_[slots_.find(term) + 1] = 0; }
  float weight_of(std::uint32_t term) const { return weights_[slots_.find(term) + 1]; }

  float dot(SparseVector vector) const {
    float product = 0;
    for (std::size_t at = 0; at < vector.size(); ++at) product += weight_of(vector.terms[at]) * vector.weights[at];
    return product;
  }

  void clear() {
    std::fill_n(weights_.begin() + 1, slots_.size(), 0.0f);
    slots_.clear();
  }

  // Turns each sum into its square root times the term's idf, and gives the vector a length of 1.
  void weigh(std::span<const float> idf);

  // Ends a row with the entries that are not zero, and starts again.
  void flush(OwnedRows<Entry>& rows);

 private:
  Slots slots_;
  std::vector<float> weights_ = std::vector<float>(256);  // by slot, between zeros
};

// Returns the sum of each group's vectors. Without weights, each of the vectors' terms counts 1.
OwnedRows<Entry> sum_vectors(const Rows<std::uint32_t>& terms, std::span<const float> weights,
                             const Rows<std::int64_t>& groups, Workers& workers);

// Returns the product of `left[lefts[i]]` and `right[rights[i]]` for each i.
std::vector<float> dot_vectors(const WeightedRows<float>& left, const WeightedRows<float>& right,
                               std::span<const std::int64_t> lefts, std::span<const std::int64_t> rights,
                               Workers& workers);

}  // namespace boun_ti
