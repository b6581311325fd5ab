// The words that a hashtag or an account's name is made of.
#pragma once

#include "ragged/rows.hpp"
#include "text/vocabulary.hpp"

namespace boun_ti::linking {

struct Dictionary {
  std::span<const std::uint64_t> slots;
  text::StringColumn words;
  std::span<const float> costs;
};

// A place in the bytes of the tags.
struct Piece {
  std::int64_t start, length;
};

// Returns, for each tag, the pieces that spell it at the least cost. The first dictionary that has a word gives its
// cost. A number is free, an underscore is no piece, and letters that no word spells cost `letter_cost` each.
OwnedRows<Piece> split_tags(text::StringColumn tags, std::span<const Dictionary> dictionaries, float letter_cost,
                            Workers& workers);

}  // namespace boun_ti::linking
