// Tokens come back as they were packed and coded, and no bytes whatever lead the reader out of bounds.
#include "index/passages.hpp"

#include <limits>
#include <memory>
#include <random>
#include <string>

#include "index/passage_encoding.hpp"
#include "index/term_codes.hpp"
#include "scoring/vectors/rows.hpp"
#include "tests/check.hpp"

using namespace boun_ti;
using namespace boun_ti::index;

namespace {

using Bytes = std::vector<std::uint8_t>;
using Terms = std::vector<std::uint32_t>;
using Integers = std::vector<std::int64_t>;

constexpr std::size_t kWhole = std::numeric_limits<std::size_t>::max();
const Integers kBothArticles{0, 1}, kArticleSections{0, 2, 3};

std::mt19937 draw(1);

// Two articles in three sections, whose terms have ids of every width. One token in four is not counted.
struct Wiki {
  Wiki() {
    for (std::uint32_t width = 1; width <= 28; ++width)
      term_ids.push_back(1u << (width - 1) | draw() % (1u << (width - 1)));
    for (std::size_t section = 0; section < 3; ++section) {
      for (std::size_t left = draw() % 30; left > 0; --left) add_token();
      tokens.end_row();
      if (section > 0) counted.end_row();
    }
    packed.resize(kMostBytesAToken * flags.size());
    packed_offsets = pack_tokens({tokens.values, tokens.offsets}, flags, packed);
    packed.resize(static_cast<std::size_t>(packed_offsets.back()));

    const PartTokens part{{packed, packed_offsets}, {kArticleSections, 3}, {counted.values, counted.offsets}, term_ids};
    code = std::make_unique<TokenCode>(TokenCode::fit(count_symbols(part, Integers{0})));
    Bytes room(room_to_encode(part));
    coded_offsets = encode_passages(*code, part, kBothArticles, room);
    coded.assign(room.begin(), room.begin() + coded_offsets.back());
    for (std::size_t article = 0; article < 2; ++article) add_vector(part.page_terms[article]);
  }

  void add_token() {
    const auto term = static_cast<std::uint32_t>(draw() % term_ids.size());
    tokens.values.push_back(term);
    flags.push_back(draw() & (kCapital | kAfterBreak));
    const auto own = std::span(counted.values).subspan(static_cast<std::size_t>(counted.offsets.back()));
    if (draw() % 4 && std::ranges::count(own, term) == 0) counted.values.push_back(term);
  }

  // A large count is split over entries of one term, and rows are padded.
  void add_vector(std::span<const std::uint32_t> terms) {
    for (const std::uint32_t term : terms) {
      const std::uint32_t id = term_ids[term], entries = 1 + draw() % 3;
      if (id < scoring::kCommonTerms)
        common.values.insert(common.values.end(), entries, static_cast<std::uint16_t>(id));
      if (id >= scoring::kCommonTerms) rare.values.insert(rare.values.end(), entries, id);
    }
    common.values.push_back(0);
    common.end_row();
    rare.end_row();
  }

  Passages plain() const { return {packed, packed_offsets, kArticleSections}; }
  Passages in_code() const {
    return {coded,         coded_offsets, kArticleSections, code.get(),
            common.values, rare.values,   common.offsets,   rare.offsets};
  }

  Terms term_ids;
  OwnedRows<std::uint32_t> tokens, counted, rare;
  OwnedRows<std::uint16_t> common;
  Bytes flags, packed, coded;
  Integers packed_offsets, coded_offsets;
  std::unique_ptr<TokenCode> code;
};

void tokens_come_back(const Wiki& wiki) {
  const Tokens whole = read_openings(wiki.plain(), {kBothArticles, kWhole});
  CHECK(whole.terms == wiki.tokens.values && whole.flags == wiki.flags && whole.section_offsets == wiki.tokens.offsets);
  for (const std::size_t most : {std::size_t{0}, std::size_t{1}, std::size_t{7}, kWhole}) {
    Tokens expected = read_openings(wiki.plain(), {kBothArticles, most});
    for (std::uint32_t& term : expected.terms) term = wiki.term_ids[term];
    const Tokens found = read_openings(wiki.in_code(), {kBothArticles, most});
    CHECK(found.terms == expected.terms && found.flags == expected.flags);
    CHECK(found.section_offsets == expected.section_offsets && found.terms.size() / 2 <= most);
  }
}

bool noise_is_refused(Wiki& wiki, bool is_coded) {
  for (std::uint8_t& byte : is_coded ? wiki.coded : wiki.packed) byte = static_cast<std::uint8_t>(draw());
  Integers& offsets = draw() % 2 ? wiki.common.offsets : is_coded ? wiki.coded_offsets : wiki.packed_offsets;
  offsets[draw() % offsets.size()] += static_cast<std::int64_t>(draw() % 9) - 4;
  const Passages passages = is_coded ? wiki.in_code() : wiki.plain();
  const std::vector<float> idf(10, 1);
  Workers workers(2);
  try {
    read_openings(passages, {kBothArticles, kWhole});
    weigh_openings(passages, {kBothArticles, 3}, {kTermLimit / 2, {}, idf, 1, 2}, workers);
  } catch (const std::out_of_range&) {
    return true;
  } catch (const scoring::Damaged&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  int refused = 0;
  for (int round = 0; round < 600; ++round) {
    Wiki wiki;
    tokens_come_back(wiki);
    refused += noise_is_refused(wiki, round % 2);
  }
  CHECK(refused > 0 && refused < 600);

  const OwnedRows<std::uint8_t> text = spell_terms({Terms{5, 1, 64 * 64 + 63, 4}, Integers{0, 3, 4}}, 5, 3);
  CHECK(std::string(text.values.begin(), text.values.end()) == "005 10o " && text.offsets == (Integers{0, 8, 8}));
}
