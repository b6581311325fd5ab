#include "scoring/pruning/pruned_search.hpp"

#include <cmath>

namespace boun_ti::scoring {
namespace {

// The query is scaled to this length. An article's impacts have a length near 2^10, so a sum is far below 2^31.
constexpr double kQueryLength = 1 << 16;

constexpr std::size_t kCursorsAhead = 6, kStep = 16;

std::uint32_t gaps_of_step(const std::uint16_t* postings) {
  std::uint16_t gaps = 0;
  for (std::size_t at = 0; at < kStep; ++at) gaps = static_cast<std::uint16_t>(gaps + (postings[at] >> kGradeBits));
  return gaps;
}

// Moves a cursor past the narrow postings of the articles below `end`, and calls `visit(article, grade)` for each.
template <class Cursor, class Visit>
void advance(Cursor& cursor, std::uint32_t end, Visit visit) {
  const std::uint16_t *next = cursor.next, *const last = cursor.end;
  std::uint32_t article = cursor.article;
  const auto take = [&](std::uint32_t posting) { visit(article += posting >> kGradeBits, posting % kGrades); };
  for (; static_cast<std::size_t>(last - next) >= kStep && article + gaps_of_step(next) < end; next += kStep) {
    prefetch(next, 512);
    for (std::size_t step = 0; step < kStep; ++step) take(next[step]);
  }
  for (; next != last && article + (*next >> kGradeBits) < end; ++next) take(*next);
  cursor.next = next;
  cursor.article = article;
}

double length_of(std::span<const QueryTerm> terms) {
  double squares = 0;
  for (const QueryTerm& entry : terms) squares += double{entry.weight} * entry.weight;
  return std::sqrt(squares);
}

}  // namespace

void PrunedSearch::run(const Query& query, int levels_read, std::size_t first, std::size_t last, TopK& top_k) {
  const UnreadTerms unread = open_cursors(query, levels_read);
  if (first > 0) pass_articles(first);
  sums_.resize(std::bit_ceil(std::min(kBlockArticles, tiles_for(articles_.size()) * kTileArticles)));
  for (std::size_t block = first; block < last; block += kBlockArticles) {
    const std::size_t count = std::min(kBlockArticles, last - block);
    const auto sums = std::span(sums_).first(tiles_for(count) * kTileArticles);
    std::ranges::fill(sums, 0);
    add_wide(block, count);
    add_narrow(block, count);
    survivors_.clear();
    screen_({sums, sum_unit_, &bounds_.band_norms[block * kBands]}, unread, top_k.floor() / kSlack, survivors_);
    score_survivors(query, block, top_k);
  }
  const auto is_left = [](const auto& cursor) { return cursor.next != cursor.end; };
  if (last == articles_.size() && (std::ranges::any_of(wide_, is_left) || std::ranges::any_of(narrow_, is_left))) {
    throw Damaged("a posting is out of order");
  }
}

UnreadTerms PrunedSearch::open_cursors(const Query& query, int levels_read) {
  const double weight_unit = length_of(query.terms()) / kQueryLength;
  sum_unit_ = static_cast<float>(weight_unit / (1u << bits_));
  wide_.clear();
  narrow_.clear();
  std::array<double, kBands> unread_squares{};
  for (const QueryTerm& entry : query.terms()) {
    if (entry.term < kCommonTerms && level_of(entry, bounds_) >= levels_read) {
      unread_squares[bounds_.term_bands[entry.term]] += double{entry.weight} * entry.weight;
      continue;
    }
    // Synonyms only lengthen an article, so the impacts of its own terms remain bounds.
    for (const auto [narrow, wide] : {bounds_.postings[entry.term], bounds_.synonym_postings[entry.term]}) {
      const auto weight = static_cast<std::uint32_t>(std::ceil(entry.weight / weight_unit));
      if (!narrow.empty()) narrow_.push_back({narrow.data(), narrow.data() + narrow.size(), weight});
      if (!wide.empty()) wide_.push_back({wide.data(), wide.data() + wide.size(), weight});
    }
  }
  return UnreadTerms(unread_squares);
}

void PrunedSearch::pass_articles(std::size_t count) {
  const auto is_passed = [end = static_cast<std::uint32_t>(count << bits_)](std::uint32_t at) { return at < end; };
  for (auto& cursor : wide_) cursor.next = std::partition_point(cursor.next, cursor.end, is_passed);
  for (auto& cursor : narrow_) advance(cursor, static_cast<std::uint32_t>(count), [](auto, auto) {});
}

void PrunedSearch::add_wide(std::size_t first, std::size_t count) {
  std::uint32_t* const sums = sums_.data();
  const unsigned bits = bits_;
  const auto start = static_cast<std::uint32_t>(first << bits), span = static_cast<std::uint32_t>(count << bits);
  const auto impact_mask = (1u << bits) - 1, article_mask = static_cast<std::uint32_t>(sums_.size() - 1);
  for (std::size_t at = 0; at < wide_.size(); ++at) {
    if (at + kCursorsAhead < wide_.size()) prefetch_lines(wide_[at + kCursorsAhead].next, 3);
    const std::uint32_t *next = wide_[at].next, *const end = wide_[at].end, weight = wide_[at].weight;
    // The mask keeps a damaged posting inside the sums, so one comparison serves a whole cache line.
    const auto add = [&](std::uint32_t posting) {
      sums[(posting - start) >> bits & article_mask] += weight * ((posting & impact_mask) + 1);
    };
    for (; static_cast<std::size_t>(end - next) >= kStep && next[kStep - 1] - start < span; next += kStep) {
      prefetch(next, 512);
      for (std::size_t step = 0; step < kStep; ++step) add(next[step]);
    }
    for (; next != end && *next - start < span; ++next) add(*next);
    wide_[at].next = next;
  }
}

// Gaps cannot be negative, so even damaged postings stay inside the sums.
void PrunedSearch::add_narrow(std::size_t first, std::size_t count) {
  std::uint32_t* const sums = sums_.data();
  for (std::size_t at = 0; at < narrow_.size(); ++at) {
    if (at + kCursorsAhead < narrow_.size()) prefetch_lines(narrow_[at + kCursorsAhead].next, 3);
    const auto add = [sums, first, weight = narrow_[at].weight](std::uint32_t article, std::uint32_t grade) {
      sums[article - first] += weight * kImpactOfGrade[grade];
    };
    advance(narrow_[at], static_cast<std::uint32_t>(first + count), add);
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
