#include "sparse/vectors.hpp"

namespace boun_ti {
namespace {

constexpr std::size_t kTasks = 64, kFewestPairs = 1024, kFewestMembers = 4096, kFewestLed = 256;

// The members of a group that hold each term of its leaders, as linked lists.
class Postings {
 public:
  struct Posting {
    std::uint32_t member, next;
    float weight;
  };

  void fill(const WeightedRows<float>& vectors, std::span<const std::int64_t> members, std::size_t leaders) {
    slots_.clear();
    postings_.clear();
    lasts_.clear();
    for (std::uint32_t member = 0; member < members.size(); ++member) {
      const Range range = vectors.terms.offsets[static_cast<std::size_t>(members[member])];
      for (std::size_t at = range.begin; at < range.end; ++at) {
        const std::uint32_t term = vectors.terms.values[at];
        const std::uint32_t slot = member < leaders ? slots_.add(term) : slots_.find(term);
        if (slot == Slots::kAbsent) continue;
        if (slot == lasts_.size()) lasts_.push_back(Slots::kAbsent);
        postings_.push_back({member, lasts_[slot], vectors.weights[at]});
        lasts_[slot] = static_cast<std::uint32_t>(postings_.size() - 1);
      }
    }
  }

  // Visits the members after a leader that hold one of its terms.
  template <class Visit>
  void after(std::size_t leader, std::uint32_t term, Visit&& visit) const {
    for (std::uint32_t at = lasts_[slots_.find(term)]; postings_[at].member > leader; at = postings_[at].next) {
      visit(postings_[at]);
    }
  }

 private:
  Slots slots_;
  std::vector<Posting> postings_;
  std::vector<std::uint32_t> lasts_;
};

}  // namespace

void Accumulator::weigh(std::span<const float> idf) {
  double squares = 0;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    const float weight = weights_[slot] = std::sqrt(weights_[slot]) * checked(idf, slots_.key(slot));
    squares += weight * weight;
  }
  const float scale = squares > 0 ? static_cast<float>(1 / std::sqrt(squares)) : 0;
  for (float& weight : std::span(weights_).first(slots_.size())) weight *= scale;
}

void Accumulator::flush(OwnedRows<Entry>& rows) {
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (weights_[slot] != 0) rows.values.push_back({static_cast<std::uint32_t>(slots_.key(slot)), weights_[slot]});
  }
  rows.end_row();
  std::fill_n(weights_.begin(), slots_.size(), 0);
  slots_.clear();
}

OwnedRows<Entry> sum_vectors(const Rows<std::uint32_t>& terms, std::span<const float> weights, const Summing& summing,
                             Workers& workers) {
  if (!weights.empty()) beside(weights, terms);
  const std::size_t tasks = std::min(summing.groups.values.size() / kFewestMembers + 1, kTasks);
  const Runs runs{summing.groups.size(), summing.groups.size() / tasks + 1};
  return in_parallel<Entry>(runs.size(), workers, [&](std::size_t run, OwnedRows<Entry>& rows) {
    Accumulator sum;
    for (std::size_t group = runs[run].begin; group < runs[run].end; ++group) {
      for (const std::int64_t member : summing.groups[group]) {
        const Range range = terms.offsets[static_cast<std::size_t>(member)];
        for (std::size_t at = range.begin; at < range.end; ++at) {
          sum.add(terms.values[at], weights.empty() ? 1 : weights[at]);
        }
      }
      if (summing.dropped.size()) {
        for (const std::uint32_t term : summing.dropped[group]) sum.drop(term);
      }
      if (!summing.idf.empty()) sum.weigh(summing.idf);
      sum.flush(rows);
    }
  });
}

std::vector<float> dot_vectors(const WeightedRows<float>& left, const WeightedRows<float>& right,
                               std::span<const std::int64_t> lefts, std::span<const std::int64_t> rights,
                               Workers& workers) {
  if (lefts.size() != rights.size()) throw std::out_of_range("two columns differ in length");
  std::vector<float> products(lefts.size());
  const Runs runs{lefts.size(), std::max(lefts.size() / kTasks, kFewestPairs)};
  workers.for_each(runs.size(), [&](std::size_t run, std::size_t) {
    Slots slots;
    std::vector<float> weights;  // by slot, after a 0 for the terms that are absent
    for (std::size_t pair = runs[run].begin; pair < runs[run].end; ++pair) {
      if (pair == runs[run].begin || lefts[pair] != lefts[pair - 1]) {
        const Range range = left.terms.offsets[static_cast<std::size_t>(lefts[pair])];
        slots.clear();
        weights.assign(range.size() + 1, 0);
        for (std::size_t at = range.begin; at < range.end; ++at) {
          weights[slots.add(left.terms.values[at]) + 1] += left.weights[at];
        }
      }
      const Range range = right.terms.offsets[static_cast<std::size_t>(rights[pair])];
      float product = 0;
      for (std::size_t at = range.begin; at < range.end; ++at) {
        product += weights[slots.find(right.terms.values[at]) + 1] * right.weights[at];
      }
      products[pair] = product;
    }
  });
  return products;
}

OwnedRows<float> dot_with_leaders(const WeightedRows<float>& vectors, const Rows<std::int64_t>& groups,
                                  std::size_t most, Workers& workers) {
  const std::size_t tasks = std::min(groups.values.size() / kFewestLed + 1, kTasks);
  const Runs runs{groups.size(), groups.size() / tasks + 1};
  return in_parallel<float>(runs.size(), workers, [&](std::size_t run, OwnedRows<float>& rows) {
    Postings postings;
    std::vector<float> products;
    for (std::size_t group = runs[run].begin; group < runs[run].end; ++group) {
      const auto members = groups[group];
      const std::size_t leaders = std::min(most, members.size());
      postings.fill(vectors, members, leaders);
      products.assign(members.size() * leaders, 0);
      for (std::size_t leader = 0; leader < leaders; ++leader) {
        const Range range = vectors.terms.offsets[static_cast<std::size_t>(members[leader])];
        for (std::size_t at = range.begin; at < range.end; ++at) {
          postings.after(leader, vectors.terms.values[at], [&](const Postings::Posting& held) {
            products[held.member * leaders + leader] += held.weight * vectors.weights[at];
          });
        }
      }
      for (std::size_t member = 0; member < members.size(); ++member) {
        const auto own = std::span(products).subspan(member * leaders, std::min(member, leaders));
        rows.values.insert(rows.values.end(), own.begin(), own.end());
      }
      rows.end_row();
    }
  });
}

}  // namespace boun_ti
