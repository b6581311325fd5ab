// Articles' titles as vectors.
#pragma once

#include "linking/wiki.hpp"
#include "sparse/vectors.hpp"
#include "text/token_flags.hpp"

namespace boun_ti::linking {

// Returns a unit vector of each title. `ids` has the index's term, or -1, for each that the titles have.
inline OwnedRows<Entry> weigh_titles(const Wiki& wiki, const Rows<std::uint32_t>& titles,
                                     std::span<const std::uint8_t> flags, std::span<const std::int64_t> ids) {
  beside(flags, titles);
  OwnedRows<Entry> vectors;
  Accumulator sum;
  for (std::size_t title = 0; title < titles.size(); ++title) {
    const Range range = titles.offsets[title];
    for (std::size_t at = range.begin; at < range.end; ++at) {
      const std::int64_t id = checked(ids, titles.values[at]);
      if (id >= 0 && !(flags[at] & token::kStop)) sum.add(wiki.head_of(static_cast<std::uint32_t>(id)), 1);
    }
    sum.weigh(wiki.idf);
    sum.flush(vectors);
  }
  return vectors;
}

}  // namespace boun_ti::linking
