// From the tokens of some posts to their distinct words, and back from words to the spelling of a name.
#pragma once

#include "linking/mentions/finding.hpp"
#include "linking/wiki.hpp"
#include "text/vocabulary.hpp"

namespace boun_ti::linking {

// A term is typed in one of four ways, by its flags.
enum Way : std::uint8_t { kAsWord, kAsTag, kWithSharp, kWithPluses };

struct Variant {
  std::uint32_t term, uses;
  std::uint8_t way;
};

struct Typed {
  OwnedRows<std::uint32_t> tokens;  // of each post, as places among the variants
  std::vector<std::uint8_t> flags;
  std::vector<Variant> variants;
};

// Numbers the distinct pairs of a term and a way. The first `skipped` tokens of each post are left out.
Typed number_variants(const Rows<std::uint32_t>& posts, std::span<const std::uint8_t> flags,
                      std::span<const std::int64_t> skipped);

struct NewWords {
  text::StringColumn strings;
  std::span<const std::int64_t> ids;              // in the index, or -1
  std::span<const std::uint8_t> function_traits;  // what the lists of function words say of each
  std::size_t wholes;                             // the words after these occur only as pieces of tags
};

struct WordFacts {
  std::uint32_t term;  // its id, or kNoWord if it says nothing of a subject
  std::uint8_t traits;
};

std::vector<WordFacts> describe_words(const Wiki& wiki, const NewWords& words);

// Returns each chosen name's words, with a space between each two that are not units.
OwnedRows<std::uint8_t> spell_names(const text::StringColumn& words, const Rows<std::uint32_t>& names,
                                    std::span<const std::int64_t> chosen, bool is_paired);

}  // namespace boun_ti::linking
