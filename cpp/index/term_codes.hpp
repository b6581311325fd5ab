// Term ids spelt as words of one length, which Tantivy indexes much faster than the terms themselves.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ragged/rows.hpp"

namespace boun_ti::index {

// Returns each row's terms from `first_term` on, each as `digits` base-64 digits from '0' on, highest first, and a
// space. Throws std::out_of_range unless `digits` is from 1 to 6.
OwnedRows<std::uint8_t> spell_terms(const Rows<std::uint32_t>& terms, std::uint32_t first_term, std::size_t digits);

}  // namespace boun_ti::index
