#include "scoring/full_pass/full_pass.hpp"

#include <cmath>
#include <cstring>

#include "scoring/vectors/bounds.hpp"

namespace boun_ti::scoring {
namespace {

constexpr std::size_t kArticlesATask = 1 << 12;
constexpr std::size_t kSampledBlocks = 32;

// Returns the lane's unit.
float fill_lane(LaneTable& table, std::size_t lane, std::span<const QueryTerm> terms) {
  float heaviest = 0;
  for (const QueryTerm& entry : terms) heaviest = std::max(heaviest, entry.per_count);
  for (const QueryTerm& entry : terms) {
    std::uint8_t& weight = table.weights[LaneTable::place_of(entry.term) + lane];
    weight = std::max(weight, static_cast<std::uint8_t>(std::ceil(double{entry.per_count} / heaviest * 255)));
  }
  return heaviest / 255;
}

// A loop of its own vectorises, which takes a third of the instructions out of the screen's.
template <auto place_of, class Term>
PlacedRow placed(Row<Term, std::uint8_t> row, std::vector<std::uint32_t>& places) {
  if (places.size() < row.size()) places.resize(row.size());
  std::transform(row.terms.begin(), row.terms.end(), places.begin(), [](Term term) { return place_of(term); });
  return {std::span(places).first(row.size()), row.counts};
}

}  // namespace

FullPass::FullPass(const Articles& articles, Width width)
    : articles_(articles),
      width_(width),
      screen_(lane_screen(width)),
      memory_(allocate_huge_pages(sizeof(LaneTable) + sizeof(Envelope))),
      table_(*new (memory_.get()) LaneTable),
      envelope_(*new (memory_.get() + sizeof(LaneTable)) Envelope) {}

double FullPass::least_cost(const Articles& articles, Width width) {
  constexpr double kSetUp = 2e6, kArticle = 5;
  const double entry = width == Width::scalar ? 0.4 : 0.25;
  return kSetUp + kArticle * static_cast<double>(articles.size()) + entry * static_cast<double>(articles.entries());
}

void FullPass::load(const Queries& queries, std::span<const std::size_t> chosen, std::span<TopK> top_k,
                    Workers& workers) {
  queries_.resize(chosen.size());
  top_k_.resize(chosen.size());
  workers.for_each(chosen.size(), [&](std::size_t lane, std::size_t) {
    queries_[lane].load(queries, chosen[lane], articles_.idf);
    top_k_[lane] = &top_k[chosen[lane]];
  });
  workers.for_each(
      2, [&](std::size_t task, std::size_t) { task == 0 ? fill_table() : envelope_.fill(queries_, floors()); });
}

double FullPass::cost() const {
  const double entry = width_ == Width::avx512 ? 0.9 : width_ == Width::avx2 ? 1.4 : 3;
  const std::size_t stride = std::max(articles_.size() / kSampledBlocks, EnvelopeScreen::kBlockArticles);
  EnvelopeScreen envelope(articles_, envelope_, width_);
  double sampled = 0, entries = 0;
  for (std::size_t block = 0; block < articles_.size(); block += stride) {
    const std::size_t last = std::min(block + EnvelopeScreen::kBlockArticles, articles_.size());
    sampled += static_cast<double>(last - block);
    envelope.for_each_survivor(block, last, [&](std::size_t article) {
      entries += static_cast<double>(articles_.common[article].size() + articles_.rare[article].size());
    });
  }
  return least_cost(articles_, width_) + entry * entries / sampled * static_cast<double>(articles_.size());
}

void FullPass::run(Workers& workers) const {
  workers.for_each((articles_.size() + kArticlesATask - 1) / kArticlesATask, [&](std::size_t task, std::size_t) {
    scan(task * kArticlesATask, std::min((task + 1) * kArticlesATask, articles_.size()));
  });
}

void FullPass::fill_table() {
  std::memset(&table_, 0, sizeof table_);
  for (std::size_t lane = 0; lane < queries_.size(); ++lane) {
    table_.common_units[lane] = fill_lane(table_, lane, queries_[lane].common_terms());
    table_.rare_units[lane] = fill_lane(table_, lane, queries_[lane].rare_terms());
  }
}

void FullPass::scan(std::size_t first, std::size_t last) const {
  const std::uint64_t filled_lanes = ~std::uint64_t{0} >> (kLanes - queries_.size());
  alignas(64) LaneValues floors = this->floors(), head_start{};
  std::vector<std::uint32_t> common_places, rare_places;
  EnvelopeScreen(articles_, envelope_, width_).for_each_survivor(first, last, [&](std::size_t article) {
    const PlacedRow common = placed<LaneTable::place_of_common>(articles_.common[article], common_places);
    const PlacedRow rare = placed<LaneTable::place_of_rare>(articles_.rare[article], rare_places);
    if (articles_.has_synonyms()) head_start = synonym_bounds(article);
    std::uint64_t reached = filled_lanes;
    if (common.size() + rare.size() <= kLongestLaneRow)
      reached &= screen_(table_, common, rare, head_start, floors, articles_.norm(article));
    for (; reached != 0; reached &= reached - 1) {
      const int lane = std::countr_zero(reached);
      top_k_[lane]->offer({static_cast<std::uint32_t>(article), queries_[lane].cosine(articles_, article)});
      floors[lane] = top_k_[lane]->floor() / kSlack;
    }
  });
}

LaneValues FullPass::floors() const {
  LaneValues floors{};
  for (std::size_t lane = 0; lane < top_k_.size(); ++lane) floors[lane] = top_k_[lane]->floor() / kSlack;
  return floors;
}

LaneValues FullPass::synonym_bounds(std::size_t article) const {
  const auto synonyms = articles_.synonyms[article];
  LaneValues bounds{};
  for (std::size_t at = 0; at < synonyms.size(); ++at) {
    const std::uint8_t* weights = table_.weights + LaneTable::place_of(synonyms.terms[at]);
    const LaneValues& units = synonyms.terms[at] < kCommonTerms ? table_.common_units : table_.rare_units;
    const float count = synonyms.counts[at];
    for (std::size_t lane = 0; lane < kLanes; ++lane) bounds[lane] += weights[lane] * units[lane] * count;
  }
  return bounds;
}

}  // namespace boun_ti::scoring
