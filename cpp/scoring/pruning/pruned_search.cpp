#include "scoring/pruning/pruned_search.hpp"

#include <cmath>

namespace boun_ti::scoring {
namespace {

// The query is scaled to this length. An article's impacts have a length near 2^10, so a sum is far below 2^31.
constexpr double kQueryLength = 1 << 16;

double length_of(std::span<const QueryTerm> terms) {
  double squares = 0;
  for (const QueryTerm& entry : terms) squares += double{entry.weight} * entry.weight;
  return std::sqrt(squares);
}

}  // namespace

void PrunedSearch::run(const Query& query, int levels_read, std::size_t first, std::size_t last, TopK& top_k) {
  const UnreadTerms unread = open_cursors(query, levels_read, first);
  for (std::size_t block = first; block < last; block += kBlockArticles) {
    const std::size_t count = std::min(kBlockArticles, last - block);
    add_postings(block, count);
    const auto sums = std::span(sums_).first(tiles_for(count) * kTileArticles);
    survivors_.clear();
    screen_({sums, sum_unit_, &bounds_.band_norms[block * kBands]}, unread, top_k.floor() / kSlack, survivors_);
    score_survivors(query, block, top_k);
  }
  const auto is_unfinished = [](const Cursor& cursor) { return cursor.next != cursor.end; };
  if (last == articles_.size() && std::any_of(cursors_.begin(), cursors_.end(), is_unfinished)) {
    throw Damaged("a posting is out of order");
  }
}

UnreadTerms PrunedSearch::open_cursors(const Query& query, int levels_read, std::size_t first) {
  const double weight_unit = length_of(query.terms()) / kQueryLength;
  sum_unit_ = static_cast<float>(weight_unit / (1u << bits_));
  cursors_.clear();
  std::array<double, kBands> unread_squares{};
  for (const QueryTerm& entry : query.terms()) {
    if (entry.term < kCommonTerms && level_of(entry, bounds_) >= levels_read) {
      unread_squares[bounds_.term_bands[entry.term]] += double{entry.weight} * entry.weight;
      continue;
    }
    // Synonyms only lengthen an article, so the impacts of its own terms remain bounds.
    for (const auto postings : {bounds_.postings[entry.term], bounds_.synonym_postings[entry.term]}) {
      const auto weight = static_cast<std::uint32_t>(std::ceil(entry.weight / weight_unit));
      if (!postings.empty()) cursors_.push_back({postings.data(), postings.data() + postings.size(), weight});
    }
  }
  if (first > 0) {
    const auto first_posting = static_cast<std::uint32_t>(first << bits_);
    for (Cursor& cursor : cursors_) {
      cursor.next = std::partition_point(cursor.next, cursor.end, [&](std::uint32_t at) { return at < first_posting; });
    }
  }
  return UnreadTerms(unread_squares);
}

void PrunedSearch::add_postings(std::size_t first, std::size_t count) {
  constexpr std::size_t kCursorsAhead = 6, kLine = 16;
  sums_.resize(std::bit_ceil(std::min(kBlockArticles, tiles_for(articles_.size()) * kTileArticles)));
  std::fill_n(sums_.begin(), tiles_for(count) * kTileArticles, 0);
  std::uint32_t* const sums = sums_.data();
  const unsigned bits = bits_;
  const auto start = static_cast<std::uint32_t>(first << bits), span = static_cast<std::uint32_t>(count << bits);
  const auto impact_mask = (1u << bits) - 1, article_mask = static_cast<std::uint32_t>(sums_.size() - 1);
  for (std::size_t at = 0; at < cursors_.size(); ++at) {
    if (at + kCursorsAhead < cursors_.size()) prefetch_lines(cursors_[at + kCursorsAhead].next, 3);
    const std::uint32_t *next = cursors_[at].next, *const end = cursors_[at].end, weight = cursors_[at].weight;
    // The mask keeps a damaged posting inside the sums, so one comparison serves a whole cache line.
    const auto add = [&](std::uint32_t posting) {
      sums[(posting - start) >> bits & article_mask] += weight * ((posting & impact_mask) + 1);
    };
    for (; static_cast<std::size_t>(end - next) >= kLine && next[kLine - 1] - start < span; next += kLine) {
      prefetch(next, 512);
      for (std::size_t step = 0; step < kLine; ++step) add(next[step]);
    }
    for (; next != end && *next - start < span; ++next) add(*next);
    cursors_[at].next = next;
  }
}

void PrunedSearch::score_survivors(const Query& query, std::size_t first, TopK& top_k) const {
  if (!survivors_.empty() && first + survivors_.back().article >= articles_.size()) {
    throw Damaged("an article past the last has a band norm");
  }
  for (std::size_t at = 0; at < survivors_.size(); ++at) {
    prefetch_ahead(articles_, survivors_.size() - at,
                   [&](std::size_t ahead) { return first + survivors_[at + ahead].article; });
    if (survivors_[at].bound < top_k.floor() / kSlack) continue;
    const auto article = static_cast<std::uint32_t>(first + survivors_[at].article);
    top_k.offer({article, query.cosine(articles_, article)});
  }
}

}  // namespace boun_ti::scoring
