#include "index/passage_encoding.hpp"

#include <functional>

#include "scoring/vectors/rows.hpp"

namespace boun_ti::index {
namespace {

// Turns the tokens of one page at a time into references.
class Speller {
 public:
  explicit Speller(const PartTokens& part) : part_(part), references_(part.term_ids.begin(), part.term_ids.end()) {
    require(std::ranges::all_of(references_, [](auto term) { return term < kTermLimit; }), "a term is too large");
  }

  // Calls `section(bytes)` for each section of the pages. Each must be spelt once.
  template <class Section>
  void for_each_section(std::span<const std::int64_t> pages, Section section) {
    for (const std::int64_t signed_page : pages) {
      const auto page = static_cast<std::size_t>(signed_page);
      std::array<std::uint32_t, kLists> sizes{};
      for (const std::uint32_t term : part_.page_terms[page]) {
        const std::uint32_t list = kCommon + (checked(part_.term_ids, term) >= scoring::kCommonTerms);
        references_[term] = list * kTermLimit + ++sizes[list];
      }
      require(sizes[kCommon] <= scoring::kCommonTerms && sizes[kRare] < kTermLimit, "a page repeats its terms");
      next_common_ = kCommon * kTermLimit + 1;
      next_rare_ = kRare * kTermLimit + 1;
      const Range sections = part_.page_sections[page];
      for (std::size_t at = sections.begin; at < sections.end; ++at) section(part_.sections[at]);
      for (const std::uint32_t term : part_.page_terms[page]) references_[term] = part_.term_ids[term];
    }
  }

  // Returns `put`, having given it each symbol. As a copy it can stay in registers.
  template <class Put>
  Put spell(std::span<const std::uint8_t> section, Put put) {
    const std::span<const std::uint32_t> references = references_;
    std::uint32_t next_common = next_common_, next_rare = next_rare_;
    for_each_packed_token(section, section.size(), [&](std::uint32_t term, std::uint8_t flags) {
      std::uint32_t reference = checked(references, term);
      // A mention is not counted, so it can come before its term's turn. The first test wraps around.
      if (reference - next_common - 1 < kRare * kTermLimit - next_common || reference > next_rare) {
        reference = part_.term_ids[term];
      }
      const std::uint32_t is_next_common = reference == next_common, is_next_rare = reference == next_rare;
      next_common += is_next_common;
      next_rare += is_next_rare;
      put(TokenCode::spell({reference / kTermLimit, reference % kTermLimit & (is_next_common + is_next_rare - 1)},
                           flags));
    });
    if (!section.empty()) put(TokenCode::Spelling{});
    next_common_ = next_common;
    next_rare_ = next_rare;
    return put;
  }

 private:
  const PartTokens& part_;
  std::vector<std::uint32_t> references_;          // list * kTermLimit + number, for each of the part's terms
  std::uint32_t next_common_ = 0, next_rare_ = 0;  // the references of the first terms that are yet unused
};

}  // namespace

std::vector<std::int64_t> count_symbols(const PartTokens& part, std::span<const std::int64_t> pages) {
  std::vector<std::int64_t> uses(TokenCode::kSymbols);
  Speller speller(part);
  speller.for_each_section(pages, [&](std::span<const std::uint8_t> section) {
    speller.spell(section, [&](TokenCode::Spelling spelling) { ++uses[spelling.symbol]; });
  });
  return uses;
}

std::size_t room_to_encode(const PartTokens& part) {
  return 5 * (part.sections.values.size() + part.sections.size()) + sizeof(std::uint64_t);
}

std::vector<std::int64_t> encode_passages(const TokenCode& code, const PartTokens& part,
                                          std::span<const std::int64_t> pages, std::span<std::uint8_t> room) {
  require(room.size() >= room_to_encode(part), "there is too little room");
  require(std::ranges::adjacent_find(pages, std::greater_equal{}) == pages.end(), "the pages are out of order");
  std::vector<std::int64_t> offsets{0};
  Speller speller(part);
  speller.for_each_section(pages, [&](std::span<const std::uint8_t> section) {
    const auto writer = speller.spell(section, TokenCode::Writer(code, room.data() + offsets.back()));
    offsets.push_back(writer.end() - room.data());
  });
  return offsets;
}

}  // namespace boun_ti::index
