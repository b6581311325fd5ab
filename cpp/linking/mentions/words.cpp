#include "linking/mentions/words.hpp"

#include "sparse/slots.hpp"
#include "text/letters.hpp"
#include "text/token_flags.hpp"

namespace boun_ti::linking {
namespace {

constexpr std::size_t kYearDigits = 4;
// A shorter piece of a tag names nothing unless the posts also use it alone: there is no ton in #Caxton.
constexpr std::size_t kShortestPiece = 4;
// Uses in the wiki, as its rates count them. A post with many rare words and few common ones is foreign.
constexpr double kRareBelow = 3, kCommonFrom = 100;

Way way_of(std::uint8_t flags) {
  if (flags & (token::kHashtag | token::kMention)) return kAsTag;
  return (flags & token::kSign) == token::kSharp    ? kWithSharp
         : (flags & token::kSign) == token::kPluses ? kWithPluses
                                                    : kAsWord;
}

}  // namespace

Typed number_variants(const Rows<std::uint32_t>& posts, std::span<const std::uint8_t> flags,
                      std::span<const std::int64_t> skipped) {
  constexpr std::size_t kAhead = 16;
  beside(flags, posts), of_size(skipped, posts.size());
  const auto key_at = [&](std::size_t at) { return std::uint64_t{posts.values[at]} << 2 | way_of(flags[at]); };
  Typed typed;
  typed.tokens.reserve(flags.size()), typed.flags.reserve(flags.size());
  Slots numbers;
  for (std::size_t post = 0; post < posts.size(); ++post) {
    const auto [begin, end] = posts.offsets[post];
    for (std::size_t at = begin + std::min(static_cast<std::size_t>(skipped[post]), end - begin); at < end; ++at) {
      numbers.expect(key_at(std::min(at + kAhead, flags.size() - 1)));
      const std::uint32_t number = numbers.add(key_at(at));
      if (number == typed.variants.size()) typed.variants.push_back({posts.values[at], 0, way_of(flags[at])});
      ++typed.variants[number].uses;
      typed.tokens.values.push_back(number), typed.flags.push_back(flags[at]);
    }
    typed.tokens.end_row();
  }
  return typed;
}

std::vector<WordFacts> describe_words(const Wiki& wiki, const NewWords& words) {
  std::vector<WordFacts> all(words.strings.size());
  of_size(words.ids, all.size()), of_size(words.function_traits, all.size());
  const double rare_below = std::log1p(kRareBelow), common_from = std::log1p(kCommonFrom);
  for (std::size_t word = 0; word < all.size(); ++word) {
    const auto bytes = words.strings.at(word);
    const bool is_number = text::is_number(bytes), is_year = is_number && bytes.size() == kYearDigits;
    const bool is_no_name =
        is_number || text::letters_in(bytes) < 2 || (word >= words.wholes && bytes.size() < kShortestPiece);
    // A wiki that is too small to have rates makes no word rare or common.
    const float rate = wiki.term(words.ids[word]).rate;
    all[word].traits = static_cast<std::uint8_t>(words.function_traits[word] | is_no_name * kNoName | is_year * kYear |
                                                 (rate < rare_below) * kRare | (rate >= common_from) * kCommon);
    all[word].term =
        words.ids[word] < 0 || (is_no_name && !is_year) ? kNoWord : static_cast<std::uint32_t>(words.ids[word]);
  }
  return all;
}

OwnedRows<std::uint8_t> spell_names(const text::StringColumn& words, const Rows<std::uint32_t>& names,
                                    std::span<const std::int64_t> chosen, bool is_paired) {
  OwnedRows<std::uint8_t> spelt;
  for (const std::int64_t name : chosen) {
    bool follows_spaced = false;
    for (const std::uint32_t word : names[static_cast<std::size_t>(name)]) {
      if (word >= words.size()) throw std::out_of_range("an id is out of range");
      const auto bytes = words.at(word);
      const bool is_spaced = !is_paired || text::is_spaced(bytes);
      if (follows_spaced && is_spaced) spelt.values.push_back(' ');
      spelt.values.insert(spelt.values.end(), bytes.begin(), bytes.end());
      follows_spaced = is_spaced;
    }
    spelt.end_row();
  }
  return spelt;
}

}  // namespace boun_ti::linking
