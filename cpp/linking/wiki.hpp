// What an index has stored of its names, terms and articles. `index/names/table.py` writes it.
#pragma once

#include <bit>
#include <cmath>

#include "index/names.hpp"

namespace boun_ti::linking {

// The ways in which a phrase names an article. Python reads these values from here, and indexes store them.
enum Kind : std::uint16_t {
  kTitle = 1,
  kShortTitle = 2,  // without its qualifier, or the part before a comma
  kRedirect = 4,
  kDisambiguation = 8,
  kFirstWord = 1 << 4,
  kLastWord = 1 << 5,
  kTwoWords = 1 << 6,  // of a longer title: the first two, the last two, or the first and the last
  kLead = 1 << 7,      // the article opens with it
  kLaterLead = 1 << 8,
  kAcronym = 1 << 9,  // that the opening gives
  kStem = 1 << 10,    // "protesting" for Protest
  kRoot = 1 << 11,    // it differs only in its ending: "racist" for Racism
  kInitials = 1 << 12,
  // The linker learns the rest from the posts.
  kPlural = 1 << 13,      // or, outside English, any other form
  kLongerName = 1 << 14,  // they also use a longer name that holds this one
  kRespelt = 1 << 15
};

constexpr unsigned kNaming = kTitle | kShortTitle | kRedirect;

// A rate is log(1 + uses in this many tokens).
constexpr std::size_t kUsualTokens = 1 << 24;
constexpr double kFewLinks = 0.3;  // added to each count

// The logarithm of some links over a name's uses in all the wiki's `tokens`, given those in kUsualTokens.
inline double links_per_use(double links, double uses, double tokens) {
  const double size = tokens / kUsualTokens;
  // A large wiki is only sampled, so a name that the sample lacks may still be in it.
  return std::log((links + kFewLinks) / (uses * size + std::max(size, 3.0) / 2));
}

// A float of 16 bits, which is NaN for what is not known.
struct Half {
  std::uint16_t bits;

  operator float() const {
    const std::uint32_t moved = (bits & 0x8000u) << 16 | (bits & 0x7FFFu) << 13;
    // Without a branch, since what is unknown cannot be predicted.
    const std::uint32_t unknown = ((bits & 0x7C00) == 0x7C00) * 0x7F800000u;
    return std::bit_cast<float>(moved | unknown) * 0x1p112f;
  }
};

struct PhraseFacts {
  Half rate, capitals;
};

struct TermFacts {
  Half rate, capitals, endings;
};

struct ArticleFacts {
  Half fame, size, in_links, link_share, proper, ornate, words, title_year, first_year, last_year, born, died;
};

struct Sense {
  std::uint32_t article;
  std::uint16_t kinds, anchors;
};

// The columns are mapped, so each access is checked, and throws std::out_of_range where they are damaged.
struct Wiki {
  index::NameTable table;
  std::span<const std::int64_t> sense_offsets;
  std::span<const Sense> senses;
  std::span<const PhraseFacts> phrases;
  std::span<const TermFacts> terms;  // the last stands for those that are too rare to list
  std::span<const ArticleFacts> articles;
  std::span<const std::uint32_t> heads;  // the form that each of the commonest terms counts as
  std::span<const float> idf;
  float latest_year;

  // A name of -1 has none.
  std::span<const Sense> senses_of(std::int64_t name) const {
    if (name < 0) return {};
    const auto begin = static_cast<std::size_t>(checked(sense_offsets, static_cast<std::size_t>(name)));
    const auto end = static_cast<std::size_t>(checked(sense_offsets, static_cast<std::size_t>(name) + 1));
    if (begin > end || end > senses.size()) throw std::out_of_range("a row's offsets are out of range");
    return senses.subspan(begin, end - begin);
  }

  const TermFacts& term(std::int64_t id) const {
    return checked(terms, std::min(static_cast<std::size_t>(id), terms.size() - 1));
  }

  const ArticleFacts& article(std::int64_t id) const { return checked(articles, static_cast<std::size_t>(id)); }
  std::uint32_t head_of(std::uint32_t id) const { return id < heads.size() ? heads[id] : id; }
};

}  // namespace boun_ti::linking
