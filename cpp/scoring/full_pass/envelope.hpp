// Rules an article out for many queries at once, with one look-up for each of its terms.
#pragma once

#include <array>
#include <bit>

#include "scoring/query.hpp"

namespace boun_ti::scoring {

// For each term, the largest of weight / floor over the queries. An article whose cosine with that vector is below 1
// reaches no query's floor. A floor is many times an ordinary article's score, so few articles are left.
class Envelope {
 public:
  // Rounded up to whole units. Rare terms share slots by their ids' low bits.
  struct Weights {
    std::array<std::int16_t, kCommonTerms> slots;
    double unit;
  };

  void fill(std::span<const Query> queries, std::span<const float> floors);

  const Weights& common() const { return common_; }
  const Weights& rare() const { return rare_; }

 private:
  Weights common_, rare_;
};

// One thread's working memory.
class EnvelopeScreen {
 public:
  // So few that the survivors' rows are still in cache when they are read again.
  static constexpr std::size_t kBlockArticles = 64;

  EnvelopeScreen(const Articles& articles, const Envelope& envelope, Width width)
      : articles_(articles), envelope_(envelope), width_(width) {}

  // Calls `visit(article)` for each in [first, last) that may reach a floor.
  template <class Visit>
  void for_each_survivor(std::size_t first, std::size_t last, Visit&& visit) {
    for (std::size_t block = first; block < last; block += kBlockArticles) {
      std::uint64_t left = survivors(block, std::min(kBlockArticles, last - block));
      for (; left != 0; left &= left - 1) visit(block + std::countr_zero(left));
    }
  }

 private:
  std::uint64_t survivors(std::size_t first, std::size_t count);
  template <class Term>
  void add_rows(const CsrRows<Term, std::uint8_t>& rows, const Envelope::Weights& weights, std::size_t first,
                std::span<double> bounds);
  double synonyms_bound(std::size_t article) const;

  const Articles& articles_;
  const Envelope& envelope_;
  Width width_;
  std::vector<std::uint32_t> running_sums_;
};

}  // namespace boun_ti::scoring
