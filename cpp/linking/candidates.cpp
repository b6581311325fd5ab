#include "linking/candidates.hpp"

#include <cstddef>
#include <utility>

namespace boun_ti::linking {
namespace {

constexpr std::size_t kNamesATask = 2048;

// Where posts say "Andy Carroll", both "Andy" and "Carroll" may stand for him.
std::vector<Candidate> of_longer_names(const Pool& pool) {
  std::vector<Candidate> found;
  for (std::size_t name = 0; name < pool.names.size() && !pool.is_paired; ++name) {
    if (!pool.is_phrase(name)) continue;
    for (const Sense& sense : pool.wiki.senses_of(pool.listed[name])) {
      if (!(sense.kinds & (kNaming | kLead))) continue;
      for (const std::uint32_t word : {pool.name_words[name].front(), pool.name_words[name].back()}) {
        if (pool.word_names[word] >= 0) found.push_back({pool.word_names[word], sense.article, kLongerName, 0, 0});
      }
    }
  }
  merge_candidates(found);
  return found;
}

// A name's offsets lead to its senses, and those to their articles. Each would wait for memory in turn.
void expect_later(const Pool& pool, std::size_t name) {
  constexpr std::size_t kStep = 3;
  if (name + 3 * kStep >= pool.names.size()) return;
  const Wiki& wiki = pool.wiki;
  for (const auto* places : {&pool.listed[name], &pool.listed_heads[name]}) {
    scoring::prefetch(wiki.sense_offsets.data(), static_cast<std::size_t>(places[3 * kStep]) * sizeof(std::int64_t));
    scoring::prefetch(wiki.senses_of(places[2 * kStep]).data());
    for (const Sense& sense : wiki.senses_of(places[kStep])) {
      scoring::prefetch(wiki.articles.data(),
                        sense.article * sizeof(ArticleFacts) + offsetof(ArticleFacts, title_year));
    }
  }
}

void add_senses(const Pool& pool, std::size_t name, std::vector<Candidate>& found) {
  const auto number = static_cast<std::int64_t>(name);
  const auto exact = pool.wiki.senses_of(pool.listed[name]);
  for (const Sense& sense : exact) {
    if (sense.kinds || sense.anchors) found.push_back({number, sense.article, sense.kinds, sense.anchors, 0});
  }
  for (const Sense& sense : pool.wiki.senses_of(pool.listed_heads[name])) {
    if (!(sense.kinds & (kNaming | kLastWord)) && !sense.anchors) continue;
    Candidate& added = found.emplace_back(Candidate{number, sense.article, sense.kinds, 0, 0});
    (pool.are_heads_stems ? added.stem_anchors : added.anchors) = sense.anchors;
    // A name as it stands also has its own stem.
    const auto is_same = [&](const Sense& own) { return own.kinds && own.article == sense.article; };
    if (!pool.are_heads_stems || std::ranges::none_of(exact, is_same)) added.kinds |= kPlural;
  }
}

// Leaves out a later event, and another year's of a series such as cup finals, unless the name gives the year.
void keep_timely(const Pool& pool, std::vector<Candidate>& of_name) {
  const auto ahead = [&](const Candidate& one) { return pool.wiki.article(one.article).title_year - pool.year; };
  if (std::ranges::all_of(of_name, [&](const Candidate& one) { return std::isnan(ahead(one)); })) return;
  const bool is_series =
      std::ranges::count_if(of_name, [&](const Candidate& one) { return !std::isnan(ahead(one)); }) > 1;
  std::erase_if(of_name, [&](const Candidate& one) {
    const bool is_another = is_series && !(one.kinds & kNaming) && std::abs(ahead(one)) > 0;
    return (ahead(one) > kYearsAhead || is_another) && !(one.kinds & kTitle);
  });
}

}  // namespace

void merge_candidates(std::vector<Candidate>& candidates) {
  const auto pair_of = [](const Candidate& one) { return std::pair(one.name, one.article); };
  std::ranges::sort(candidates, {}, pair_of);
  std::size_t kept = 0;
  for (const Candidate& one : candidates) {
    if (!kept || pair_of(candidates[kept - 1]) != pair_of(one)) candidates[kept++] = one;
    Candidate& merged = candidates[kept - 1];
    merged.kinds |= one.kinds;
    merged.anchors = std::max(merged.anchors, one.anchors);
    merged.stem_anchors = std::max(merged.stem_anchors, one.stem_anchors);
  }
  candidates.resize(kept);
}

std::vector<Candidate> listed_candidates(const Pool& pool, Workers& workers) {
  const std::vector<Candidate> longer = of_longer_names(pool);
  const Runs runs{pool.names.size(), kNamesATask};
  const auto list = [&](std::size_t run, OwnedRows<Candidate>& all) {
    std::vector<Candidate> own;
    auto next = std::ranges::lower_bound(longer, static_cast<std::int64_t>(runs[run].begin), {}, &Candidate::name);
    for (std::size_t name = runs[run].begin; name < runs[run].end; ++name) {
      expect_later(pool, name);
      own.clear();
      add_senses(pool, name, own);
      while (next != longer.end() && next->name == static_cast<std::int64_t>(name)) own.push_back(*next++);
      merge_candidates(own);
      if (pool.is_shouted(name)) {
        std::erase_if(own, [](const Candidate& one) { return !(one.kinds & (kAcronym | kInitials)); });
      }
      keep_timely(pool, own);
      all.values.insert(all.values.end(), own.begin(), own.end());
    }
  };
  return in_parallel<Candidate>(runs.size(), workers, list).values;
}

}  // namespace boun_ti::linking
