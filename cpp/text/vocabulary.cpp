#include "text/vocabulary.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <stdexcept>

#include "scoring/machine.hpp"

namespace boun_ti::text {
namespace {

using Bytes = std::span<const std::uint8_t>;

static_assert(std::endian::native == std::endian::little, "stored hashes assume little-endian words");

constexpr std::uint64_t kTagBits = 0xFFFFFFFF00000000;
constexpr std::size_t kLookAhead = 64;

// The mask of a word's first bytes, for the first and the second word of a string of up to kShortBytes.
constexpr std::size_t kShortBytes = 16;
constexpr auto kMasks = [] {
  std::array<std::array<std::uint64_t, 2>, kShortBytes + 1> masks{};
  for (std::size_t length = 1; length <= kShortBytes; ++length) {
    masks[length] = masks[length - 1];
    masks[length][(length - 1) / 8] |= std::uint64_t{255} << (length - 1) % 8 * 8;
  }
  return masks;
}();

// Up to the first kShortBytes of a string. Reading past it, but within its column, saves a branch on the length.
struct Head {
  std::uint64_t first = 0, second = 0;

  Head() = default;
  Head(Bytes bytes, Bytes column) {
    const std::size_t length = std::min(bytes.size(), kShortBytes);
    std::array<std::uint64_t, 2> words{};
    if (column.data() + column.size() - bytes.data() >= static_cast<std::ptrdiff_t>(kShortBytes)) {
      std::memcpy(words.data(), bytes.data(), kShortBytes);
    } else if (length > 0) {
      std::memcpy(words.data(), bytes.data(), length);
    }
    first = words[0] & kMasks[length][0];
    second = words[1] & kMasks[length][1];
  }
};

inline std::uint64_t mix(std::uint64_t value) {
  value *= 0x9E3779B97F4A7C15;
  value ^= value >> 32;
  value *= 0xD6E8FEB86659FD93;
  return value ^ (value >> 32);
}

inline Bytes checked(const StringColumn& column, std::size_t row) {
  if (row + 1 >= column.offsets.size()) throw std::out_of_range("a string's id is out of range");
  const auto start = static_cast<std::uint64_t>(column.offsets[row]);
  const auto end = static_cast<std::uint64_t>(column.offsets[row + 1]);
  if (start > end || end > column.data.size()) throw std::out_of_range("a string's offsets are out of range");
  return column.data.subspan(start, end - start);
}

struct Key {
  Bytes bytes;
  Head head;
  std::uint64_t hash;
};

inline Key key_at(const StringColumn& column, std::size_t row) {
  const Bytes bytes = checked(column, row);
  const Head head(bytes, column.data);
  std::uint64_t hash = mix(head.first + bytes.size() * 0xA0761D6478BD642F);
  const std::uint64_t if_longer = std::uint64_t{0} - (bytes.size() > 8);
  hash ^= (hash ^ mix(hash ^ head.second)) & if_longer;
  for (std::size_t done = kShortBytes; done < bytes.size(); done += 8) {
    hash = mix(hash ^ Head(bytes.subspan(done), column.data).first);
  }
  return {bytes, head, hash};
}

inline bool is_same(const Key& key, Bytes held, const StringColumn& known) {
  const Head head(held, known.data);
  if ((head.first ^ key.head.first) | (head.second ^ key.head.second) | (held.size() ^ key.bytes.size())) return false;
  return held.size() <= kShortBytes || std::memcmp(held.data(), key.bytes.data(), held.size()) == 0;
}

inline std::size_t id_in(std::uint64_t slot) { return static_cast<std::uint32_t>(slot) - std::size_t{1}; }

inline void check_size(std::span<const std::uint64_t> slots) {
  if (!std::has_single_bit(slots.size())) throw std::out_of_range("the table of strings has a wrong size");
}

// The slot that holds the key, or the empty one where it belongs.
inline std::size_t probe(std::span<const std::uint64_t> slots, const StringColumn& known, const Key& key) {
  const std::size_t mask = slots.size() - 1;
  std::size_t place = (key.hash >> 32) & mask;
  for (std::size_t tries = 0; tries <= mask; ++tries, place = (place + 1) & mask) {
    const std::uint64_t slot = slots[place];
    if (slot == 0) return place;
    if ((slot ^ key.hash) & kTagBits) continue;
    if (is_same(key, checked(known, id_in(slot)), known)) return place;
  }
  throw std::out_of_range("the table of strings has no empty slot");
}

// Finding a key takes three reads, each of which tells where the next is: its slot, its offsets and its bytes. A run of
// keys starts each read together, so that their cache misses overlap. `row_at(i)` is the i-th of `count` keys.
template <class RowAt, class Visit>
void for_each_key(std::span<const std::uint64_t> slots, const StringColumn& known, const StringColumn& keys,
                  std::size_t count, RowAt row_at, Visit visit) {
  check_size(slots);
  std::array<Key, kLookAhead> run;
  const auto home = [&](const Key& key) { return &slots[(key.hash >> 32) & (slots.size() - 1)]; };
  for (std::size_t first = 0; first < count; first += kLookAhead) {
    const std::size_t length = std::min(kLookAhead, count - first);
    for (std::size_t i = 0; i < length; ++i) scoring::prefetch(home(run[i] = key_at(keys, row_at(first + i))));
    for (std::size_t i = 0; i < length; ++i) {
      scoring::prefetch(known.offsets.data(), id_in(*home(run[i])) * sizeof known.offsets[0]);
    }
    for (std::size_t i = 0; i < length; ++i) {
      const std::size_t id = std::min(id_in(*home(run[i])), known.size());
      if (known.size() > 0) scoring::prefetch(known.data.data(), static_cast<std::size_t>(known.offsets[id]));
    }
    for (std::size_t i = 0; i < length; ++i) visit(row_at(first + i), run[i]);
  }
}

inline std::uint32_t add_key(GrowingVocabulary& vocabulary, const Key& key) {
  std::uint64_t& slot = vocabulary.slots[probe(vocabulary.slots, {vocabulary.data, vocabulary.offsets}, key)];
  if (slot == 0) {
    const auto start = static_cast<std::size_t>(vocabulary.offsets[vocabulary.size]);
    if (vocabulary.size + 1 >= vocabulary.offsets.size() || start + key.bytes.size() > vocabulary.data.size()) {
      throw std::length_error("the table of strings is full");
    }
    std::ranges::copy(key.bytes, vocabulary.data.subspan(start).begin());
    vocabulary.offsets[++vocabulary.size] = static_cast<std::int64_t>(start + key.bytes.size());
    slot = (key.hash & kTagBits) | vocabulary.size;
  }
  return static_cast<std::uint32_t>(id_in(slot));
}

// An entry is a string's head, and its length + 1 above its id. A string has one place, which any other may take.
class RecentStrings {
 public:
  explicit RecentStrings(std::span<std::uint64_t> words)
      : words_(words.data()), mask_(words.size() / kRecentWords - 1) {
    if (!std::has_single_bit(mask_ + 1)) throw std::out_of_range("the recent strings have a wrong size");
  }

  // Sets `id`, and tells whether it is the string's. It takes no branch, so many look-ups overlap.
  bool find(const Head& head, std::uint64_t length, std::uint32_t& id) const {
    const std::uint64_t* entry = entry_of(head);
    id = static_cast<std::uint32_t>(entry[2]);
    return !((entry[0] ^ head.first) | (entry[1] ^ head.second) | (entry[2] >> 32 ^ (length + 1)));
  }

  void remember(const Key& key, std::uint32_t id) {
    const std::array entry{key.head.first, key.head.second, std::uint64_t{key.bytes.size() + 1} << 32 | id};
    if (key.bytes.size() <= kShortBytes) std::ranges::copy(entry, entry_of(key.head));
  }

 private:
  std::uint64_t* entry_of(const Head& head) const {
    const std::uint64_t hash = (head.first ^ head.first >> 29 ^ head.second) * 0x9E3779B97F4A7C15;
    return words_ + (hash >> 44 & mask_) * kRecentWords;
  }

  std::uint64_t* words_;
  std::size_t mask_;
};

}  // namespace

Bytes StringColumn::at(std::size_t row) const { return checked(*this, row); }

void hash_strings(StringColumn strings, std::span<std::uint64_t> hashes) {
  for (std::size_t row = 0; row < strings.size(); ++row) hashes[row] = key_at(strings, row).hash;
}

std::int64_t find_string(std::span<const std::uint64_t> slots, StringColumn known, StringColumn keys, std::size_t row) {
  check_size(slots);
  return std::int64_t{static_cast<std::uint32_t>(slots[probe(slots, known, key_at(keys, row))])} - 1;
}

void find_strings(std::span<const std::uint64_t> slots, StringColumn known, StringColumn keys,
                  std::span<std::int64_t> ids) {
  for_each_key(slots, known, keys, keys.size(), std::identity{}, [&](std::size_t row, const Key& key) {
    ids[row] = static_cast<std::int64_t>(static_cast<std::uint32_t>(slots[probe(slots, known, key)])) - 1;
  });
}

void add_strings(GrowingVocabulary& vocabulary, StringColumn keys, std::span<std::uint32_t> ids) {
  const StringColumn known{vocabulary.data, vocabulary.offsets};
  if (vocabulary.recent.empty()) {
    const auto add = [&](std::size_t row, const Key& key) { ids[row] = add_key(vocabulary, key); };
    return for_each_key(vocabulary.slots, known, keys, keys.size(), std::identity{}, add);
  }
  RecentStrings recent(vocabulary.recent);
  std::array<std::size_t, 4 * kLookAhead> missed;
  for (std::size_t first = 0; first < keys.size(); first += missed.size()) {
    std::size_t misses = 0;
    for (std::size_t row = first, end = std::min(first + missed.size(), keys.size()); row < end; ++row) {
      const Bytes bytes = checked(keys, row);
      missed[misses] = row;
      misses += !recent.find({bytes, keys.data}, bytes.size(), ids[row]);
    }
    const auto add = [&](std::size_t row, const Key& key) {
      recent.remember(key, ids[row] = add_key(vocabulary, key));
    };
    for_each_key(vocabulary.slots, known, keys, misses, [&](std::size_t miss) { return missed[miss]; }, add);
  }
}

void rehash(std::span<const std::uint64_t> from, std::span<std::uint64_t> to) {
  if (!std::has_single_bit(to.size()) || to.size() < from.size()) throw std::length_error("the new table is too small");
  const std::size_t mask = to.size() - 1;
  for (const std::uint64_t slot : from) {
    if (slot == 0) continue;
    std::size_t place = (slot >> 32) & mask;
    while (to[place] != 0) place = (place + 1) & mask;
    to[place] = slot;
  }
}

}  // namespace boun_ti::text
