#include "ranking/signals.hpp"

#include "linking/signals/names.hpp"

namespace boun_ti::ranking {
namespace {

using Overlap = RowSignals::Overlap;

constexpr std::size_t kSetsATask = 4;
// Two rows whose openings and titles are this alike are on the same subject, if one title holds the other.
constexpr float kSameSubject = 0.3f;

// Some vectors side by side, so that vector instructions give another's product with them all.
class Lanes {
 public:
  using Values = std::array<float, RowSignals::kLargerRows>;

  void clear() { slots_.clear(), weights_.resize(1); }

  void hold(std::size_t lane, SparseVector vector) {
    for (std::size_t at = 0; at < vector.size(); ++at) {
      const std::uint32_t place = slots_.add(vector.terms[at]) + 1;
      if (place == weights_.size()) weights_.emplace_back();
      weights_[place][lane] = vector.weights[at];
    }
  }

  Values dots(SparseVector vector) const {
    Values products{};
    for (std::size_t at = 0; at < vector.size(); ++at) {
      const Values& held = weights_[slots_.find(vector.terms[at]) + 1];
      for (std::size_t lane = 0; lane < held.size(); ++lane) products[lane] += held[lane] * vector.weights[at];
    }
    return products;
  }

 private:
  Slots slots_;
  std::vector<Values> weights_ = std::vector<Values>(1);  // by slot, after zeros for the terms that none has
};

// North Korea is no twin of South Korea.
bool one_holds_the_other(SparseVector one, SparseVector other) {
  if (one.size() > other.size()) std::swap(one, other);
  return std::ranges::all_of(one.terms, [&](std::uint32_t term) { return std::ranges::count(other.terms, term) > 0; });
}

class Comparer {
 public:
  Comparer(const linking::Wiki& wiki, const Candidates& candidates) : wiki_(wiki), candidates_(candidates) {}

  // `rows` are those of one set.
  void compare(Range rows, std::span<Overlap> overlaps) {
    hold_query(candidates_.queries[static_cast<Row>(candidates_.rows[rows.begin].set)]);
    profiles_.clear(), titles_.clear();
    for (Row row = rows.begin; row < rows.end; ++row) {
      with_query(row, overlaps[row]);
      with_larger(rows.begin, row, overlaps[row]);
      if (row - rows.begin >= RowSignals::kLargerRows) continue;
      profiles_.hold(row - rows.begin, candidates_.articles.profile(row));
      titles_.hold(row - rows.begin, candidates_.articles.title(row));
    }
  }

 private:
  // Each word's forms become one term, as articles' profiles have them.
  void hold_query(SparseVector query) {
    query_.clear();
    query_sum_ = 0;
    for (std::size_t at = 0; at < query.size(); ++at) {
      query_.add(wiki_.head_of(query.terms[at]), query.weights[at]);
      query_sum_ += query.weights[at];
    }
  }

  void with_query(Row row, Overlap& overlap) const {
    const SparseVector profile = candidates_.articles.profile(row), title = candidates_.articles.title(row);
    float opening = 0, covered = 0;
    for (std::size_t at = 0; at < profile.size(); ++at) {
      const float weight = query_.weight_of(profile.terms[at]);
      opening += weight * profile.weights[at], covered += weight;
    }
    overlap.opening = opening;
    overlap.breadth = static_cast<float>(covered / std::max(query_sum_, 1e-6));
    overlap.title = query_.dot(title);
    for (std::size_t at = 0; at < title.size(); ++at) {
      if (query_.weight_of(title.terms[at]) > 0) overlap.title_coverage += title.weights[at] * title.weights[at];
    }
  }

  // A lane that holds no larger row gives zeros.
  void with_larger(Row first, Row row, Overlap& overlap) const {
    const SparseVector profile = candidates_.articles.profile(row), title = candidates_.articles.title(row);
    const Lanes::Values openings = profiles_.dots(profile), titles = titles_.dots(title);
    overlap.likeness = std::ranges::max(openings);
    overlap.title_likeness = std::ranges::max(titles);
    overlap.named_by_larger = std::ranges::max(profiles_.dots(title));
    overlap.names_larger = std::ranges::max(titles_.dots(profile));
    for (std::size_t lane = 0; lane < openings.size(); ++lane) {
      const float sameness = openings[lane] * titles[lane];
      overlap.sameness = std::max(overlap.sameness, sameness);
      if (sameness >= kSameSubject && one_holds_the_other(title, candidates_.articles.title(first + lane))) {
        overlap.twins |= static_cast<std::uint16_t>(1 << lane);
      }
    }
  }

  const linking::Wiki& wiki_;
  const Candidates& candidates_;
  Accumulator query_;
  double query_sum_ = 0;
  Lanes profiles_, titles_;
};

std::vector<std::int64_t> sets_of(std::span<const Candidate> rows, std::size_t count) {
  std::vector<std::int64_t> sets(rows.size());
  std::ranges::transform(rows, sets.begin(), &Candidate::set);
  all_below<std::int64_t>(sets, count);
  return sets;
}

std::span<const float> kept_signal(const Usages& usages, std::string_view name) {
  const auto place = static_cast<std::size_t>(std::ranges::find(kKeptSignals, name) - kKeptSignals.begin());
  return usages.signals.subspan(place * usages.targets.size(), usages.targets.size());
}

}  // namespace

Floats RowSignals::to_best(auto value_of) const {
  const Floats best = by_set.best(value_of);
  return floats_of(size(), [&](Row row) { return value_of(row) / std::max(best[row], 1e-6f); });
}

float RowSignals::of_usage(std::span<const float> column, Row row, float otherwise) const {
  return rows[row].usage < 0 ? otherwise : checked(column, static_cast<Row>(rows[row].usage));
}

RowSignals::RowSignals(const linking::Wiki& wiki, const Usages& usages, std::span<const std::int64_t> set_voices,
                       const Candidates& candidates, Workers& workers)
    : Signals(candidates.rows.size()),
      rows(candidates.rows),
      by_set(sets_of(rows, set_voices.size())),
      overlaps(size()),
      set_voices_(set_voices) {
  of_size(candidates.articles.places, size());
  of_size(usages.signals, kKeptSignals.size() * usages.targets.size());
  std::vector<Comparer> comparers(std::min(workers.size(), by_set.size()), Comparer(wiki, candidates));
  const Runs runs{by_set.size(), kSetsATask};
  workers.for_each(runs.size(), [&](std::size_t run, std::size_t worker) {
    for (Row set = runs[run].begin; set < runs[run].end; ++set) comparers[worker].compare(by_set[set], overlaps);
  });

  const auto own = [this](float Candidate::* field) { return [this, field](Row row) { return rows[row].*field; }; };
  const auto shared = [this](float Overlap::* field) {
    return [this, field](Row row) { return overlaps[row].*field; };
  };
  const auto cosine = [this](Row row) { return std::fmax(rows[row].cosine, 0.0f); };
  const auto keyness = [&](std::string_view rate) {
    return [this, rates = kept_signal(usages, rate)](Row row) {
      const float share = std::max(rows[row].voices - 0.5f, 0.01f) / (voices_of_set(row) + linking::kUnseenVoices);
      return std::log(share) - of_usage(rates, row);
    };
  };
  weight_to_greatest = to_best(own(&Candidate::weight));
  cosine_to_best = to_best(cosine);
  opening_to_best = to_best(shared(&Overlap::opening));
  breadth_to_best = to_best(shared(&Overlap::breadth));

  rising("voices", [this](Row row) { return std::log1p(rows[row].weight); });
  rising("share", [this](Row row) { return rows[row].weight / (voices_of_set(row) + 1); });
  rising("weight_to_greatest", weight_to_greatest);
  rising("voices_to_greatest", [=, this] { return to_best(own(&Candidate::voices)); });
  rising("plain_to_greatest", [=, this] { return to_best(own(&Candidate::plain_weight)); });
  rising("plain_part", [this](Row row) { return rows[row].plain_weight / (rows[row].weight + 0.01f); });
  rising("link_confidence",
         [this, confidences = usages.confidences](Row row) { return of_usage(confidences, row, 0); });
  // How much commoner its main name is in this set than in posts at large, and than in the wiki.
  rising("set_keyness", keyness("everyday_rate"));
  rising("set_wiki_keyness", keyness("wiki_rate"));
  // With the whole article, for the nearest alone.
  rising("cosine", cosine);
  rising("cosine_to_best", cosine_to_best);
  rising("opening_cosine", shared(&Overlap::opening));
  rising("opening_to_best", opening_to_best);
  // How much of the set's vector the opening covers. One heavy word cannot carry this.
  rising("breadth", shared(&Overlap::breadth));
  rising("breadth_to_best", breadth_to_best);
  rising("title_cosine", shared(&Overlap::title));
  // How much of the title is among the set's heaviest terms.
  rising("title_coverage", shared(&Overlap::title_coverage));
  // The greatest cosine with a larger row, by opening and by title.
  signal("likeness", shared(&Overlap::likeness));
  falling("title_likeness", shared(&Overlap::title_likeness));
  // The greatest product of those two, as Police officer has with Police.
  falling("sameness", shared(&Overlap::sameness));
  // How much of its title the opening of a larger row dwells on, as Ukraine does on Ukrainians.
  falling("named_by_larger", shared(&Overlap::named_by_larger));
  falling("names_larger", shared(&Overlap::names_larger));
  // What the linker knew of the usage that adds most to each row.
  for (const std::string_view name : kKeptSignals) {
    signal(name, [this, column = kept_signal(usages, name)](Row row) { return of_usage(column, row); });
  }
}

}  // namespace boun_ti::ranking
