// The table of the phrases that name articles. A phrase goes by a key that is rolled from its words' hashes.
#pragma once

#include <array>

#include "ragged/rows.hpp"
#include "scoring/machine.hpp"

namespace boun_ti::index {

constexpr std::size_t kLongestName = 24;

// The key of no words is 0. Stored tables depend on this function.
inline std::uint64_t extended(std::uint64_t key, std::uint64_t word) {
  key = (key * 0xD6E8FEB86659FD93 ^ word) * 0x9E3779B97F4A7C15;
  return key ^ key >> 32;
}

// Returns, for each word, the key of its row up to and including it.
std::vector<std::uint64_t> running_keys(const Rows<std::uint64_t>& hashes);

// Returns a key's place among ascending hashes, or -1.
template <class Key>
std::int64_t place_among(std::span<const Key> keys, Key key) {
  if (keys.empty()) return -1;
  // Keys are spread evenly, so two guesses come within a few places, and touch fewer pages than a binary search.
  const double size = static_cast<double>(keys.size()), scale = size / static_cast<double>(~Key{0});
  const auto within = [&](double place) { return static_cast<std::size_t>(std::clamp(place, 0.0, size - 1)); };
  std::size_t place = within(static_cast<double>(key) * scale);
  for (int guess = 0; guess < 2; ++guess) {
    place = within(static_cast<double>(place) + (static_cast<double>(key) - static_cast<double>(keys[place])) * scale);
  }
  while (place && keys[place] > key) --place;
  while (place + 1 < keys.size() && keys[place] < key) ++place;
  return keys[place] == key ? static_cast<std::int64_t>(place) : -1;
}

// Two bits for each of many slots: a key that falls in it may be a name of several words, or may begin one.
// They end most look-ups before the keys are touched.
enum Mark : unsigned { kIsName = 1, kBeginsName = 2 };

void set_marks(std::span<std::uint8_t> marks, std::span<const std::uint64_t> keys, Mark mark);

class NameTable {
 public:
  // The keys ascend, and the number of bytes of marks is a power of two.
  NameTable(std::span<const std::uint64_t> keys, std::span<const std::uint8_t> marks);

  bool has(std::uint64_t key, Mark mark) const { return marks_of(key) >> (key & 3) * 2 & mark; }
  void expect(std::uint64_t key) const { scoring::prefetch(&marks_of(key)); }

  // Asks for the memory in which `find` will look first.
  void expect_place(std::uint64_t key) const { scoring::prefetch(keys_.data(), (key >> 32) * keys_.size() >> 32 << 3); }

  // Returns the key's place, or -1.
  std::int64_t find(std::uint64_t key) const { return place_among(keys_, key); }

  std::int64_t find_phrase(std::uint64_t key) const { return has(key, kIsName) ? find(key) : -1; }

 private:
  const std::uint8_t& marks_of(std::uint64_t key) const { return marks_[key >> 2 & (marks_.size() - 1)]; }

  std::span<const std::uint64_t> keys_;
  std::span<const std::uint8_t> marks_;
};

// Returns the key of every phrase of several words that the marks take for a name, nested ones included, in no order.
// The second list has those whose first and last words have capitals. `hashes` has one for each term.
std::array<std::vector<std::uint64_t>, 2> likely_names(const Rows<std::uint32_t>& texts,
                                                       std::span<const std::uint8_t> flags,
                                                       std::span<const std::uint64_t> hashes, const NameTable& table);

}  // namespace boun_ti::index
