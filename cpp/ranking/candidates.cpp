#include "ranking/candidates.hpp"

#include <utility>

#include "linking/candidates.hpp"

namespace boun_ti::ranking {
namespace {

constexpr std::size_t kSetsATask = 16;
// This does not depend on --top, so a shorter list is the start of a longer one.
constexpr std::size_t kMostLinked = 150;
// An article that fewer of a set's voices link than this is no subject of it.
constexpr double kLeastShare = 0.001;
// By form. An event's own hashtag is in every post, whatever the post is about, and so are its pieces.
// A handle is mostly who is spoken to.
constexpr std::array kFormWeights{1.0f, 0.5f, 0.125f, 0.35f, 0.125f, 1.0f};
constexpr double kUbiquity = 4;

struct Use {
  std::int64_t article;
  std::uint32_t usage;
  float voices;
};

// `uses` are those of one article.
Candidate weighed(const Usages& usages, Row set, double size, std::span<const Use> uses) {
  double voices = 0, weight = 0, plain_weight = 0;
  std::pair<float, std::int64_t> leading{0, -1};
  for (const Use& use : uses) {
    const float confidence = checked(usages.confidences, use.usage);
    const std::uint8_t form = checked(usages.forms, use.usage);
    float part = use.voices * (confidence * confidence) * kFormWeights.at(form);
    // A piece of a tag that nearly every post has tells what they were collected by.
    if (form == linking::kHashtagPiece) part = static_cast<float>(part / (1 + kUbiquity * use.voices / size));
    leading = std::max(leading, {part, use.usage});
    voices += use.voices, weight += part, plain_weight += form == linking::kPlain ? part : 0;
  }
  return {static_cast<std::int64_t>(set),
          uses[0].article,
          leading.second,
          static_cast<float>(voices),
          static_cast<float>(weight),
          static_cast<float>(plain_weight),
          NAN};
}

std::vector<Candidate> linked(const linking::Wiki& wiki, const Usages& usages, const Sets& sets, Row set) {
  const auto [used, voices] = sets.usages[set];
  std::vector<Use> uses;
  for (Row at = 0; at < used.size(); ++at) {
    const std::int64_t target = checked(usages.targets, used[at]);
    if (target < std::ssize(wiki.articles)) uses.push_back({target, used[at], voices[at]});
  }
  std::ranges::stable_sort(uses, {}, &Use::article);
  const auto size = static_cast<double>(checked(sets.voices, set));
  std::vector<Candidate> found;
  for (auto first = uses.begin(); first != uses.end();) {
    const auto end = std::find_if(first, uses.end(), [&](const Use& use) { return use.article != first->article; });
    const Candidate candidate = weighed(usages, set, size, {first, end});
    if (candidate.voices >= kLeastShare * size) found.push_back(candidate);
    first = end;
  }
  std::ranges::sort(found, {}, [](const Candidate& one) { return std::pair(-one.weight, one.article); });
  found.resize(std::min(found.size(), kMostLinked));
  return found;
}

}  // namespace

std::vector<Candidate> find_candidates(const linking::Wiki& wiki, const Usages& usages, const Sets& sets,
                                       const Nearest& nearest, Workers& workers) {
  beside(nearest.cosines, nearest.articles);
  const Runs runs{sets.usages.size(), kSetsATask};
  const auto find = [&](std::size_t run, OwnedRows<Candidate>& all) {
    for (Row set = runs[run].begin; set < runs[run].end; ++set) {
      std::vector<Candidate> own = linked(wiki, usages, sets, set);
      const Range hits = nearest.articles.offsets[set];
      for (Row hit = hits.begin; hit < hits.end; ++hit) {
        const std::int64_t article = nearest.articles.values[hit];
        if (wiki.article(article).title_year > checked(sets.years, set) + linking::kYearsAhead) continue;
        auto row = std::ranges::find(own, article, &Candidate::article);
        if (row == own.end()) row = own.insert(row, {static_cast<std::int64_t>(set), article, -1, 0, 0, 0, 0});
        row->cosine = nearest.cosines[hit];
      }
      all.values.insert(all.values.end(), own.begin(), own.end());
    }
  };
  return in_parallel<Candidate>(runs.size(), workers, find).values;
}

}  // namespace boun_ti::ranking
