// Tokens come back as they were packed, and no bytes whatever lead the reader out of bounds.
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "index/term_codes.hpp"
#include "index/token_code.hpp"
#include "tests/check.hpp"

using namespace boun_ti::index;

namespace {

using Bytes = std::vector<std::uint8_t>;
using Terms = std::vector<std::uint32_t>;
using Offsets = std::vector<std::int64_t>;

void tokens_come_back(const TokenCode& code, std::mt19937& random) {
  const std::size_t count = random() % 20;
  Terms terms;
  Bytes flags;
  while (terms.size() < count) {
    terms.push_back(static_cast<std::uint32_t>(random()) >> (4 + random() % 28));
    flags.push_back(random() & (kCapital | kAfterBreak));
  }
  const Offsets offsets{0, static_cast<std::int64_t>(count / 2), static_cast<std::int64_t>(count)};
  Bytes room(kMostBytesAToken * count);
  Offsets packed_offsets(3), coded_offsets(3);
  pack_tokens(terms, flags, offsets, {room, packed_offsets});

  const Bytes packed(room.begin(), room.begin() + packed_offsets.back());
  const UnpackedRows read = unpack_tokens(nullptr, {packed, packed_offsets});
  CHECK(read.terms == terms && read.flags == flags && read.offsets == offsets);

  // Each token's term is now its place, which the code turns back into the term.
  Terms places;
  while (places.size() < count) places.push_back(static_cast<std::uint32_t>(places.size()));
  pack_tokens(places, flags, offsets, {room, packed_offsets});
  room.resize(static_cast<std::size_t>(packed_offsets.back()));
  Bytes coded_room(TokenCode::kRoomAByte * room.size() + TokenCode::kRoomABoundary * 3);
  code.encode({room, packed_offsets}, terms, {coded_room, coded_offsets});
  const Bytes coded(coded_room.begin(), coded_room.begin() + coded_offsets.back());
  const UnpackedRows decoded = unpack_tokens(&code, {coded, coded_offsets});
  CHECK(decoded.terms == terms && decoded.flags == flags && decoded.offsets == offsets);
}

bool noise_is_refused(const TokenCode* code, std::mt19937& random) {
  Bytes noise(random() % 12);
  for (std::uint8_t& byte : noise) byte = static_cast<std::uint8_t>(random());
  const Offsets offsets{0, static_cast<std::int64_t>(random() % 14) - 1, static_cast<std::int64_t>(random() % 14)};
  try {
    unpack_tokens(code, {noise, offsets});
  } catch (const std::out_of_range&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  std::mt19937 random(1);
  const TokenCode code(TokenCode::fit(Terms(9000, 3), Bytes(9000, kCapital), 100));
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    tokens_come_back(code, random);
    refused += noise_is_refused(round % 2 ? &code : nullptr, random);
  }
  CHECK(refused > 0 && refused < 5000);

  Bytes text(8);
  spell_terms(Terms{1, 64 * 64 + 63}, 3, text);
  CHECK(std::string(text.begin(), text.end()) == "001 10o ");
}
