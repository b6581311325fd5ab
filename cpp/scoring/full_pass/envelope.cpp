#include "scoring/full_pass/envelope.hpp"

#include <cstring>
#include <limits>

#include "scoring/vectors/bounds.hpp"

namespace boun_ti::scoring {
namespace {

constexpr std::int16_t kHeaviest = std::numeric_limits<std::int16_t>::max();
constexpr std::size_t kEntriesAhead = 2048;

// Running sums wrap around, so a longer row is added up in pieces.
constexpr std::size_t kLongestPiece = 2048;
static_assert(kLongestPiece * kLargestCount * kHeaviest <= std::numeric_limits<std::uint32_t>::max());

std::uint16_t slot_of(std::uint32_t term) { return static_cast<std::uint16_t>(term); }

template <class TermsOf>
void fill_weights(Envelope::Weights& weights, std::span<const Query> queries, std::span<const float> floors,
                  TermsOf terms_of) {
  double heaviest = 0;
  for (std::size_t query = 0; query < queries.size(); ++query) {
    float largest = 0;
    for (const QueryTerm& entry : (queries[query].*terms_of)()) largest = std::max(largest, entry.per_count);
    heaviest = std::max(heaviest, double{largest} / floors[query]);
  }
  weights.unit = heaviest / (kHeaviest - 1);
  weights.slots.fill(0);
  for (std::size_t query = 0; query < queries.size(); ++query) {
    const double scale = 1 / (floors[query] * weights.unit);
    for (const QueryTerm& entry : (queries[query].*terms_of)()) {
      std::int16_t& slot = weights.slots[slot_of(entry.term)];
      // A damaged norm can make a floor infinite, and this product no number.
      slot = std::max(slot, static_cast<std::int16_t>(std::min<double>(kHeaviest, entry.per_count * scale + 1)));
    }
  }
}

#if BOUN_TI_X86
// Inserting weights one by one is quicker than a gather, so wider registers would gain nothing. Two narrow terms
// share a load.
template <class Term>
__m128i eight_weights(const Term* terms, const std::int16_t* slots) {
  constexpr std::size_t kTermsAWord = 4 / sizeof(Term);
  const auto weight = [&](std::size_t at) {
    std::uint32_t word;
    std::memcpy(&word, terms + at - at % kTermsAWord, sizeof word);
    return slots[slot_of(word >> at % kTermsAWord * 16)];
  };
  return _mm_setr_epi16(weight(0), weight(1), weight(2), weight(3), weight(4), weight(5), weight(6), weight(7));
}
#endif

// The rows of a block are read as one, so no branch waits for a row's end. Entries are multiplied in pairs, and pair i
// is added to sums[i] to make sums[i + 4]. So sums[i] to sums[i + 3] together hold all the pairs before i.
template <class Term>
void add_up(Row<Term, std::uint8_t> entries, const std::int16_t* slots, [[maybe_unused]] Width width,
            std::uint32_t* sums) {
  constexpr std::size_t kLine = 64 / sizeof(Term);
  const Term* const terms = entries.terms.data();
  const std::uint8_t* const counts = entries.counts.data();
  const auto pair = [&](std::size_t at) {
    return slots[slot_of(terms[at])] * counts[at] + slots[slot_of(terms[at + 1])] * counts[at + 1];
  };
  std::fill_n(sums, 4, 0);
  std::size_t at = 0;
  const auto add_lines = [&](auto add_eight) {
    for (; at + kLine <= entries.size(); at += kLine) {
      prefetch(terms + at, kEntriesAhead * sizeof(Term));
      prefetch(counts + at, kEntriesAhead);
      for (std::size_t step = 0; step < kLine; step += 8) add_eight(at + step, sums + at / 2 + step / 2 + 4);
    }
  };
#if BOUN_TI_X86
  if (width != Width::scalar) {
    add_lines([&, running = _mm_setzero_si128()](std::size_t first, std::uint32_t* out) mutable {
      const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(counts + first));
      const __m128i wide = _mm_unpacklo_epi8(bytes, _mm_setzero_si128());
      running = _mm_add_epi32(running, _mm_madd_epi16(eight_weights(terms + first, slots), wide));
      _mm_storeu_si128(reinterpret_cast<__m128i*>(out), running);
    });
  }
#endif
  add_lines([&, running = std::array<std::uint32_t, 4>{}](std::size_t first, std::uint32_t* out) mutable {
    for (std::size_t way = 0; way < 4; ++way) out[way] = running[way] += pair(first + 2 * way);
  });
  for (; at + 2 <= entries.size(); at += 2) sums[at / 2 + 4] = sums[at / 2] + pair(at);
}

}  // namespace

void Envelope::fill(std::span<const Query> queries, std::span<const float> floors) {
  fill_weights(common_, queries, floors, &Query::common_terms);
  fill_weights(rare_, queries, floors, &Query::rare_terms);
}

std::uint64_t EnvelopeScreen::survivors(std::size_t first, std::size_t count) {
  std::array<double, kBlockArticles> block{};
  const auto bounds = std::span(block).first(count);
  add_rows(articles_.common, envelope_.common(), first, bounds);
  add_rows(articles_.rare, envelope_.rare(), first, bounds);
  std::uint64_t found = 0;
  for (std::size_t at = 0; at < bounds.size(); ++at) {
    if (articles_.has_synonyms()) bounds[at] += synonyms_bound(first + at);
    found |= std::uint64_t{bounds[at] * kSlack > articles_.norm(first + at)} << at;
  }
  return found;
}

template <class Term>
void EnvelopeScreen::add_rows(const CsrRows<Term, std::uint8_t>& rows, const Envelope::Weights& weights,
                              std::size_t first, std::span<double> bounds) {
  const auto entries = rows.run(first, bounds.size());
  const auto offsets = rows.offsets.subspan(first, bounds.size() + 1);
  prefetch_lines(&offsets.back(), kBlockArticles * sizeof offsets[0] / 64 + 1);
  running_sums_.resize(std::max(running_sums_.size(), entries.size() / 2 + 4));
  add_up(entries, weights.slots.data(), width_, running_sums_.data());

  std::size_t at = 0;
  std::uint32_t before = 0;
  for (std::size_t row = 0; row < bounds.size(); ++row) {
    const std::uint64_t end = static_cast<std::uint64_t>(offsets[row + 1]) - static_cast<std::uint64_t>(offsets[0]);
    if (end < at || end > entries.size()) throw_bad_offset();
    do {
      at = std::min<std::size_t>(at + kLongestPiece, end);
      const std::uint32_t *sums = &running_sums_[at / 2], after = sums[0] + sums[1] + sums[2] + sums[3];
      bounds[row] += (after - before) * weights.unit;
      before = after;
    } while (at < end);
  }
}

double EnvelopeScreen::synonyms_bound(std::size_t article) const {
  const auto synonyms = articles_.synonyms[article];
  double bound = 0;
  for (std::size_t at = 0; at < synonyms.size(); ++at) {
    const Envelope::Weights& weights = synonyms.terms[at] < kCommonTerms ? envelope_.common() : envelope_.rare();
    bound += weights.slots[slot_of(synonyms.terms[at])] * weights.unit * synonyms.counts[at];
  }
  return bound;
}

}  // namespace boun_ti::scoring
