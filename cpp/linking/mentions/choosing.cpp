#include "linking/mentions/choosing.hpp"

#include <tuple>

#include "sparse/slots.hpp"

namespace boun_ti::linking {
namespace {

constexpr std::size_t kPostsATask = 2048;

}  // namespace

OwnedRows<Chosen> choose_mentions(const Rows<Mention>& mentions, std::span<const std::int64_t> targets,
                                  std::span<const float> confidences, Workers& workers) {
  if (targets.size() != confidences.size()) throw std::out_of_range("two columns differ in length");
  const auto usage = [&](std::size_t at) { return mentions.values[at].usage; };
  const auto claim = [&](std::size_t at) {
    const Mention& mention = mentions.values[at];
    return std::tuple(targets[mention.usage] < 0, mention.start - mention.end, -confidences[mention.usage], at);
  };
  const Runs runs{mentions.size(), kPostsATask};
  return in_parallel<Chosen>(runs.size(), workers, [&](std::size_t run, OwnedRows<Chosen>& rows) {
    std::vector<std::size_t> sure, kept;
    std::vector<std::size_t> surest;  // for each of the post's targets, among the rows' values
    std::vector<char> is_taken;
    Slots seen;
    for (std::size_t post = runs[run].begin; post < runs[run].end; ++post) {
      sure.clear(), kept.clear(), surest.clear(), is_taken.clear(), seen.clear();
      const Range range = mentions.offsets[post];
      for (std::size_t at = range.begin; at < range.end; ++at) {
        if (checked(confidences, usage(at)) > 0) sure.push_back(at);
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
        const std::uint32_t slot = seen.add(static_cast<std::uint64_t>(targets[usage(at)]));
        if (slot == surest.size()) surest.push_back(rows.values.size());
        rows.values.push_back({static_cast<std::int64_t>(at), false});
        const auto rival = static_cast<std::size_t>(rows.values[surest[slot]].mention);
        if (confidences[usage(at)] > confidences[usage(rival)]) surest[slot] = rows.values.size() - 1;
      }
      for (const std::size_t place : surest) rows.values[place].is_best = true;
      rows.end_row();
    }
  });
}

}  // namespace boun_ti::linking
