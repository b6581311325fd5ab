// Reads the articles' stored tokens. The arrays are mapped, so damage to them throws scoring::Damaged or
// std::out_of_range.
#pragma once

#include "index/token_code.hpp"
#include "sparse/vectors.hpp"

namespace boun_ti::index {

struct Passages {
  std::span<const std::uint8_t> bytes;
  std::span<const std::int64_t> section_offsets, article_sections;
  // Without a code, tokens are packed in bytes and the lists are not read.
  const TokenCode* code = nullptr;
  std::span<const std::uint16_t> common_terms{};
  std::span<const std::uint32_t> rare_terms{};
  std::span<const std::int64_t> common_offsets{}, rare_offsets{};
};

// Reading no further than `most` tokens makes a long article cost, and score, as a short one does.
struct Openings {
  std::span<const std::int64_t> articles;
  std::size_t most;
};

struct Tokens {
  std::vector<std::uint32_t> terms;
  std::vector<std::uint8_t> flags;
  std::vector<std::int64_t> section_offsets{0};   // among the tokens
  std::vector<std::int64_t> article_sections{0};  // among the sections that were reached
};

Tokens read_openings(const Passages& passages, Openings openings);

struct Weighing {
  std::uint32_t stop_words;              // the terms below this are left out
  std::span<const std::uint32_t> heads;  // the form that each of the commonest terms counts as
  std::span<const float> idf;
  std::size_t lead;  // this many tokens, which say what the subject is, count `lead_weight` times
  float lead_weight;
};

OwnedRows<Entry> weigh_openings(const Passages& passages, Openings openings, const Weighing& weighing,
                                Workers& workers);

}  // namespace boun_ti::index
