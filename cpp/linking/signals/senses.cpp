#include "linking/signals/senses.hpp"

#include "sparse/slots.hpp"

namespace boun_ti::linking {

ArticleSignals::ArticleSignals(const Wiki& wiki, std::span<const std::int64_t> articles, Floats years)
    : Signals(articles.size()), facts(articles.size()), years_(std::move(years)) {
  if (years_.size() != 1) of_size<float>(years_, size());
  std::ranges::transform(articles, facts.begin(), [&](std::int64_t article) { return wiki.article(article); });
  const auto stored = [this](Half ArticleFacts::* fact) { return [this, fact](Row row) { return facts[row].*fact; }; };
  const auto year = [this](Row row) { return years_[years_.size() == 1 ? 0 : row]; };
  const auto present = [year, latest = wiki.latest_year](Row row) {
    return std::isnan(year(row)) ? latest : year(row);
  };

  // How often the wiki spells out its title.
  signal("fame", stored(&ArticleFacts::fame));
  signal("size", stored(&ArticleFacts::size));
  rising("in_links", stored(&ArticleFacts::in_links));
  // How often the wiki links it where it uses one of its names.
  rising("link_share", stored(&ArticleFacts::link_share));
  signal("proper", stored(&ArticleFacts::proper));
  // Its title has accents or signs, which matching ignores: "save" is seldom Säve, nor "help" Help!.
  signal("ornate", stored(&ArticleFacts::ornate));
  signal("title_words", stored(&ArticleFacts::words));
  // Below, std::max leaves what is unknown so, and std::fmax makes it 0.
  falling("years_apart", [=, this](Row row) { return std::abs(facts[row].title_year - present(row)); });
  falling("years_to_come", [=, this](Row row) { return std::fmax(facts[row].first_year - year(row), 0.0f); });
  falling("years_past", [=, this](Row row) { return std::max(present(row) - facts[row].last_year, 0.0f); });
  signal("age", [=, this](Row row) { return std::max(present(row) - facts[row].born, 0.0f); });
  falling("years_ended", [=, this](Row row) { return std::fmax(present(row) - facts[row].died, 0.0f); });
}

SenseSignals::SenseSignals(const NameSignals& names, const Candidates& candidates, const ArticleSignals& articles)
    : Signals(candidates.size()),
      names_(names),
      candidates_(candidates),
      facts_(of_size<ArticleFacts>(articles.facts, size())),
      by_name_(all_below(candidates.names, names.size())),
      longer_voices_(longer_voices()) {
  add_kinds();
  add_links();
  add_likelihoods();
}

void SenseSignals::add_kinds() {
  const auto is = [this](unsigned kinds) { return [this, kinds](Row row) { return candidates_.is(row, kinds); }; };
  const auto graded = [this](Kind sure, Kind less_sure) {
    return [=, this](Row row) { return candidates_.is(row, sure) ? 2 : candidates_.is(row, less_sure); };
  };

  rising("is_title", is(kTitle));
  rising("is_main_sense", is(kTitle | kRedirect));
  rising("is_full_name", is(kNaming));
  rising("is_first_word", is(kFirstWord | kTwoWords));
  rising("is_last_word", is(kLastWord | kTwoWords));
  rising("is_in_lead", graded(kLead, kLaterLead));
  rising("is_acronym", [this](Row row) { return 2 * candidates_.is(row, kAcronym) + candidates_.is(row, kInitials); });
  rising("is_inflected", graded(kStem, kRoot));
  signal("is_plural", is(kPlural));
  rising("is_respelt", is(kRespelt));
  falling("rivals", [this] {
    const Floats senses = by_name_.summed([](Row) { return 1; });
    return floats_of(size(), [&](Row row) { return senses[row] - 1; });
  });
  falling("has_main_rival", [=, this] { return by_name_.lags(is(kTitle | kRedirect)); });
}

Floats SenseSignals::commonness(auto anchors_of) const {
  const Floats links = by_name_.summed(anchors_of);
  return floats_of(size(), [&](Row row) { return links[row] > 0 ? anchors_of(row) / (links[row] + 1) : NAN; });
}

void SenseSignals::add_links() {
  const auto anchors = [this](Row row) -> float { return candidates_.anchors[row]; };
  const auto any_anchors = [this](Row row) -> float {
    return std::max(candidates_.anchors[row], candidates_.stem_anchors[row]);
  };

  rising("anchors", [=](Row row) { return std::log1p(anchors(row)); });
  // Of the wiki's links that have the name as their text, the share that lead here.
  rising("commonness", [=, this] { return commonness(anchors); });
  rising("stem_anchors", [=](Row row) { return std::log1p(any_anchors(row)); });
  rising("stem_commonness", [=, this] { return commonness(any_anchors); });
  // How often the name, where the wiki uses it, is a link to this article.
  rising("link_rate", [=, this](Row row) { return per_use(row, anchors(row)); });
  rising("stem_link_rate", [=, this](Row row) { return per_use(row, any_anchors(row)); });
  rising("name_link_rate", [=, this] {
    const Floats links = by_name_.summed(anchors);
    return floats_of(size(), [&](Row row) { return per_use(row, links[row]); });
  });
  // The lower it is, the more it tells that the name is never a link.
  signal("link_rate_if_none", [this](Row row) { return per_use(row, 0); });
  rising("links_to_fame", [this](Row row) { return facts_[row].in_links - facts_[row].fame; });
  // It is named only in another form, and this form names another article.
  falling("has_exact_rival", [=, this] {
    return by_name_.lags(
        [&](Row row) { return (candidates_.is(row, kNaming) && !candidates_.is(row, kPlural)) || anchors(row) > 0; });
  });
}

void SenseSignals::add_likelihoods() {
  const auto lag = [this](Half ArticleFacts::* fact) {
    return [=, this] { return by_name_.lags([&](Row row) { return facts_[row].*fact; }); };
  };
  const auto mismatch = [this](const Floats& capitals) {
    return [this, &capitals](Row row) { return std::abs(facts_[row].proper - capitals[candidates_.name(row)]); };
  };
  const auto spelt_out = [this](Row row) { return longer_voices_[row] ? std::log1p(longer_voices_[row]) : 0; };

  falling("fame_lag", lag(&ArticleFacts::fame));
  falling("size_lag", lag(&ArticleFacts::size));
  falling("links_lag", lag(&ArticleFacts::in_links));
  // How much of the wiki's use of the name this article can account for.
  rising("fame_to_rate", [this](Row row) { return facts_[row].fame - names_.wiki_rate[candidates_.name(row)]; });
  // The posts write a proper name without capitals, or a common noun with them.
  falling("case_mismatch", mismatch(names_.capitals));
  falling("wiki_case_mismatch", mismatch(names_.wiki_capitals));
  rising("spelt_out", spelt_out);
  rising("spelt_out_share", [this](Row row) {
    return longer_voices_[row] / (longer_voices_[row] + names_.pool.voices_of(candidates_.name(row)));
  });
  rising("spelt_out_lead", [=, this] { return by_name_.leads(floats_of(size(), spelt_out)); });
}

double SenseSignals::per_use(Row row, float links) const {
  const float uses = std::expm1(std::fmax(names_.wiki_rate[candidates_.name(row)], 0.0f));
  return links_per_use(links, uses, names_.pool.wiki_tokens);
}

std::vector<double> SenseSignals::longer_voices() const {
  const auto own = [&](Row row) {
    const bool is_long = candidates_.is(row, kNaming | kLead) && names_.pool.is_phrase(candidates_.name(row));
    return is_long ? names_.pool.voices_of(candidates_.name(row)) : 0;
  };
  const auto article = [&](Row row) { return static_cast<std::uint64_t>(candidates_.articles[row]); };
  Slots spelt_out;
  std::vector<double> sums(1), others(size());  // the first sum is that of the absent
  for (Row row = 0; row < size(); ++row) {
    if (!own(row)) continue;
    const std::uint32_t place = spelt_out.add(article(row)) + 1;
    sums.resize(spelt_out.size() + 1);
    sums[place] += own(row);
  }
  for (Row row = 0; row < size(); ++row) others[row] = sums[spelt_out.find(article(row)) + 1] - own(row);
  return others;
}

}  // namespace boun_ti::linking
