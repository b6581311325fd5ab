// The first tokens of articles. Reading no further makes a long article cost, and score, as a short one does.
#pragma once

#include "index/token_code.hpp"
#include "sparse/vectors.hpp"

namespace boun_ti::index {

// Article i has the packed tokens from `starts[i]` up to `ends[i]`, of which `most` are read.
struct Openings {
  std::span<const std::uint8_t> bytes;
  std::span<const std::int64_t> starts, ends;
  std::size_t most;
  const TokenCode* code = nullptr;
};

struct Token {
  std::uint32_t term;
  std::uint8_t flags;
};

struct Weighing {
  std::uint32_t stop_words;              // the terms below this are left out
  std::span<const std::uint32_t> heads;  // the form that each of the commonest terms counts as
  std::span<const float> idf;
  std::size_t lead;  // this many tokens, which say what the subject is, count `lead_weight` times
  float lead_weight;
};

// Both throw std::out_of_range where the bytes are damaged.
OwnedRows<Token> read_openings(const Openings& openings, Workers& workers);
OwnedRows<Entry> weigh_openings(const Openings& openings, const Weighing& weighing, Workers& workers);

}  // namespace boun_ti::index
