#include "linking/signals/names.hpp"

#include "text/letters.hpp"

namespace boun_ti::linking {
namespace {

constexpr double kRarely = 0.25, kLettersAWord = 9;

}  // namespace

double NameSignals::sum_over_words(Row name, auto value_of) const {
  double sum = 0;
  for (const std::uint32_t word : pool.name_words[name]) sum += value_of(word);
  return sum;
}

float NameSignals::least_over_words(Row name, auto value_of) const {
  float least = NAN;
  for (const std::uint32_t word : pool.name_words[name]) least = std::fmin(least, value_of(word));
  return least;
}

NameSignals::NameSignals(const Pool& of) : Signals(of.names.size()), pool(of) {
  count_uses();
  look_up_names();
  const auto length = [this](Row name) { return static_cast<double>(pool.name_words[name].size()); };
  const auto share = [this](double Uses::* part) {
    return [this, part](Row name) { return uses_[name].*part / uses_[name].all; };
  };

  signal("voices", [this](Row name) { return std::log(pool.voices_of(name)); });
  // A few posts cannot show that a name stands out, so more of their names are worth a link.
  falling("pool_size", [this] { return Floats(size(), static_cast<float>(std::log1p(pool.voice_count()))); });
  signal("words",
         [=, this](Row name) { return pool.is_paired ? std::ceil(letters(name) / kLettersAWord) : length(name); });
  signal("letters", [this](Row name) { return letters(name); });
  falling("stop_words", [=, this](Row name) {
    return sum_over_words(name, [&](Row word) { return pool.words.traits[word] & kStopWord; }) / length(name);
  });
  signal("numbers", [this](Row name) {
    return sum_over_words(name, [&](Row word) { return text::is_number(pool.words.strings.at(word)); });
  });
  falling("usual_cut", [this](Row name) { return pool.is_paired ? uses_[name].cuts / uses_[name].all : NAN; });
  signal("capitals", capitals);
  signal("all_capitals", share(&Uses::upper));
  signal("as_plain_word", share(&Uses::plain));
  falling("as_piece", share(&Uses::pieces));
  signal("within_names", share(&Uses::in_names));
  signal("within_runs", share(&Uses::in_runs));
  // Of the voices that use its rarest word, the share that use the whole name.
  signal("cohesion", [this](Row name) {
    const auto alone = [&](Row word) {
      return pool.word_names[word] < 0 ? INFINITY : pool.voices_of(static_cast<Row>(pool.word_names[word]));
    };
    return pool.is_phrase(name) ? pool.voices_of(name) / least_over_words(name, alone) : NAN;
  });
  signal("wiki_rate", wiki_rate);
  signal("wiki_capitals", wiki_capitals);
  // How often its last word ends a phrase, as nouns do and adjectives do not.
  signal("wiki_endings",
         [this](Row name) { return pool.wiki.term(pool.words.ids[pool.name_words[name].back()]).endings; });
  signal("wiki_cohesion", [this](Row name) {
    const auto rate = [&](Row word) -> float { return pool.wiki.term(pool.words.ids[word]).rate; };
    return pool.is_phrase(name) ? wiki_rate[name] - least_over_words(name, rate) : NAN;
  });
  signal("everyday_rate", everyday_rate_);
  signal("everyday_capitals", everyday_capitals_);
  // How much commoner it is here than in posts at large, and than in the wiki.
  rising("keyness", [this](Row name) { return frequency(name) - everyday_rate_[name]; });
  rising("wiki_keyness", [this](Row name) { return frequency(name) - wiki_rate[name]; });
  // How much commoner it is in posts at large than in the wiki.
  signal("chattiness", [this](Row name) { return everyday_rate_[name] - wiki_rate[name]; });
}

void NameSignals::count_uses() {
  uses_.resize(size());
  for (const Usage& usage : pool.usages) {
    Uses& uses = uses_[usage.name];
    const double voices = usage.voices, plain = voices * (usage.form() == kPlain);
    uses.all += voices;
    uses.plain += plain;
    uses.pieces += voices * usage.is_piece();
    uses.upper += voices * (usage.casing() == kUpper);
    uses.in_names += voices * ((usage.shape & kInName) > 0);
    uses.in_runs += voices * ((usage.shape & (kInName | kInRun)) == kInRun);
    uses.cuts += voices * usage.cut();
    uses.plain_lower += plain * (usage.casing() == kLower);
    uses.plain_capitals += plain * (usage.casing() == kCapital);
    uses.plain_upper += plain * (usage.casing() == kUpper);
  }
  capitals = floats_of(size(), [this](Row name) {
    const Uses& uses = uses_[name];
    // A rare use of all capitals is only emphasis.
    const double marked = uses.plain_capitals + (uses.plain_upper > kRarely * uses.plain ? uses.plain_upper : 0);
    return marked + uses.plain_lower > 0 ? (marked + 0.25) / (marked + uses.plain_lower + 0.5) : NAN;
  });
}

void NameSignals::look_up_names() {
  wiki_rate = wiki_capitals = everyday_rate_ = everyday_capitals_ = Floats(size(), NAN);
  for (Row name = 0; name < size(); ++name) {
    const std::uint32_t last = pool.name_words[name].back();
    if (pool.is_shouted(name)) {
      // Nothing that is known of "who" holds for "WHO".
      if (pool.everyday) everyday_rate_[name] = pool.everyday->least_rate();
    } else {
      if (!pool.is_phrase(name)) {
        const TermFacts& facts = pool.wiki.term(pool.words.ids[last]);
        wiki_rate[name] = facts.rate, wiki_capitals[name] = facts.capitals;
      } else if (pool.listed[name] >= 0) {
        const PhraseFacts& facts = checked(pool.wiki.phrases, static_cast<Row>(pool.listed[name]));
        wiki_rate[name] = facts.rate, wiki_capitals[name] = facts.capitals;
      }
      if (pool.everyday) {
        const Everyday::Use use = pool.everyday->of(pool.names[name].key);
        everyday_rate_[name] = use.rate, everyday_capitals_[name] = use.capitals;
      }
    }
    if (!pool.words.background.empty() && !pool.is_phrase(name) && !std::isnan(pool.words.background[last])) {
      everyday_rate_[name] = pool.words.background[last];
    }
  }
}

double NameSignals::letters(Row name) const {
  return sum_over_words(name, [&](Row word) { return text::letters_in(pool.words.strings.at(word)); });
}

float NameSignals::frequency(Row name) const {
  return std::log((pool.voices_of(name) - 0.5f) / (static_cast<float>(pool.voice_count()) + kUnseenVoices));
}

}  // namespace boun_ti::linking
