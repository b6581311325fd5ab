// From the packed tokens of a build's part to the coded passages of the index.
#pragma once

#include "index/token_code.hpp"
#include "ragged/rows.hpp"

namespace boun_ti::index {

// Terms are in the part's own numbering. All that take one throw std::out_of_range where its columns do not fit.
struct PartTokens {
  Rows<std::uint8_t> sections;
  Offsets page_sections;
  Rows<std::uint32_t> page_terms;           // the counted ones, in the order that each page first uses them
  std::span<const std::uint32_t> term_ids;  // in the index
};

// Returns how often these pages use each symbol.
std::vector<std::int64_t> count_symbols(const PartTokens& part, std::span<const std::int64_t> pages);

// The bytes that coding some of a part's pages, each once, may write.
std::size_t room_to_encode(const PartTokens& part);

// Writes the pages' sections into `room`, and returns their offsets.
std::vector<std::int64_t> encode_passages(const TokenCode& code, const PartTokens& part,
                                          std::span<const std::int64_t> pages, std::span<std::uint8_t> room);

}  // namespace boun_ti::index
