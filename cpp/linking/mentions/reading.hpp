// A post as a run of words, with its hashtags and handles spelt out, and how each word is written.
#pragma once

#include "linking/mentions/shapes.hpp"
#include "ragged/rows.hpp"

namespace boun_ti::linking {

struct Posts {
  Rows<std::uint32_t> tokens;  // each is a row of `spellings`
  std::span<const std::uint8_t> flags;
  Rows<std::uint32_t> spellings;  // a token's word, and then its pieces if it has any
  std::span<const std::uint8_t> traits;
};

struct Word {
  std::uint32_t id;
  std::uint32_t spelling;  // its place among all the spellings' values
  std::uint16_t token;
  Form form;
  Case casing;
  bool is_stop_word, is_no_name, after_break;
  bool is_apart;  // no name runs from the word before into this one
};

// Reads one post into `words`, and returns whether it is in another language than the index.
bool read_post(const Posts& posts, std::size_t post, std::vector<Word>& words);

// A quick test, which every post with a run of capitalised words passes.
bool has_adjacent_capitals(const Posts& posts, std::size_t post);

}  // namespace boun_ti::linking
