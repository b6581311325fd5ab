// A table that numbers keys, and stays in the processor's cache while they are few.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace boun_ti {

// Numbers keys from 0 in the order that they first come.
class Slots {
 public:
  static constexpr std::uint32_t kAbsent = ~std::uint32_t{0};

  explicit Slots(std::size_t expected = 0) { make_room(expected); }

  std::size_t size() const { return keys_.size(); }
  std::uint64_t key(std::size_t slot) const { return keys_[slot]; }
  std::uint32_t find(std::uint64_t key) const { return table_[place_of(key)]; }

  // Takes time in proportion to the keys, and not to the largest table that there has been.
  void clear() {
    if (size() * kSparseness * 8 > table_.size()) {
      std::ranges::fill(table_, kAbsent);
      return keys_.clear();
    }
    // The last key goes first, so each is still found along the path on which it was placed.
    for (; !keys_.empty(); keys_.pop_back()) table_[place_of(keys_.back())] = kAbsent;
  }

  std::uint32_t add(std::uint64_t key) {
    std::uint32_t& entry = table_[place_of(key)];
    if (entry != kAbsent) return entry;
    const std::uint32_t slot = entry = static_cast<std::uint32_t>(size());
    keys_.push_back(key);
    if (size() * kSparseness > table_.size()) make_room(2 * size());
    return slot;
  }

 private:
  // Most look-ups miss, and in a sparse table a miss ends at its first probe.
  static constexpr std::size_t kSparseness = 4, kLeastRoom = 2048;

  std::size_t place_of(std::uint64_t key) const {
    auto place = static_cast<std::size_t>(key * 0x9E3779B97F4A7C15 >> shift_);
    while (table_[place] != kAbsent && keys_[table_[place]] != key) place = (place + 1) & (table_.size() - 1);
    return place;
  }

  void make_room(std::size_t keys) {
    table_.assign(std::bit_ceil(std::max<std::size_t>(keys * kSparseness, kLeastRoom)), kAbsent);
    shift_ = 64 - std::countr_zero(table_.size());
    for (std::uint32_t slot = 0; slot < size(); ++slot) table_[place_of(keys_[slot])] = slot;
  }

  std::vector<std::uint64_t> keys_;
  std::vector<std::uint32_t> table_;
  int shift_ = 0;
};

}  // namespace boun_ti
