#include "linking/choosing.hpp"

#include <tuple>

#include "sparse/slots.hpp"

namespace boun_ti::linking {
namespace {

constexpr std::size_t kPostsATask = 2048;

}  // namespace

OwnedRows<Link> choose_links(const Rows<Mention>& mentions, std::span<const Meaning> meanings, Workers& workers) {
  const auto claim = [&](std::size_t at) {
    const Mention& mention = mentions.values[at];
    const Meaning& meaning = meanings[mention.usage];
    return std::tuple(meaning.target < 0, mention.start - mention.end, -meaning.confidence, at);
  };
  const Runs runs{mentions.size(), kPostsATask};
  return in_parallel<Link>(runs.size(), workers, [&](std::size_t run, OwnedRows<Link>& rows) {
    std::vector<std::size_t> sure, kept;
    std::vector<std::size_t> surest;  // for each of the post's targets, among the rows' values
    std::vector<char> is_taken;
    Slots seen;
    for (std::size_t post = runs[run].begin; post < runs[run].end; ++post) {
      sure.clear(), kept.clear(), surest.clear(), is_taken.clear(), seen.clear();
      const Range range = mentions.offsets[post];
      for (std::size_t at = range.begin; at < range.end; ++at) {
        if (checked(meanings, mentions.values[at].usage).confidence > 0) sure.push_back(at);
      }
      std::ranges::sort(sure, {}, claim);
      for (const std::size_t at : sure) {
        const Mention& mention = mentions.values[at];
        if (mention.start >= mention.end) throw std::out_of_range("a mention has no words");
        if (is_taken.size() < mention.end) is_taken.resize(mention.end);
        const auto words = std::span(is_taken).subspan(mention.start, std::size_t{mention.end} - mention.start);
        if (std::ranges::count(words, 1)) continue;
        std::ranges::fill(words, 1);
        kept.push_back(at);
      }
      std::ranges::sort(kept);
      for (const std::size_t at : kept) {
        const Mention& mention = mentions.values[at];
        const Meaning& meaning = meanings[mention.usage];
        const std::uint32_t slot = seen.add(static_cast<std::uint64_t>(meaning.target));
        if (slot == surest.size()) surest.push_back(rows.values.size());
        rows.values.push_back({mention.usage, mention.first_token, mention.last_token, false});
        if (meaning.confidence > meanings[rows.values[surest[slot]].usage].confidence)
          surest[slot] = rows.values.size() - 1;
      }
      for (const std::size_t place : surest) rows.values[place].is_best = true;
      rows.end_row();
    }
  });
}

std::vector<std::int64_t> renumber_usages(std::span<Link> links, std::size_t usages) {
  std::vector<std::uint32_t> places(usages);
  for (const Link& link : links) places.at(link.usage) = 1;
  std::vector<std::int64_t> used;
  for (std::size_t usage = 0; usage < usages; ++usage) {
    if (!places[usage]) continue;
    places[usage] = static_cast<std::uint32_t>(used.size());
    used.push_back(static_cast<std::int64_t>(usage));
  }
  for (Link& link : links) link.usage = places[link.usage];
  return used;
}

}  // namespace boun_ti::linking
