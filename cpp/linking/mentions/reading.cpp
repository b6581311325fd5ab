#include "linking/mentions/reading.hpp"

#include "text/token_flags.hpp"

namespace boun_ti::linking {
namespace {

// A word's place in its post fits 16 bits.
constexpr std::size_t kMostWords = 60'000;

struct Style {
  bool has_capitals, is_headline, is_foreign;
};

// Capitals say little in a post that has none, or that has them on nearly every word.
Style style_of(const Posts& posts, Range range) {
  std::size_t words = 0, capitals = 0, any_capitals = 0, native = 0, foreign = 0, common = 0, rare = 0;
  for (std::size_t at = range.begin; at < range.end; ++at) {
    const std::uint8_t flags = posts.flags[at];
    if (flags & (token::kMention | token::kHashtag)) continue;
    const std::uint8_t traits = checked(posts.traits, checked(posts.spellings[posts.tokens.values[at]], 0));
    const bool is_capital = flags & token::kCapital, is_content = !(traits & (kStopWord | kNoName));
    native += (traits & kNative) > 0;
    foreign += (traits & kForeign) > 0;
    if (!is_capital && !(traits & kNoName)) {
      common += (traits & (kCommon | kForeign)) == kCommon;
      rare += (traits & kRare) > 0;
    }
    any_capitals += is_capital;
    words += is_content;
    capitals += is_content && is_capital;
  }
  const bool is_foreign = (foreign >= 2 && foreign > 2 * native) || (rare >= 2 && rare > 2 * common);
  return {any_capitals > 0, words >= 3 && 5 * capitals >= 4 * words, is_foreign};
}

Case case_of(std::uint8_t flags, Style style, bool is_first) {
  if (!(flags & token::kCapital))
    return style.has_capitals && !(flags & (token::kMention | token::kHashtag)) ? kLower : kUncased;
  if (style.is_headline) return kHeadline;
  if (flags & token::kUpper) return kUpper;
  return is_first || flags & token::kAfterBreak ? kOpening : kCapital;
}

}  // namespace

bool has_adjacent_capitals(const Posts& posts, std::size_t post) {
  const Range range = posts.tokens.offsets[post];
  const auto is_capital = [&](std::size_t at) {
    return (posts.flags[at] & (token::kCapital | token::kMention | token::kHashtag)) == token::kCapital;
  };
  bool found = false;
  for (std::size_t at = range.begin + 1; at < range.end; ++at) found |= is_capital(at - 1) & is_capital(at);
  return found;
}

bool read_post(const Posts& posts, std::size_t post, std::vector<Word>& words) {
  const Range range = posts.tokens.offsets[post];
  const Style style = style_of(posts, range);
  words.clear();
  bool ends_apart = true, is_first = true;
  for (std::size_t at = range.begin; at < range.end && words.size() < kMostWords; ++at) {
    const std::uint8_t flags = posts.flags[at];
    const auto spelling = posts.spellings[posts.tokens.values[at]];
    const Form form = flags & token::kMention                     ? kHandle
                      : flags & token::kHashtag                   ? kHashtag
                      : (flags & token::kSign) == token::kCashtag ? kCashtag
                                                                  : kPlain;
    const bool stands_apart = form == kHandle || form == kCashtag || spelling.size() > 1;
    for (std::size_t piece = 0; piece < spelling.size(); ++piece) {
      const std::uint8_t traits = checked(posts.traits, spelling[piece]);
      // Filled in place: a copy of fields just written one by one stalls the processor.
      Word& word = words.emplace_back();
      word.id = spelling[piece];
      word.spelling = static_cast<std::uint32_t>(&spelling[piece] - posts.spellings.values.data());
      word.token = static_cast<std::uint16_t>(at - range.begin);
      word.form = !piece ? form : form == kHandle ? kHandlePiece : kHashtagPiece;
      word.casing = piece ? kUncased : case_of(flags, style, is_first);
      word.is_stop_word = (traits & (style.is_foreign ? kStopWord | kForeign : +kStopWord)) > 0;
      word.is_no_name = (traits & kNoName) > 0;
      word.after_break = !piece && flags & token::kAfterBreak;
      word.is_apart = piece ? piece == 1 : stands_apart || ends_apart;
    }
    ends_apart = stands_apart;
    is_first = is_first && form == kHandle;
  }
  return style.is_foreign;
}

}  // namespace boun_ti::linking
