// Runs the linking kernels on random input, with one thread and with several, for the sanitizers to watch.
#include <random>

#include "linking/choosing.hpp"
#include "linking/forest.hpp"
#include "tests/check.hpp"

using namespace boun_ti;
using namespace boun_ti::linking;

namespace {

constexpr std::uint32_t kWords = 40, kPosts = 20'000;

std::mt19937_64 draw(1);

template <class Value>
std::vector<Value> drawn(std::size_t count, std::uint64_t limit) {
  std::vector<Value> values(count);
  for (Value& value : values) value = static_cast<Value>(draw() % limit);
  return values;
}

std::vector<std::int64_t> offsets(std::size_t rows, std::size_t least, std::size_t most) {
  std::vector<std::int64_t> bounds{0};
  while (bounds.size() <= rows)
    bounds.push_back(bounds.back() + static_cast<std::int64_t>(least + draw() % (most - least + 1)));
  return bounds;
}

std::size_t total(const std::vector<std::int64_t>& bounds) { return static_cast<std::size_t>(bounds.back()); }

void mentions_do_not_depend_on_threads() {
  const auto posts = offsets(kPosts, 0, 9), spelt = offsets(kWords, 1, 3);
  const auto tokens = drawn<std::uint32_t>(total(posts), kWords),
             spellings = drawn<std::uint32_t>(total(spelt), kWords);
  const auto flags = drawn<std::uint8_t>(tokens.size(), 256), traits = drawn<std::uint8_t>(kWords, 3);
  const auto hashes = drawn<std::uint64_t>(kWords, ~0ull);
  const auto terms = drawn<std::uint32_t>(spellings.size(), kWords);
  std::vector<float> bonds;
  for (const std::uint32_t term : terms) bonds.push_back(-static_cast<float>(term));
  std::vector<std::int64_t> voices(kPosts);
  for (std::size_t post = 0; post < kPosts; ++post) voices[post] = static_cast<std::int64_t>(post / 2);
  std::vector<std::uint64_t> keys;
  for (std::size_t word = 1; word < kWords; ++word)
    keys.push_back(index::extended(index::extended(0, hashes[word - 1]), hashes[word]));
  std::ranges::sort(keys);
  const std::vector<std::uint8_t> marks{255};

  const Reading reading{
      {{tokens, posts}, flags, {spellings, spelt}, traits}, voices, hashes, hashes, terms, bonds, true, 5};
  Workers one(1), several(4);
  const Mentions alone = find_mentions(reading, {keys, marks}, one),
                 together = find_mentions(reading, {keys, marks}, several);
  CHECK(alone.names.size() > kWords && alone.mentions.offsets == together.mentions.offsets);
  CHECK(std::ranges::equal(alone.mentions.values, together.mentions.values, {}, &Mention::usage, &Mention::usage));
  CHECK(alone.witnesses.values == together.witnesses.values && alone.terms.values == together.terms.values);

  std::vector<Meaning> meanings;
  for (const std::int64_t number : drawn<std::int64_t>(alone.usages.size(), 15)) {
    meanings.push_back({number % 5 - 1, -1, static_cast<float>(number % 3)});
  }
  const Rows<Mention> rows(alone.mentions.values, alone.mentions.offsets);
  CHECK(choose_links(rows, meanings, one).offsets == choose_links(rows, meanings, several).offsets);
}

void a_forest_scores_as_a_plain_walk_does() {
  constexpr std::size_t kTrees = 7, kRows = 5000;
  const auto signals = drawn<std::uint8_t>(kTrees * kBranches, 2), unknown = drawn<std::uint8_t>(signals.size(), 2);
  const auto thresholds = drawn<float>(signals.size(), 9), leaves = drawn<float>(kTrees * kLeaves, 99);
  const auto first = drawn<float>(kRows, 9), second = drawn<float>(kRows, 9);
  const std::vector<Column> columns{{first, {}}, {second, {}}};
  Workers workers(4);
  const auto questions = drawn<std::uint32_t>(signals.size(), signals.size());
  const Forest forest{{signals, thresholds, unknown, questions}, leaves};
  const auto scores = score_rows(forest, columns, kRows, workers);
  for (const auto width : {scoring::Width::scalar, std::min(scoring::Width::avx2, scoring::widest_width())}) {
    CHECK(scores == score_rows(forest, columns, kRows, workers, width));
  }
  for (std::size_t row = 0; row < kRows; ++row) {
    float sum = 0;
    for (std::size_t tree = 0, at = 0; tree < kTrees; ++tree, at = 0) {
      while (at < kBranches) {
        const std::size_t asked = questions[tree * kBranches + at];
        at = 2 * at + 1 + (columns[signals[asked]].values[row] > thresholds[asked]);
      }
      sum += leaves[tree * kLeaves + at - kBranches];
    }
    CHECK(scores[row] == sum);
  }
}

}  // namespace

int main() {
  mentions_do_not_depend_on_threads();
  a_forest_scores_as_a_plain_walk_does();
}
