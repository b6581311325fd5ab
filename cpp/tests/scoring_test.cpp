#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "scoring/full_pass/envelope.hpp"
#include "scoring/full_pass/lanes.hpp"
#include "scoring/pruning/pruned_search.hpp"
#include "scoring/search.hpp"
#include "scoring/vectors/encoding.hpp"
#include "tests/check.hpp"

namespace {

using namespace boun_ti;
using namespace boun_ti::scoring;

constexpr std::uint32_t kTerms = 80'000, kNarrowTerms = 500;

std::vector<Width> widths() {
  std::vector<Width> all{Width::scalar, Width::avx2, Width::avx512};
  std::erase_if(all, [](Width width) { return width > widest_width(); });
  return all;
}

// Terms follow Zipf's law, and a few counts do not fit a byte.
std::map<std::uint32_t, std::uint32_t> random_terms(std::mt19937& random, std::size_t draws) {
  std::map<std::uint32_t, std::uint32_t> counts;
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const auto term = static_cast<std::uint32_t>(std::pow(kTerms, random() / 4294967296.0)) - 1;
    counts[term] += random() % 50 == 0 ? random() % 300 + 1 : 1;
  }
  return counts;
}

struct Corpus {
  Corpus(std::size_t size, std::size_t longest) : idf(kTerms), term_bands(kCommonTerms), posting_offsets(kTerms + 1) {
    std::mt19937 random(static_cast<unsigned>(size));
    scoring::OwnedCsrRows<std::uint32_t, std::uint32_t> counts;
    std::map<std::uint32_t, std::uint32_t> terms;
    for (std::size_t article = 0; article < size; ++article) {
      // Every fourth article ties with the one before.
      if (article % 4 != 3) terms = random_terms(random, random() % longest);
      for (const auto& [term, count] : terms) counts.add(term, count);
      counts.end_row();
    }
    for (std::uint32_t term = 0; term < kTerms; ++term) idf[term] = std::log(1.0f + static_cast<float>(term));
    for (std::uint32_t term = 0; term < kCommonTerms; ++term) term_bands[term] = std::bit_width(term >> 1) % kBands;
    encoded = encode_counts(counts.view(), idf);
    run = invert(articles(), 0, size);
    for (std::size_t at = 0; at < run.terms.size(); ++at) posting_offsets[run.terms[at] + 1] = run.lengths[at];
    std::partial_sum(posting_offsets.begin(), posting_offsets.end(), posting_offsets.begin());
    narrow = narrowed({run.postings, std::span(posting_offsets).first(kNarrowTerms + 1)}, impact_bits(size));
    tiles = band_norms(articles(), {term_bands}, 0, size);
  }

  Articles articles() const { return {idf, encoded.common.view(), encoded.rare.view(), {}, encoded.norms}; }
  Bounds bounds() const {
    const auto wide_offsets = std::span(posting_offsets).subspan(kNarrowTerms);
    return {{wide_offsets, run.postings, narrow.offsets, narrow.values}, {}, {term_bands}, tiles};
  }

  std::vector<float> idf;
  std::vector<std::uint8_t> term_bands, tiles;
  std::vector<std::int64_t> posting_offsets;
  EncodedCounts encoded;
  PostingRun run;
  boun_ti::OwnedRows<std::uint16_t> narrow;
};

struct RandomQueries {
  RandomQueries(std::size_t count, std::size_t longest) {
    std::mt19937 random(static_cast<unsigned>(count));
    for (std::size_t query = 0; query < count; ++query) {
      double squares = 0;
      for (const auto& [term, uses] : random_terms(random, random() % longest + 1)) {
        weights.add(term, static_cast<float>(uses) * std::log(2.0f + static_cast<float>(term)));
        squares += weights.counts.back() * weights.counts.back();
      }
      weights.end_row();
      norms.push_back(std::sqrt(squares));
    }
  }

  Queries view() const { return {weights.view(), norms}; }

  scoring::OwnedCsrRows<std::uint32_t, float> weights;
  std::vector<double> norms;
};

std::vector<Hit> by_scoring_every_article(const Articles& articles, const Query& query, std::size_t k) {
  std::vector<Hit> hits;
  for (std::uint32_t article = 0; article < articles.size(); ++article) {
    if (const float score = query.cosine(articles, article); score > 0) hits.push_back({article, score});
  }
  std::sort(hits.begin(), hits.end(), outranks);
  hits.resize(std::min(k, hits.size()));
  return hits;
}

void every_route_width_and_thread_count_is_exact(const Corpus& corpus, const RandomQueries& queries, std::size_t k) {
  std::vector<std::vector<Hit>> expected;
  Query query;
  for (std::size_t at = 0; at < queries.norms.size(); ++at) {
    query.load(queries.view(), at, corpus.idf);
    expected.push_back(by_scoring_every_article(corpus.articles(), query, k));
  }
  std::size_t threads = 0;
  for (const Width width : widths()) {
    for (const Route route : {Route::pruned, Route::full_pass}) {
      Workers workers(5 - threads++ % 5);
      CHECK(top(corpus.articles(), corpus.bounds(), queries.view(), {k, route, width}, workers).hits == expected);
    }
  }
}

// The floor is the k-th score itself, so a bound that is too low by any amount loses an article.
void pruning_is_exact_whatever_the_plan(const Corpus& corpus, const RandomQueries& queries) {
  constexpr std::size_t k = 40;
  const Articles articles = corpus.articles();
  const Bounds bounds = corpus.bounds();
  const std::size_t middle = articles.size() / 3 / kTileArticles * kTileArticles;
  Query query;
  for (std::size_t at = 0; at < queries.norms.size(); ++at) {
    query.load(queries.view(), at, corpus.idf);
    const std::vector<Hit> expected = by_scoring_every_article(articles, query, k);
    for (const Width width : widths()) {
      PrunedSearch search(articles, bounds, width);
      for (const int levels_read : {0, 10, 14, 18, 24, kLevels}) {
        TopK top_k;
        top_k.restart(k, expected.size() == k ? expected.back().score : TopK::kLowestScore);
        search.run(query, levels_read, middle, articles.size(), top_k);
        search.run(query, levels_read, 0, middle, top_k);
        CHECK(top_k.best_first() == expected);
      }
    }
  }
}

std::vector<std::size_t> survivors_of(const Articles& articles, std::span<const Query> queries,
                                      std::span<const float> floors, Width width) {
  const auto envelope = std::make_unique<Envelope>();
  envelope->fill(queries, floors);
  std::vector<std::size_t> survivors;
  EnvelopeScreen(articles, *envelope, width).for_each_survivor(0, articles.size(), [&](std::size_t article) {
    survivors.push_back(article);
  });
  return survivors;
}

void the_envelope_keeps_every_leader_and_few_others(const Corpus& corpus, const RandomQueries& random) {
  std::vector<Query> queries(random.norms.size());
  std::vector<float> floors;
  std::vector<Hit> top_k;
  for (std::size_t at = 0; at < queries.size(); ++at) {
    queries[at].load(random.view(), at, corpus.idf);
    for (const Hit hit : by_scoring_every_article(corpus.articles(), queries[at], 20)) top_k.push_back(hit);
    floors.push_back(top_k.back().score);
  }
  const std::vector<std::size_t> survivors = survivors_of(corpus.articles(), queries, floors, Width::scalar);
  for (const Hit hit : top_k) CHECK(std::binary_search(survivors.begin(), survivors.end(), hit.article));
  CHECK(survivors.size() < corpus.articles().size() / 4);
  for (const Width width : widths()) CHECK(survivors_of(corpus.articles(), queries, floors, width) == survivors);
}

// Every weight and count is the largest there is, so the running sums wrap around several times in one row.
void the_envelope_bounds_the_heaviest_rows() {
  const std::vector<float> idf(kTerms, 1);
  scoring::OwnedCsrRows<std::uint32_t, std::uint32_t> counts;
  scoring::OwnedCsrRows<std::uint32_t, float> weights;
  for (const std::uint32_t length : {2'047, 2'100, 9'001, 9'000}) {
    for (std::uint32_t term = 0; term < length; ++term) counts.add(term, kLargestCount);
    counts.end_row();
  }
  for (const std::uint32_t term : counts.view()[2].terms) weights.add(term, 1);
  weights.end_row();
  const EncodedCounts encoded = encode_counts(counts.view(), idf);
  const Articles articles{idf, encoded.common.view(), encoded.rare.view(), {}, encoded.norms};
  std::vector<Query> queries(1);
  queries[0].load({weights.view(), std::vector{100.0}}, 0, idf);
  for (const Width width : widths()) {
    const std::vector floors{queries[0].cosine(articles, 1)};
    CHECK(survivors_of(articles, queries, floors, width) == (std::vector<std::size_t>{1, 2, 3}));
  }
}

void each_width_sums_every_lane_as_plain_arithmetic_does() {
  std::mt19937 random(1);
  const auto table = std::make_unique<LaneTable>();
  for (std::uint8_t& weight : table->weights) weight = random() % 4 == 0 ? 255 : random() % 256;
  table->common_units.fill(1);
  table->rare_units.fill(2);
  for (std::size_t round = 0; round < 200; ++round) {
    scoring::OwnedCsrRows<std::uint32_t, std::uint8_t> rows;
    LaneValues head_start, sums;
    for (float& start : head_start) start = static_cast<float>(random() % 1000);
    sums = head_start;
    for (const unsigned unit : {1, 2}) {
      for (std::size_t left = random() % 30 * kEntriesAStep; left > 0; --left) {
        rows.add(LaneTable::place_of(random() % kTerms), round % 2 ? kLargestCount : random() % kLargestCount);
        const std::uint8_t* line = table->weights + rows.terms.back();
        for (std::size_t lane = 0; lane < kLanes; ++lane)
          sums[lane] += static_cast<float>(line[lane] * rows.counts.back() * unit);
      }
      rows.end_row();
    }
    // Each floor is its lane's sum, or just above.
    const std::uint64_t expected = std::uint64_t{random()} << 32 | random();
    for (std::size_t lane = 0; lane < kLanes; ++lane) sums[lane] += expected >> lane & 1 ? 0.0f : 1.0f;
    for (const Width width : widths()) {
      CHECK(lane_screen(width)(*table, rows.view()[0], rows.view()[1], head_start, sums, 1) == expected);
    }
  }
}

// Under the sanitizers, this shows that no stored value can lead a read or a write astray.
void damage_is_refused_or_harmless() {
  const Corpus sound(300, 40);
  const RandomQueries queries(3, 3000);
  std::mt19937 random(2);
  Workers workers(2);
  int refusals = 0;
  for (std::size_t round = 0; round < 39; ++round) {
    Corpus corpus = sound;
    std::size_t array = 0;
    const auto spoil = [&](auto&... arrays) {
      const auto scribble = [&](std::span<std::byte> bytes) {
        for (std::size_t left = bytes.size() >> (2 + round / 13 * 3); left > 0; --left) {
          bytes[random() % bytes.size()] = static_cast<std::byte>(random());
        }
      };
      ((array++ == round % sizeof...(arrays) ? scribble(std::as_writable_bytes(std::span(arrays))) : void()), ...);
    };
    auto& [common, rare, norms] = corpus.encoded;
    spoil(common.offsets, common.terms, common.counts, rare.offsets, rare.terms, norms, corpus.idf, corpus.term_bands,
          corpus.tiles, corpus.posting_offsets, corpus.run.postings, corpus.narrow.offsets, corpus.narrow.values);
    for (const Route route : {Route::pruned, Route::full_pass}) {
      try {
        for (const auto& hits : top(corpus.articles(), corpus.bounds(), queries.view(), {5, route}, workers).hits) {
          for (const Hit hit : hits) CHECK(hit.article < 300);
        }
      } catch (const Damaged&) {
        ++refusals;
      }
    }
  }
  CHECK(refusals > 0);
}

}  // namespace

int main() {
  const Corpus small(2'001, 80), two_blocks(PrunedSearch::kBlockArticles + 700, 5);
  every_route_width_and_thread_count_is_exact(small, RandomQueries(66, 400), 10);
  every_route_width_and_thread_count_is_exact(two_blocks, RandomQueries(1, 3000), 100);
  pruning_is_exact_whatever_the_plan(small, RandomQueries(6, 2000));
  the_envelope_keeps_every_leader_and_few_others(small, RandomQueries(5, 2000));
  the_envelope_bounds_the_heaviest_rows();
  each_width_sums_every_lane_as_plain_arithmetic_does();
  damage_is_refused_or_harmless();
}
