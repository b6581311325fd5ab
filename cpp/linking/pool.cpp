#include "linking/pool.hpp"

#include "sparse/slots.hpp"

namespace boun_ti::linking {
namespace {

constexpr std::size_t kNamesATask = 4096, kAhead = 8;

void check(const PoolColumns& pool) {
  const std::size_t words = pool.words.strings.size();
  of_size(pool.words.ids, words), of_size(pool.words.terms, words), of_size(pool.words.traits, words);
  if (!pool.words.background.empty()) of_size(pool.words.background, words);
  of_size(pool.names, pool.name_words.size());
  all_below(pool.name_words.values, words);
  for (const Usage& usage : pool.usages) {
    checked(pool.names, usage.name);
    if (usage.neighbour != kNoWord) checked(pool.words.ids, usage.neighbour);
    if (usage.year != kNoWord) checked(pool.words.ids, usage.year);
  }
}

}  // namespace

Pool::Pool(const PoolColumns& columns, Workers& workers)
    : PoolColumns(columns), listed(names.size()), listed_heads(names.size()), word_names(words.ids.size(), -1) {
  check(columns);
  for (std::size_t name = 0; name < names.size(); ++name) {
    if (!is_phrase(name)) word_names[checked(name_words[name], 0)] = static_cast<std::int64_t>(name);
  }
  for_runs(names.size(), kNamesATask, workers, [&](Range range) {
    for (std::size_t name = range.begin; name < range.end; ++name) {
      const Name &own = names[name], &later = names[std::min(name + kAhead, range.end - 1)];
      wiki.table.expect_place(later.key), wiki.table.expect_place(later.head_key);
      listed[name] = wiki.table.find(own.key);
      listed_heads[name] = own.head_key == own.key ? -1 : wiki.table.find(own.head_key);
    }
  });
}

std::vector<std::int64_t> Pool::find_names(std::span<const std::uint64_t> keys) const {
  Slots asked;
  for (const std::uint64_t key : keys) asked.add(key);
  std::vector<std::int64_t> by_slot(asked.size(), -1), found;
  for (std::size_t name = 0; name < names.size(); ++name) {
    const std::uint32_t slot = asked.find(names[name].key);
    if (slot != Slots::kAbsent) by_slot[slot] = static_cast<std::int64_t>(name);
  }
  for (const std::uint64_t key : keys) found.push_back(by_slot[asked.find(key)]);
  return found;
}

std::vector<std::int64_t> Pool::rare_words(float rate, std::size_t shortest) const {
  std::vector<std::int64_t> found;
  for (std::size_t word = 0; word < word_names.size(); ++word) {
    if (word_names[word] < 0 || words.strings.at(word).size() < shortest) continue;
    if (!(wiki.term(words.ids[word]).rate > rate)) found.push_back(static_cast<std::int64_t>(word));
  }
  return found;
}

}  // namespace boun_ti::linking
