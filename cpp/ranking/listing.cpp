#include "ranking/listing.hpp"

namespace boun_ti::ranking {
namespace {

constexpr double kLeastTrust = 0.15;
// A name whose title the posts' words match, and which no post was found to link, is a namesake.
constexpr double kNamesakeCost = 2;

// A score is a product of powers. Each signal has a floor, so that none can bring it to zero.
struct Factor {
  double floor, power;

  double log_of(double value) const { return power * std::log((value + floor) / (1 + floor)); }
};

// Those of the named part, beside the confidence, are the row's weight and the odds of its order.
constexpr Factor kWeight{0.01, 0.5};
constexpr double kOrderPower = 0.5;
// Those of the described part come from a conditional logit on the judged sets.
constexpr Factor kCosine{0.3, 0.55}, kOpening{0.05, 0.3}, kBreadth{0.05, 1.1};

// How far links decide a set's order, from 0 to 1. The cosine decides the rest.
// Links tell little where no row is sure, or where a name with no article outweighs them all.
double trust_of(float best_confidence, float heaviest, float most_unknown) {
  const double sureness = std::min(best_confidence / kSure, 1.0);
  const float known = std::min((heaviest + 1) / (most_unknown + 1), 1.0f);
  return sureness * sureness * (known * known);
}

Floats scores_of(const linking::Wiki& wiki, const RowSignals& signals, const Judged& judged) {
  const Floats lags = signals.by_set.lags([&](Row row) { return judged.orders[row]; });
  const Floats surest = signals.by_set.best([&](Row row) { return judged.confidences[row]; });
  const Floats heaviest = signals.by_set.best([&](Row row) { return signals.rows[row].weight; });
  const Floats most_voices = signals.by_set.best([&](Row row) { return signals.rows[row].voices; });
  return floats_of(signals.size(), [&](Row row) {
    const Candidate& own = signals.rows[row];
    const float confidence = judged.confidences[row];
    // An improbable row that no post names is a guess, where every voice names another.
    if (!own.voices && confidence < static_cast<float>(kImprobable) && most_voices[row] == signals.voices_of_set(row))
      return 0.0;
    const double named =
        std::log(double{confidence}) + kWeight.log_of(signals.weight_to_greatest[row]) - kOrderPower * lags[row];
    double described = kCosine.log_of(signals.cosine_to_best[row]) + kOpening.log_of(signals.opening_to_best[row]) +
                       kBreadth.log_of(signals.breadth_to_best[row]);
    if (!own.voices) described -= kNamesakeCost * wiki.article(own.article).proper * signals.overlaps[row].title;
    const double trust = trust_of(surest[row], heaviest[row], checked(judged.most_unknown, static_cast<Row>(own.set)));
    return std::exp((kLeastTrust + (1 - kLeastTrust) * trust) * named + (1 - trust) * described);
  });
}

}  // namespace

std::vector<Listed> list_subjects(const linking::Wiki& wiki, const RowSignals& signals, const Judged& judged) {
  of_size(judged.confidences, signals.size()), of_size(judged.orders, signals.size());
  const Floats scores = scores_of(wiki, signals, judged),
               best = signals.by_set.best([&](Row row) { return scores[row]; });
  const auto is_likely = [&](Row row) {
    return judged.confidences[row] >= kLikely || scores[row] == best[row];
  };
  std::vector<char> is_repeat(scores.size());
  std::vector<Listed> listed;
  for (Row set = 0; set < signals.by_set.size(); ++set) {
    const auto [begin, end] = signals.by_set[set];
    // Of two twins, only the better is listed.
    for (Row row = begin; row < end; ++row) {
      for (unsigned twins = signals.overlaps[row].twins; twins; twins &= twins - 1) {
        const Row larger = begin + static_cast<Row>(std::countr_zero(twins));
        if (is_likely(row) && is_likely(larger)) is_repeat[scores[row] > scores[larger] ? larger : row] = true;
      }
    }
    const std::ptrdiff_t first = std::ssize(listed);
    for (Row row = begin; row < end; ++row) {
      if (is_likely(row) && !is_repeat[row]) listed.push_back({static_cast<std::int64_t>(row), scores[row]});
    }
    std::ranges::stable_sort(listed.begin() + first, listed.end(), std::greater{}, &Listed::score);
  }
  return listed;
}

}  // namespace boun_ti::ranking
