// Every stretch of some posts that may name something, and the names and usages that those stretches share.
#pragma once

#include "index/names.hpp"
#include "linking/mentions/reading.hpp"

namespace boun_ti::linking {

constexpr std::uint32_t kNoWord = ~std::uint32_t{0};

// The bits of a post's term from here up are 1 where it is only in a tag, and 2 where it is only a piece of one.
constexpr int kTagShift = 30;

inline std::uint32_t untagged(std::uint32_t term) { return term & ((1u << kTagShift) - 1); }

inline float weight_of_tagged(std::uint32_t term) {
  constexpr float kWeights[] = {1, 0.5f, 0.125f, 0};
  return kWeights[term >> kTagShift];
}

struct Reading {
  Posts posts;
  std::span<const std::int64_t> voices;  // of each post. Those of one voice are together.
  // For each word: its hash, and that of its singular or its stem.
  std::span<const std::uint64_t> hashes, head_hashes;
  // For each of the spellings' values: its term in the index or kNoWord, and how firmly it holds to the next.
  std::span<const std::uint32_t> terms;
  std::span<const float> bonds;  // empty where words have spaces between them
  bool are_heads_stems;          // then every word of a name may change, and not only the last
  std::size_t most_witnesses;
};

struct Mention {
  std::uint32_t usage;
  std::uint16_t start, end;  // among the post's words
  std::uint16_t first_token, last_token;
};

// A name that is written in one way.
struct Usage {
  std::uint32_t name;
  std::uint32_t neighbour;  // the word beside it in a longer name or run of capitals
  std::uint32_t year;       // the number of four digits beside it, or beside a longer name that holds it
  std::uint32_t voices;
  std::uint16_t shape;  // as shapes.hpp lays it out

  Form form() const { return static_cast<Form>(shape & kFormBits); }
  Case casing() const { return static_cast<Case>(shape >> kCaseShift & 7); }
  bool is_piece() const { return form() == kHashtagPiece || form() == kHandlePiece; }
  unsigned cut() const { return shape >> kCutShift & 7; }
};

struct Name {
  std::uint64_t key, head_key;
  std::uint32_t voices;
};

struct Mentions {
  OwnedRows<Mention> mentions;     // of each post, by start and then by length
  OwnedRows<std::uint32_t> terms;  // of each post, each once, with kTagShift
  std::vector<Usage> usages;
  std::vector<Name> names;
  OwnedRows<std::uint32_t> words;     // of each name
  OwnedRows<std::int64_t> witnesses;  // of each name: a post of each of its first voices
};

// A mention is a word, a name of the table, or a run of words that some post of the pool writes with capitals.
Mentions find_mentions(const Reading& reading, const index::NameTable& table, Workers& workers);

}  // namespace boun_ti::linking
