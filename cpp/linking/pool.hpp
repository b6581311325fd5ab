// The posts that are linked together, as the candidates and the signals read them.
#pragma once

#include <optional>

#include "linking/everyday.hpp"
#include "linking/mentions/finding.hpp"
#include "linking/wiki.hpp"
#include "text/vocabulary.hpp"

namespace boun_ti::linking {

// A column for each fact of the posts' distinct words.
struct Lexis {
  text::StringColumn strings;
  std::span<const std::int64_t> ids;     // in the index, or -1
  std::span<const std::uint32_t> terms;  // the same, with kNoWord for those that say nothing of a subject
  std::span<const std::uint8_t> traits;
  std::span<const float> background;  // empty, or the logarithm of the share of its posts that use each, or NaN
};

// What `find_mentions` gave, and what else is known of the posts.
struct PoolColumns {
  Wiki wiki;
  std::optional<Everyday> everyday;
  Lexis words;
  std::span<const std::int64_t> voices;
  Rows<Mention> mentions;
  Rows<std::uint32_t> terms;
  std::span<const Usage> usages;
  std::span<const Name> names;
  Rows<std::uint32_t> name_words;
  Rows<std::int64_t> witnesses;
  float year;          // NaN for posts with no times
  double wiki_tokens;  // NaN where the wiki has too few links to know their rates
  bool is_paired, are_heads_stems;
};

class Pool : public PoolColumns {
 public:
  // Throws std::out_of_range unless each usage's name, and each of a name's or a usage's words, is there.
  Pool(const PoolColumns& columns, Workers& workers);

  std::size_t voice_count() const { return voices.empty() ? 0 : static_cast<std::size_t>(voices.back()) + 1; }
  float voices_of(std::size_t name) const { return static_cast<float>(names[name].voices); }
  bool is_phrase(std::size_t name) const { return name_words[name].size() > 1; }

  // A function word in capitals, which is an abbreviation or mere emphasis.
  bool is_shouted(std::size_t name) const { return !is_phrase(name) && words.traits[name_words[name][0]] & kStopWord; }

  // Returns the name that has each key, or -1.
  std::vector<std::int64_t> find_names(std::span<const std::uint64_t> keys) const;

  // Returns the words of at least so many bytes that are names by themselves, and not above this rate in the wiki.
  std::vector<std::int64_t> rare_words(float rate, std::size_t shortest) const;

  // Each name's place in the wiki's table, and that of its singular or stem if that is another; or else -1.
  std::vector<std::int64_t> listed, listed_heads;
  std::vector<std::int64_t> word_names;  // the name that each word is alone, or -1
};

}  // namespace boun_ti::linking
