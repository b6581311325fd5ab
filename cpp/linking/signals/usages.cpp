#include "linking/signals/usages.hpp"

namespace boun_ti::linking {
namespace {

using Post = std::span<const Mention>;

// Returns each usage's mean of `of_mention(mention, of_post(post))`.
Floats mean_by_usage(const Pool& pool, auto of_post, auto of_mention) {
  std::vector<double> sums(pool.usages.size()), counts(sums.size());
  for (Row post = 0; post < pool.mentions.size(); ++post) {
    const double shared = of_post(pool.mentions[post]);
    for (const Mention& mention : pool.mentions[post]) {
      sums.at(mention.usage) += of_mention(mention, shared);
      ++counts[mention.usage];
    }
  }
  return floats_of(sums.size(), [&](Row usage) { return sums[usage] / counts[usage]; });
}

double length_of(Post post) { return static_cast<double>(post.size()); }
double that_of_post(const Mention&, double value) { return value; }

// The mean over all the mentions of the posts that a usage stands in.
Floats around(const Pool& pool, auto of_usage) {
  const auto mean = [&](Post post) {
    double sum = 0;
    for (const Mention& mention : post) sum += of_usage(checked(pool.usages, mention.usage));
    return sum / std::max(length_of(post), 1.0);
  };
  return mean_by_usage(pool, mean, that_of_post);
}

}  // namespace

UsageSignals::UsageSignals(const Pool& pool) : Signals(pool.usages.size()) {
  const auto is = [&](Form one, Form other) {
    return [&pool, one, other](Row row) { return pool.usages[row].form() == one || pool.usages[row].form() == other; };
  };
  const auto has = [&](Setting setting) {
    return [&pool, setting](Row row) { return (pool.usages[row].shape & setting) > 0; };
  };

  signal("case", [&](Row row) { return pool.usages[row].casing(); });
  signal("is_hashtag", is(kHashtag, kHashtag));
  signal("is_handle", is(kHandle, kHandlePiece));
  falling("is_piece", is(kHashtagPiece, kHandlePiece));
  signal("in_name", has(kInName));
  signal("in_run", has(kInRun));
  signal("follows", has(kFollows));
  falling("is_broken", has(kBroken));
  signal("after_break", has(kAfterBreak));
  signal("before_break", has(kBeforeBreak));
  // In a script without spaces, how likely it is to be cut out of other words.
  falling("cut", [&](Row row) { return pool.usages[row].cut(); });
  falling("in_foreign_post", has(kInForeignPost));
  // How often the wiki gives its neighbour a capital. A word that it lacks is likely a name too.
  signal("neighbour_capitals", [&](Row row) {
    if (pool.usages[row].neighbour == kNoWord) return NAN;
    const float capitals = pool.wiki.term(pool.words.ids[pool.usages[row].neighbour]).capitals;
    return std::isnan(capitals) ? 1 : capitals;
  });
  // Of the voices that use its neighbour, the share that put it here.
  signal("neighbour_loyalty", [&](Row row) {
    const Usage& usage = pool.usages[row];
    const std::int64_t alone = usage.neighbour == kNoWord ? -1 : pool.word_names[usage.neighbour];
    return alone < 0 ? NAN : static_cast<float>(usage.voices) / pool.voices_of(static_cast<Row>(alone));
  });
}

PostSignals::PostSignals(const NameSignals& names) : Signals(names.pool.usages.size()) {
  const Pool& pool = names.pool;
  signal("place_in_post",
         [&] { return mean_by_usage(pool, length_of, [](const Mention& one, double) { return one.start; }); });
  signal("post_length", [&] { return mean_by_usage(pool, length_of, that_of_post); });
  signal("post_capitals", [&] { return around(pool, [](const Usage& usage) { return usage.casing() >= kCapital; }); });
  signal("post_wiki_rate", [&] {
    return around(pool, [&](const Usage& usage) { return std::fmax(names.wiki_rate[usage.name], 0.0f); });
  });
  // Of the voices that use the name, the share that write it in this way.
  signal("usage_share",
         [&](Row row) { return static_cast<float>(pool.usages[row].voices) / pool.voices_of(pool.usages[row].name); });
}

}  // namespace boun_ti::linking
