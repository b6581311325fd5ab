#include "linking/meanings.hpp"

#include <numeric>

#include "text/letters.hpp"

namespace boun_ti::linking {
namespace {

constexpr int kFirstYear = 1800, kLastYear = 2100;
constexpr double kSignedDoubt = 0.02;
// In a foreign post: the chance that any link needs, and that which will do for a name that is spelt out.
constexpr float kSure = 0.9f, kSureIfSpeltOut = 0.8f;

constexpr double kLikelyName = 0.5, kWeightWithinName = 0.01;
// A last word stands for the full name that at least this share of its voices spell out.
constexpr float kSpeltOut = 0.15f;
// A word that ends a phrase this seldom in the wiki is an adjective, whatever its capital.
constexpr float kLeastEndings = 0.15f;

// NaN unless the number beside a usage can be a year.
float year_of(const Pool& pool, const Usage& usage) {
  if (usage.year == kNoWord) return NAN;
  unsigned number = 0;
  for (const std::uint8_t digit : pool.words.strings.at(usage.year)) number = 10 * number + digit - '0';
  return number > kFirstYear && number < kLastYear ? static_cast<float>(number) : NAN;
}

bool is_signed(const Pool& pool, Row name) {
  const auto word = pool.words.strings.at(pool.name_words[name][0]);
  return !pool.is_phrase(name) && !word.empty() && (word.back() == '#' || word.back() == '+');
}

// What a sign, a year or a script settles. The labels hold too few of these to learn them from.
bool is_ruled_out(const NameSignals& names, const Usage& usage, std::uint16_t kinds, const ArticleFacts& article) {
  // A cashtag is short for a company or a coin: $CAT is not the animal.
  if (usage.form() == kCashtag && (!(article.proper > 0.5f) || kinds & kTitle)) return true;
  // "The 2012 final" is no other year's, whenever it is posted.
  if (std::abs(article.title_year - year_of(names.pool, usage)) > 0) return true;
  // With no capitals to mark it, a song called "Together!" is the common word unless it is set apart.
  const bool is_apart = usage.shape & kAfterBreak && usage.shape & kBeforeBreak;
  return names.pool.is_paired && !is_apart && names.wiki_rate[usage.name] > kRareRate && article.ornate > 0;
}

// The chance that each name is one, of something that has no article.
std::vector<double> pooled_chances(const Pool& pool, std::span<const std::int64_t> judged,
                                   std::span<const float> chances, std::span<const Meaning> meanings) {
  std::vector<double> pooled(pool.names.size()), weights(pooled.size()), linked(pooled.size());
  for (Row at = 0; at < judged.size(); ++at) {
    const Usage& usage = checked(pool.usages, static_cast<Row>(judged[at]));
    const double weight = usage.voices * (usage.shape & (kInName | kInRun) ? kWeightWithinName : 1);
    pooled[usage.name] += weight * chances[at], weights[usage.name] += weight;
  }
  for (Row usage = 0; usage < meanings.size(); ++usage) {
    if (meanings[usage].row >= 0) linked[pool.usages[usage].name] += pool.usages[usage].voices;
  }
  const auto can_be_unknown = [&](Row name) {
    const std::uint32_t first = pool.name_words[name][0];
    // What is mostly linked has an article, though some of its usages fell short.
    if (2 * linked[name] > pool.voices_of(name)) return false;
    if (!pool.is_phrase(name) && pool.wiki.term(pool.words.ids[first]).endings < kLeastEndings) return false;
    // Only capitals tell where a name that the index lacks begins and ends.
    return !pool.is_paired || text::is_spaced(pool.words.strings.at(first));
  };
  for (Row name = 0; name < pooled.size(); ++name) {
    pooled[name] /= std::max(weights[name], 1e-9);
    if (pooled[name] < kLikelyName || !can_be_unknown(name)) pooled[name] = 0;
  }
  return pooled;
}

// Each name stands for itself, or for the commonest likely name of two words that it is the last of.
std::vector<Row> full_names(const Pool& pool, const std::vector<double>& chances) {
  std::vector<Row> full(pool.names.size());
  std::iota(full.begin(), full.end(), 0);
  for (Row name = 0; name < full.size(); ++name) {
    if (!chances[name] || pool.name_words[name].size() != 2 || pool.word_names[pool.name_words[name][1]] < 0) continue;
    const auto last = static_cast<Row>(pool.word_names[pool.name_words[name][1]]);
    if (pool.voices_of(name) < kSpeltOut * pool.voices_of(last)) continue;
    if (full[last] == last || pool.voices_of(name) >= pool.voices_of(full[last])) full[last] = name;
  }
  return full;
}

}  // namespace

bool is_sure_in_foreign_post(std::uint16_t shape, std::uint16_t kinds, float proper, float chance) {
  const Usage usage{0, kNoWord, kNoWord, 0, shape};
  const bool is_set_apart = usage.form() == kHashtag || (usage.form() == kPlain && usage.casing() == kCapital);
  const bool is_own_name = is_set_apart && kinds & kNaming;
  const bool is_spelt_out = chance >= kSureIfSpeltOut && kinds & (kNaming | kLead | kLongerName);
  return chance >= kSure || (proper >= 0.5f && !usage.is_piece() && (is_own_name || is_spelt_out));
}

std::vector<Meaning> choose_articles(const NameSignals& names, const Contest& contest, float least) {
  const Pool& pool = names.pool;
  const Candidates& candidates = contest.candidates;
  const Groups by_usage(all_below(of_size(contest.usages, candidates.size()), pool.usages.size()));
  of_size(contest.chances, candidates.size());
  std::vector<Meaning> meanings(pool.usages.size(), {-1, -1, 0});
  for (Row group = 0; group < by_usage.size(); ++group) {
    const auto [begin, end] = by_usage[group];
    const Usage& usage = pool.usages[static_cast<Row>(contest.usages[begin])];
    Meaning& best = meanings[static_cast<Row>(contest.usages[begin])];
    const auto article = [&](Row row) { return pool.wiki.article(candidates.articles[row]); };
    const auto chance_of = [&](Row row) {
      return is_ruled_out(names, usage, candidates.kinds[row], article(row)) ? 0 : contest.chances[row];
    };
    // C# and C++ are surely names, so only the choice among their senses is open.
    double whole = 1;
    if (is_signed(pool, usage.name)) {
      whole = kSignedDoubt;
      for (Row row = begin; row < end; ++row) whole += chance_of(row);
    }
    for (Row row = begin; row < end; ++row) {
      if (contest.chances[row] < least && whole == 1) continue;
      float chance = static_cast<float>(chance_of(row) / whole);
      if (usage.shape & kInForeignPost &&
          !is_sure_in_foreign_post(usage.shape, candidates.kinds[row], article(row).proper, chance))
        chance = 0;
      if (chance >= least && (best.row < 0 || chance > best.confidence)) {
        best = {candidates.articles[row], static_cast<std::int64_t>(row), chance};
      }
    }
  }
  return meanings;
}

void add_unknown_names(const Pool& pool, std::span<const std::int64_t> judged, std::span<const float> chances,
                       std::span<Meaning> meanings) {
  const auto pooled =
      pooled_chances(pool, judged, of_size(chances, judged.size()), of_size<Meaning>(meanings, pool.usages.size()));
  const std::vector<Row> full = full_names(pool, pooled);
  for (Row at = 0; at < meanings.size(); ++at) {
    if (meanings[at].row >= 0) continue;
    const Usage& usage = pool.usages[at];
    meanings[at].target = -1 - static_cast<std::int64_t>(full[usage.name]);
    meanings[at].confidence = usage.is_piece() || usage.form() == kHandle ? 0 : static_cast<float>(pooled[usage.name]);
  }
}

}  // namespace boun_ti::linking
