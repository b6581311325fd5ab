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
      first_unused_ = {kTermLimit, 1, 1};
      const Range sections = part_.page_sections[page];
      for (std::size_t at = sections.begin; at < sections.end; ++at) section(part_.sections[at]);
      for (const std::uint32_t term : part_.page_terms[page]) references_[term] = part_.term_ids[term];
    }
  }

  template <class Put>
  void spell(std::span<const std::uint8_t> section, Put put) {
    const std::span<const std::uint32_t> references = references_;
    auto first_unused = first_unused_;
    for_each_packed_token(section, section.size(), [&](std::uint32_t term, std::uint8_t flags) {
      const std::uint32_t list = checked(references, term) / kTermLimit, number = references[term] % kTermLimit;
      // A mention is not counted, so it can come before its term's turn.
      if (number > first_unused[list]) return put(TokenCode::spell({kUnlisted, part_.term_ids[term]}, flags));
      const std::uint32_t is_first_use = number == first_unused[list];
      first_unused[list] += is_first_use;
      put(TokenCode::spell({list, number & (is_first_use - 1)}, flags));
    });
    if (!section.empty()) put(TokenCode::Spelling{});
    first_unused_ = first_unused;
  }

 private:
  const PartTokens& part_;
  std::vector<std::uint32_t> references_;  // list * kTermLimit + number, for each of the part's terms
  std::array<std::uint32_t, kLists> first_unused_{};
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
    TokenCode::Writer writer(code, room.data() + offsets.back());
    speller.spell(section, [&](TokenCode::Spelling spelling) { writer.put(spelling); });
    offsets.push_back(writer.end() - room.data());
  });
  return offsets;
}

}  // namespace boun_ti::index
