// From term counts to the stored form of the articles' vectors.
#pragma once

#include "scoring/vectors/articles.hpp"

namespace boun_ti::scoring {

struct EncodedCounts {
  OwnedRows<std::uint16_t, std::uint8_t> common;
  OwnedRows<std::uint32_t, std::uint8_t> rare;
  std::vector<float> norms;
};

EncodedCounts encode_counts(const Rows<std::uint32_t, std::uint32_t>& counts, std::span<const float> idf);

}  // namespace boun_ti::scoring
