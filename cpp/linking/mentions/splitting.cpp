#include "linking/mentions/splitting.hpp"

#include <limits>

namespace boun_ti::linking {
namespace {

constexpr std::size_t kLongestWord = 24;  // bytes
constexpr std::size_t kTagsATask = 512;

enum class Kind { kWord, kDigit, kLetter, kUnderscore };

struct Step {
  float cost;
  std::size_t start;
  Kind kind;
};

Step passing(std::uint8_t byte, std::size_t start, float letter_cost) {
  if (byte == '_') return {0, start, Kind::kUnderscore};
  if (byte >= '0' && byte <= '9') return {0, start, Kind::kDigit};
  return {(byte & 0xC0) == 0x80 ? 0 : letter_cost, start, Kind::kLetter};
}

float cost_of(std::span<const Dictionary> dictionaries, text::StringColumn key) {
  for (const Dictionary& dictionary : dictionaries) {
    const std::int64_t word = text::find_string(dictionary.slots, dictionary.words, key, 0);
    if (word >= 0) return checked(dictionary.costs, static_cast<std::size_t>(word));
  }
  return std::numeric_limits<float>::infinity();
}

// Finds, for each end, the last step of the cheapest way there.
void walk(text::StringColumn tags, std::size_t row, std::span<const Dictionary> dictionaries, float letter_cost,
          std::vector<Step>& best) {
  const auto tag = tags.at(row);
  best.assign(tag.size() + 1, {});
  for (std::size_t end = 1; end <= tag.size(); ++end) {
    best[end] = passing(tag[end - 1], end - 1, letter_cost);
    best[end].cost += best[end - 1].cost;
    for (std::size_t start = end - std::min(end, kLongestWord); start + 1 < end; ++start) {
      if (best[start].cost >= best[end].cost) continue;
      const std::int64_t bounds[] = {tags.offsets[row] + static_cast<std::int64_t>(start),
                                     tags.offsets[row] + static_cast<std::int64_t>(end)};
      const float cost = best[start].cost + cost_of(dictionaries, {tags.data, bounds});
      if (cost < best[end].cost) best[end] = {cost, start, Kind::kWord};
    }
  }
}

}  // namespace

OwnedRows<Piece> split_tags(text::StringColumn tags, std::span<const Dictionary> dictionaries, float letter_cost,
                            Workers& workers) {
  const Runs runs{tags.size(), kTagsATask};
  return in_parallel<Piece>(runs.size(), workers, [&](std::size_t run, OwnedRows<Piece>& rows) {
    std::vector<Step> best;
    for (std::size_t tag = runs[run].begin; tag < runs[run].end; ++tag) {
      walk(tags, tag, dictionaries, letter_cost, best);
      for (std::size_t end = best.size() - 1; end;) {
        const Kind kind = best[end].kind;
        std::size_t start = best[end].start;
        while (start && kind != Kind::kWord && best[start].kind == kind) start = best[start].start;
        if (kind != Kind::kUnderscore) {
          rows.values.push_back(
              {tags.offsets[tag] + static_cast<std::int64_t>(start), static_cast<std::int64_t>(end - start)});
        }
        end = start;
      }
      std::reverse(rows.values.begin() + rows.offsets.back(), rows.values.end());
      rows.end_row();
    }
  });
}

}  // namespace boun_ti::linking
