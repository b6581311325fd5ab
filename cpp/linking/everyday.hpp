// How posts on no subject use names. `linking/model/everyday.py` counts them.
#pragma once

#include <cmath>

#include "index/names.hpp"

namespace boun_ti::linking {

class Everyday {
 public:
  // Both figures are stored in a byte.
  static constexpr int kRaritySteps = 8, kCapitalsSteps = 16, kUnknown = 255;

  struct Use {
    float rate;      // the logarithm of the share of posts that use it
    float capitals;  // how often they give it a capital
  };

  // The high halves of names' keys, ascending. A last row of the other columns stands for every rarer name.
  Everyday(std::span<const std::uint32_t> keys, std::span<const std::uint8_t> rarities,
           std::span<const std::uint8_t> capitals)
      : keys_(keys), rarities_(of_size(rarities, keys.size() + 1)), capitals_(of_size(capitals, keys.size() + 1)) {}

  Use of(std::uint64_t key) const {
    const std::int64_t place = index::place_among(keys_, static_cast<std::uint32_t>(key >> 32));
    return at(place < 0 ? keys_.size() : static_cast<std::size_t>(place));
  }

  float least_rate() const { return at(keys_.size()).rate; }

 private:
  Use at(std::size_t row) const {
    return {rarities_[row] / -float{kRaritySteps},
            capitals_[row] == kUnknown ? NAN : capitals_[row] / float{kCapitalsSteps}};
  }

  std::span<const std::uint32_t> keys_;
  std::span<const std::uint8_t> rarities_, capitals_;
};

}  // namespace boun_ti::linking
