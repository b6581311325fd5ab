// An open-addressing table from byte strings to dense ids, in arrays that the caller owns or maps.
//
// A slot is 0 when empty, and otherwise (high half of the hash) << 32 | (id + 1). The number of slots is a
// power of two. Indexes store the slots, so the hash is part of their format.
#pragma once

#include <cstdint>
#include <span>

namespace boun_ti::text {

struct StringColumn {
  std::span<const std::uint8_t> data;
  std::span<const std::int64_t> offsets;

  std::size_t size() const { return offsets.empty() ? 0 : offsets.size() - 1; }
  // Throws std::out_of_range where the offsets are damaged.
  std::span<const std::uint8_t> at(std::size_t row) const;
};

// A table with room to grow: `size` strings are in use.
struct GrowingVocabulary {
  std::span<std::uint64_t> slots;
  std::span<std::uint8_t> data;
  std::span<std::int64_t> offsets;
  std::size_t size;
  // Remembers short strings that were met lately, kRecentWords words each, in less room than the rest. It starts as
  // zeros, and has a power of two of entries, or none.
  std::span<std::uint64_t> recent{};
};

inline constexpr std::size_t kRecentWords = 3;

void hash_strings(StringColumn strings, std::span<std::uint64_t> hashes);

// Returns the id of one of the keys, or -1.
std::int64_t find_string(std::span<const std::uint64_t> slots, StringColumn known, StringColumn keys, std::size_t row);

// Gives each key its id, or -1.
void find_strings(std::span<const std::uint64_t> slots, StringColumn known, StringColumn keys,
                  std::span<std::int64_t> ids);

// Gives each key its id, adding new keys in order. The caller leaves room for all of them to be new.
void add_strings(GrowingVocabulary& vocabulary, StringColumn keys, std::span<std::uint32_t> ids);

// Moves the entries of `from` into the empty table `to`.
void rehash(std::span<const std::uint64_t> from, std::span<std::uint64_t> to);

}  // namespace boun_ti::text
