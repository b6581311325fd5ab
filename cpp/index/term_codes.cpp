#include "index/term_codes.hpp"

#include <cstring>
#include <stdexcept>

namespace boun_ti::index {
namespace {

constexpr std::size_t kMostDigits = 6;

// Six digits and a space, as a little-endian word.
std::uint64_t spelling_of(std::uint64_t term) {
  std::uint64_t word = ' ';
  for (std::size_t digit = 0; digit < kMostDigits; ++digit) word = word << 8 | ('0' + (term >> 6 * digit & 63));
  return word;
}

}  // namespace

OwnedRows<std::uint8_t> spell_terms(const Rows<std::uint32_t>& terms, std::uint32_t first_term, std::size_t digits) {
  if (digits < 1 || digits > kMostDigits) throw std::out_of_range("a term has one to six digits");
  const auto is_spelt = [first_term](std::uint32_t term) { return term >= first_term; };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(terms.values, is_spelt));
  OwnedRows<std::uint8_t> text{std::vector<std::uint8_t>(count * (digits + 1) + sizeof(std::uint64_t))};
  std::uint8_t* next = text.values.data();
  for (std::size_t row = 0; row < terms.size(); ++row) {
    // Every term is written, and one that is left out is written over: a branch would often be foretold wrongly.
    for (const std::uint32_t term : terms[row]) {
      const std::uint64_t word = spelling_of(term) >> 8 * (kMostDigits - digits);
      std::memcpy(next, &word, sizeof word);
      next += is_spelt(term) * (digits + 1);
    }
    text.offsets.push_back(next - text.values.data());
  }
  text.values.resize(static_cast<std::size_t>(text.offsets.back()));
  return text;
}

}  // namespace boun_ti::index
