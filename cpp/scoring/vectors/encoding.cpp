#include "scoring/vectors/encoding.hpp"

#include <algorithm>
#include <cmath>

namespace boun_ti::scoring {
namespace {

template <class Term>
void add_narrow(OwnedCsrRows<Term, std::uint8_t>& rows, std::uint32_t term, std::uint32_t count) {
  while (count > 0) {
    const std::uint32_t part = std::min(count, kLargestCount);
    rows.add(static_cast<Term>(term), static_cast<std::uint8_t>(part));
    count -= part;
  }
}

template <class Term>
void end_padded_row(OwnedCsrRows<Term, std::uint8_t>& rows) {
  while (rows.terms.size() % kEntriesAStep != 0) rows.add(0, 0);
  rows.end_row();
}

}  // namespace

EncodedCounts encode_counts(const CsrRows<std::uint32_t, std::uint32_t>& counts, std::span<const float> idf) {
  EncodedCounts encoded;
  encoded.common.terms.reserve(counts.terms.size() + kEntriesAStep * counts.size());
  encoded.common.counts.reserve(counts.terms.size() + kEntriesAStep * counts.size());
  for (std::size_t article = 0; article < counts.size(); ++article) {
    const auto row = counts[article];
    double squares = 0;
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::uint32_t term = row.terms[at], count = row.counts[at];
      if (term >= idf.size()) throw std::invalid_argument("an article has a term that the vocabulary lacks");
      const double weight = double{idf[term]} * count;
      squares += weight * weight;
      if (term < kCommonTerms) {
        add_narrow(encoded.common, term, count);
      } else {
        add_narrow(encoded.rare, term, count);
      }
    }
    end_padded_row(encoded.common);
    end_padded_row(encoded.rare);
    encoded.norms.push_back(static_cast<float>(std::sqrt(squares)));
  }
  return encoded;
}

}  // namespace boun_ti::scoring
