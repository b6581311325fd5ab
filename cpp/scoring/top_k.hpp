// The best k articles so far, shared by the threads that search for one query.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

namespace boun_ti::scoring {

struct Hit {
  std::uint32_t article;
  float score;

  bool operator==(const Hit&) const = default;
};

// Ties go to the lower id, so the order in which articles are offered cannot change a ranking.
inline bool outranks(Hit a, Hit b) { return a.score != b.score ? a.score > b.score : a.article < b.article; }

class TopK {
 public:
  // An article that shares no term with the query is never listed.
  static constexpr float kLowestScore = 1e-30f;

  // `floor` is a score that k articles are known to reach. Not to be called while threads offer.
  void restart(std::size_t k, float floor = kLowestScore) {
    k_ = k;
    heap_.clear();
    floor_ = floor;
  }

  // An article that scores less is not among the best k. One that scores the same may be.
  float floor() const { return floor_.load(std::memory_order_relaxed); }

  // Offer each article at most once.
  void offer(Hit hit) {
    if (!(hit.score >= floor())) return;
    const std::lock_guard lock(mutex_);
    if (heap_.size() == k_) {
      if (!outranks(hit, heap_.front())) return;
      std::pop_heap(heap_.begin(), heap_.end(), outranks);
      heap_.pop_back();
    }
    heap_.push_back(hit);
    std::push_heap(heap_.begin(), heap_.end(), outranks);
    if (heap_.size() == k_) floor_.store(heap_.front().score, std::memory_order_relaxed);
  }

  std::vector<Hit> best_first() const {
    std::vector<Hit> hits = heap_;
    std::sort(hits.begin(), hits.end(), outranks);
    return hits;
  }

 private:
  std::size_t k_ = 1;
  std::vector<Hit> heap_;
  std::atomic<float> floor_ = kLowestScore;
  std::mutex mutex_;
};

}  // namespace boun_ti::scoring
