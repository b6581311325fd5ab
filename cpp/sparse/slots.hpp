// A table that numbers keys, and stays in the processor's cache while they are few.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "scoring/machine.hpp"

namespace boun_ti {

// Numbers keys from 0 in the order that they first come.
class Slots {
 public:
  static constexpr std::uint32_t kAbsent = ~std::uint32_t{0};

  explicit Slots(std::size_t expected = 0) { make_room(expected); }

  std::size_t size() const { return size_; }
  std::uint64_t key(std::size_t slot) const { return keys_[slot + 1]; }
  std::uint32_t find(std::uint64_t key) const { return table_[place_of(key)] - 1; }
  void expect(std::uint64_t key) const { scoring::prefetch(&table_[home_of(key)]); }

  // Takes time in proportion to the keys, and not to the largest table that there has been.
  void clear() {
    if (size() * kSparseness * 8 > table_.size()) {
      std::ranges::fill(table_, 0);
      size_ = 0;
    }
    // The last key goes first, so each is still found along the path on which it was placed.
    for (; size_; --size_) table_[place_of(keys_[size_])] = 0;
  }

  // Without a branch on whether the key is new, which cannot be predicted.
  std::uint32_t add(std::uint64_t key) {
    std::uint32_t& entry = table_[place_of(key)];
    const std::uint32_t is_new = !entry, number = entry | static_cast<std::uint32_t>(size_ + 1) * is_new;
    keys_[size_ + 1] = key;
    entry = number;
    size_ += is_new;
    if (size_ + 1 == keys_.size()) make_room(2 * size_);
    return number - 1;
  }

 private:
  // Most look-ups miss, and in a sparse table a miss ends at its first probe.
  static constexpr std::size_t kSparseness = 4, kLeastRoom = 2048;

  std::size_t home_of(std::uint64_t key) const { return static_cast<std::size_t>(key * 0x9E3779B97F4A7C15 >> shift_); }

  std::size_t place_of(std::uint64_t key) const {
    std::size_t place = home_of(key);
    // One test for both ways to end, so a hit and a miss take the same branch.
    while (std::min<std::uint64_t>(table_[place], keys_[table_[place]] ^ key)) {
      place = (place + 1) & (table_.size() - 1);
    }
    return place;
  }

  void make_room(std::size_t keys) {
    table_.assign(std::bit_ceil(std::max<std::size_t>(keys * kSparseness, kLeastRoom)), 0);
    shift_ = 64 - std::countr_zero(table_.size());
    keys_.resize(table_.size() / kSparseness + 1);
    for (std::uint32_t number = 1; number <= size_; ++number) table_[place_of(keys_[number])] = number;
  }

  // The table holds each key's place among these, from 1, or else 0.
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint32_t> table_;
  std::size_t size_ = 0;
  int shift_ = 0;
};

}  // namespace boun_ti
