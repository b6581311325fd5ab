#include "scoring/search.hpp"

#include <numeric>
#include <optional>

#include "scoring/full_pass/full_pass.hpp"
#include "scoring/pruning/pruned_search.hpp"

namespace boun_ti::scoring {
namespace {

// In nanoseconds. A shorter task is not worth a thread, and a longer one would keep an interrupt waiting.
constexpr double kShortestTask = 3e5, kLongestTask = 5e7;

// So many touch nearly every part of the rows on either route. Fewer should not fetch 2 MB from disk for each article.
constexpr std::size_t kManyQueries = 16;

class Batch {
 public:
  Batch(const Articles& articles, const Bounds& bounds, const Queries& queries, SearchOptions options, Workers& workers)
      : articles_(articles),
        bounds_(bounds),
        queries_(queries),
        options_(options),
        workers_(workers),
        loaded_(workers.size()),
        plans_(queries.size()),
        top_k_(queries.size()) {}

  Rankings rank() {
    if (queries_.size() >= kManyQueries) {
      articles_.common.prefer_huge_pages();
      articles_.rare.prefer_huge_pages();
    }
    const std::vector<std::size_t> dearest_first = plan();
    const std::span<const std::size_t> left = pass_while_cheaper(dearest_first);
    prune(left);
    Rankings rankings{{}, left.size()};
    for (const TopK& top_k : top_k_) rankings.hits.push_back(top_k.best_first());
    return rankings;
  }

 private:
  struct Task {
    std::size_t query, first, last;
  };

  const Query& load(std::size_t query, std::size_t worker) {
    loaded_[worker].load(queries_, query, articles_.idf);
    return loaded_[worker];
  }

  double cost_of(std::span<const std::size_t> chosen) const {
    double cost = 0;
    for (const std::size_t query : chosen) cost += plans_[query].cost;
    return cost;
  }

  std::vector<std::size_t> plan() {
    workers_.for_each(queries_.size(), [&](std::size_t query, std::size_t worker) {
      plans_[query] = plan_search(articles_, bounds_, load(query, worker), options_.k, options_.width);
      top_k_[query].restart(options_.k, plans_[query].floor);
    });
    std::vector<std::size_t> order(queries_.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return plans_[a].cost > plans_[b].cost; });
    return order;
  }

  // A further lane adds little to a pass, so queries that would prune well ride along with those that do not. The very
  // cheapest stay out: one that matches fewer than k articles has no floor, and would lift the envelope for all.
  // Returns the queries that are left.
  std::span<const std::size_t> pass_while_cheaper(std::span<const std::size_t> left) {
    const bool is_forced = options_.route == Route::full_pass;
    const double least_cost = FullPass::least_cost(articles_, options_.width);
    const auto rides = [&](std::size_t query) { return is_forced || plans_[query].cost > least_cost / (2 * kLanes); };
    std::optional<FullPass> pass;
    while (!left.empty() && options_.route != Route::pruned) {
      const auto dearest = left.first(std::min(kLanes, left.size()));
      const auto group = dearest.first(std::count_if(dearest.begin(), dearest.end(), rides));
      if (!is_forced && cost_of(group) < least_cost) break;
      if (!pass) pass.emplace(articles_, options_.width);
      pass->load(queries_, group, top_k_, workers_);
      if (!is_forced && cost_of(group) < pass->cost()) break;
      pass->run(workers_);
      left = left.subspan(group.size());
    }
    return left;
  }

  // Cuts a query's articles into parts only where it would otherwise leave threads idle, or run too long.
  std::vector<Task> tasks_for(std::span<const std::size_t> chosen) const {
    const double fair_share = cost_of(chosen) / static_cast<double>(workers_.size());
    const double task_cost = std::clamp(fair_share, kShortestTask, kLongestTask);
    const std::size_t tiles = tiles_for(articles_.size());
    std::vector<Task> tasks;
    for (const std::size_t query : chosen) {
      const auto parts =
          std::clamp<std::size_t>(static_cast<std::size_t>(plans_[query].cost / task_cost + 0.5), 1, tiles);
      const auto edge = [&](std::size_t part) {
        return std::min(part * tiles / parts * kTileArticles, articles_.size());
      };
      for (std::size_t part = 0; part < parts; ++part) tasks.push_back({query, edge(part), edge(part + 1)});
    }
    return tasks;
  }

  void prune(std::span<const std::size_t> chosen) {
    const std::vector<Task> tasks = tasks_for(chosen);
    std::vector<PrunedSearch> searches(workers_.size(), PrunedSearch(articles_, bounds_, options_.width));
    workers_.for_each(tasks.size(), [&](std::size_t task, std::size_t worker) {
      const auto [query, first, last] = tasks[task];
      searches[worker].run(load(query, worker), plans_[query].levels_read, first, last, top_k_[query]);
    });
  }

  const Articles& articles_;
  const Bounds& bounds_;
  const Queries& queries_;
  SearchOptions options_;
  Workers& workers_;
  std::vector<Query> loaded_;
  std::vector<Plan> plans_;
  std::vector<TopK> top_k_;
};

}  // namespace

Rankings top(const Articles& articles, const Bounds& bounds, const Queries& queries, SearchOptions options,
             Workers& workers) {
  if (options.width > widest_width()) throw std::invalid_argument("this processor lacks those vector instructions");
  if (bounds.band_norms.size() != tiles_for(articles.size()) * kTileBytes) throw Damaged("band norms are missing");
  options.k = std::min(options.k, articles.size());
  if (options.k == 0) return {std::vector<std::vector<Hit>>(queries.size())};
  return Batch(articles, bounds, queries, options, workers).rank();
}

std::vector<float> cosines(const Articles& articles, const Queries& queries, std::span<const std::int64_t> chosen,
                           Workers& workers) {
  constexpr std::size_t kArticlesATask = 1 << 15;
  check_ids(articles, chosen);
  const std::size_t parts = (chosen.size() + kArticlesATask - 1) / kArticlesATask;
  std::vector<float> scores(queries.size() * chosen.size());
  std::vector<Query> loaded(workers.size());
  workers.for_each(queries.size() * parts, [&](std::size_t task, std::size_t worker) {
    const std::size_t query = task / parts, first = task % parts * kArticlesATask;
    loaded[worker].load(queries, query, articles.idf);
    for (std::size_t at = first; at < std::min(first + kArticlesATask, chosen.size()); ++at) {
      scores[query * chosen.size() + at] = loaded[worker].cosine(articles, chosen[at]);
    }
  });
  return scores;
}

}  // namespace boun_ti::scoring
