// From term counts to the stored form of the articles' vectors.
#pragma once

#include "scoring/vectors/articles.hpp"

namespace boun_ti::scoring {

struct EncodedCounts {
  OwnedCsrRows<std::uint16_t, std::uint8_t> common;
  OwnedCsrRows<std::uint32_t, std::uint8_t> rare;
  std::vector<float> norms;
};

EncodedCounts encode_counts(const CsrRows<std::uint32_t, std::uint32_t>& counts, std::span<const float> idf);

}  // namespace boun_ti::scoring
