#include "ranking/queries.hpp"

#include <functional>

namespace boun_ti::ranking {
namespace {

constexpr std::size_t kQueryTerms = 64, kSetsATask = 8;
constexpr double kVoicesPower = 0.75;

std::uint64_t key_of(const text::StringColumn& strings, std::size_t term) {
  checked(strings.offsets, term + 1);
  std::uint64_t hash = 0;
  text::hash_strings({strings.data, strings.offsets.subspan(term, 2)}, {&hash, 1});
  return index::extended(0, hash);
}

float weight_of(const Terms& terms, std::uint32_t term, float voices, double size) {
  if (!checked(terms.document_frequencies, term) || std::ranges::binary_search(terms.excluded, term)) return 0;
  const float idf = checked(terms.idf, term);
  if (!terms.everyday) return static_cast<float>(std::pow(double{voices}, kVoicesPower)) * idf;
  const float rate = terms.everyday->of(key_of(terms.strings, term)).rate;
  const double beyond = std::max<double>(voices - size * std::exp(rate), voices / 10);
  return static_cast<float>(std::pow(beyond, kVoicesPower) * std::min(idf, -rate));
}

void add_query(const Terms& terms, SparseVector counted, double size, OwnedRows<Entry>& queries) {
  // In a large set, a term that one voice uses cannot be among the heaviest.
  const bool is_large = std::ranges::count_if(counted.weights, [](float voices) { return voices > 1; }) >=
                        std::ptrdiff_t{4 * kQueryTerms};
  std::vector<Entry> query;
  for (std::size_t at = 0; at < counted.size(); ++at) {
    if (is_large && counted.weights[at] <= 1) continue;
    const float weight = weight_of(terms, counted.terms[at], counted.weights[at], size);
    if (weight > 0) query.push_back({counted.terms[at], weight});
  }
  std::ranges::stable_sort(query, std::greater{}, &Entry::weight);
  query.resize(std::min(query.size(), kQueryTerms));
  double squares = 0;
  for (const Entry& entry : query) squares += entry.weight * entry.weight;
  for (const auto [term, weight] : query)
    queries.values.push_back({term, static_cast<float>(weight / std::sqrt(squares))});
  queries.end_row();
}

}  // namespace

OwnedRows<Entry> make_queries(const Terms& terms, const WeightedRows<float>& voices,
                              std::span<const std::int64_t> sizes, Workers& workers) {
  of_size(sizes, voices.size());
  const Runs runs{voices.size(), kSetsATask};
  return in_parallel<Entry>(runs.size(), workers, [&](std::size_t run, OwnedRows<Entry>& queries) {
    for (std::size_t set = runs[run].begin; set < runs[run].end; ++set) {
      add_query(terms, voices[set], static_cast<double>(sizes[set]), queries);
    }
  });
}

}  // namespace boun_ti::ranking
