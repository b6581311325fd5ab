#include "linking/signals/context.hpp"

#include <numeric>

namespace boun_ti::linking {
namespace {

// The pool as a whole is known by this many voices, and what it is about by this many articles.
constexpr std::size_t kVoicesRead = 5000, kSureArticles = 40;
constexpr std::size_t kNamesATask = 256, kRowsATask = 2048;
constexpr float kNoise = 0.02f;

void add_post(const Pool& pool, Row post, Accumulator& sum) {
  for (const std::uint32_t tagged : pool.terms[post])
    sum.add(pool.wiki.head_of(untagged(tagged)), weight_of_tagged(tagged));
}

// A unit vector of all that the posts say.
Accumulator words_of(const Pool& pool) {
  Accumulator sum;
  for (Row post = 0; post < pool.voices.size() && pool.voices[post] < std::int64_t{kVoicesRead}; ++post) {
    if (!post || pool.voices[post] != pool.voices[post - 1]) add_post(pool, post, sum);
  }
  sum.weigh(pool.wiki.idf);
  return sum;
}

// Returns a vector's product with the weights above zero, and that with the size of those below.
std::pair<float, float> dots_by_sign(const Accumulator& both, SparseVector vector) {
  float positive = 0, negative = 0;
  for (std::size_t at = 0; at < vector.size(); ++at) {
    const float weight = both.weight_of(vector.terms[at]), above = std::max(weight, 0.0f);
    positive += above * vector.weights[at];
    negative += (above - weight) * vector.weights[at];
  }
  return {positive, negative};
}

// The mean cosine with the other articles that the pool most surely names.
Floats coherence_of(const ContextSignals& context, const Floats& chances, Workers& workers) {
  const ArticleVectors& articles = context.articles;
  std::vector<double> sureness(articles.profiles.size());
  for (Row row = 0; row < context.size(); ++row) {
    const double chance = chances[row];
    sureness[articles.place(row)] += static_cast<float>(chance * chance * chance) * context.voices(row);
  }
  const Floats weights = floats_of(sureness.size(), [&](Row place) { return std::sqrt(sureness[place]); });
  std::vector<Row> sure(weights.size());
  std::iota(sure.begin(), sure.end(), 0);
  const auto end = sure.begin() + static_cast<std::ptrdiff_t>(std::min(kSureArticles, sure.size()));
  std::ranges::partial_sort(sure, end, {}, [&](Row place) { return std::pair(-weights[place], place); });
  sure.erase(end, sure.end());

  Accumulator centre;
  Floats own(weights.size());
  double all = 0;
  for (const Row place : sure) {
    centre.add(articles.profiles[place], weights[place]);
    all += own[place] = weights[place];
  }
  const Floats products = context.with_articles(centre, workers);
  return floats_of(context.size(), [&](Row row) {
    const Row place = articles.place(row);
    return std::max(products[place] - own[place], 0.0f) / (static_cast<float>(all) - own[place] + 0.5f);
  });
}

// The voices that are expected to mean each candidate's article by other names.
Floats other_voices_of(const ContextSignals& context, const Floats& chances) {
  const Floats own =
      floats_of(context.size(), [&](Row row) { return chances[row] * chances[row] * context.voices(row); });
  std::vector<double> all(context.articles.profiles.size());
  for (Row row = 0; row < own.size(); ++row) all[context.articles.place(row)] += own[row];
  return floats_of(own.size(), [&](Row row) { return std::max(all[context.articles.place(row)] - own[row], 0.0); });
}

}  // namespace

ContextSignals::ContextSignals(const Pool& of, const Candidates& rows, const ArticleVectors& vectors,
                               const std::optional<Rows<std::uint32_t>>& name_terms, Workers& workers)
    : Signals(rows.size()),
      pool(of),
      candidates(rows),
      articles(vectors),
      by_name(all_below(rows.names, of.names.size())) {
  all_below(of_size(articles.places, size()), articles.profiles.size());
  context_ = title_in_context_ = name_in_article_ = name_in_title_ = Floats(size());
  for_runs(by_name.size(), kNamesATask, workers, [&](Range groups) {
    Accumulator context;
    std::vector<std::uint32_t> terms;
    for (Row group = groups.begin; group < groups.end; ++group) {
      terms.clear();
      for (const std::uint32_t word : pool.name_words[candidates.name(by_name[group].begin)]) {
        if (pool.words.terms[word] != kNoWord) terms.push_back(pool.wiki.head_of(pool.words.terms[word]));
      }
      compare(by_name[group], name_terms ? (*name_terms)[group] : std::span<const std::uint32_t>(terms), context);
    }
  });
  const Floats with_pool = with_articles(words_of(pool), workers);
  pool_cosine_ = floats_of(size(), [&](Row row) { return with_pool[articles.place(row)]; });
  context_lead = lead(context_), pool_lead = lead(pool_cosine_);

  rising("context", context_);
  rising("context_lead", context_lead);
  // Whether the posts that use the name also use the rest of the title.
  rising("title_in_context", title_in_context_);
  rising("title_lead", [this] { return lead(title_in_context_); });
  // Unknown for function words, which no profile holds.
  rising("name_in_article",
         [this](Row row) { return pool.is_shouted(candidates.name(row)) ? NAN : name_in_article_[row]; });
  rising("name_in_title", name_in_title_);
  rising("pool_cosine", pool_cosine_);
  rising("pool_lead", pool_lead);
}

void ContextSignals::compare(Range rows, std::span<const std::uint32_t> own_terms, Accumulator& context) {
  context.clear();
  for (const std::int64_t post : pool.witnesses[candidates.name(rows.begin)])
    add_post(pool, static_cast<Row>(post), context);
  for (const std::uint32_t term : own_terms) context.drop(term);
  context.weigh(pool.wiki.idf);
  // The name's own terms go below zero, so that one look-up serves both products.
  for (const std::uint32_t term : own_terms) context.add(term, -1);
  for (Row row = rows.begin; row < rows.end; ++row) {
    std::tie(context_[row], name_in_article_[row]) = dots_by_sign(context, articles.profile(row));
    std::tie(title_in_context_[row], name_in_title_[row]) = dots_by_sign(context, articles.title(row));
  }
}

Floats ContextSignals::lead(const Floats& values) const {
  const Floats rivals = by_name.best_rivals(values);
  return floats_of(size(), [&](Row row) {
    const float reliability = std::sqrt(voices(row) / (voices(row) + 4));
    return (values[row] - rivals[row]) / (values[row] + rivals[row] + kNoise) * reliability;
  });
}

Floats ContextSignals::with_articles(const Accumulator& vector, Workers& workers) const {
  Floats products(articles.profiles.size());
  for_runs(products.size(), kRowsATask, workers, [&](Range places) {
    for (Row place = places.begin; place < places.end; ++place) products[place] = vector.dot(articles.profiles[place]);
  });
  return products;
}

CoherenceSignals::CoherenceSignals(const ContextSignals& context, std::span<const float> chances, Workers& workers)
    : Signals(context.size()) {
  of_size(chances, size());
  const Floats sums = context.by_name.summed([&](Row row) { return chances[row]; });
  chances_ = floats_of(size(), [&](Row row) { return chances[row] / std::max(sums[row], 1.0f); });
  coherence_ = coherence_of(context, chances_, workers);
  coherence_lead_ = context.lead(coherence_);
  other_voices_ = other_voices_of(context, chances_);
  support_ = floats_of(size(), [this](Row row) { return std::log1p(other_voices_[row]); });
  support_lead_ = context.by_name.leads(support_);

  rising("coherence", coherence_);
  rising("coherence_lead", coherence_lead_);
  // The leads in context and in coherence together, which trees cannot add up.
  rising("fit_lead", [this, &context](Row row) {
    return context.context_lead[row] + context.pool_lead[row] + coherence_lead_[row] +
           std::tanh(support_lead_[row] / 3) / 2;
  });
  rising("support", support_);
  rising("support_share",
         [this, &context](Row row) { return other_voices_[row] / (other_voices_[row] + context.voices(row)); });
  rising("support_lead", support_lead_);
  rising("chance_lead", [this, &context] {
    const Floats rivals = context.by_name.best_rivals(chances_);
    return floats_of(size(), [&](Row row) { return chances_[row] / (chances_[row] + rivals[row] + 0.05f); });
  });
}

NeighbourSignals::NeighbourSignals(const ContextSignals& context, std::span<const std::int64_t> usages,
                                   std::span<const std::int64_t> candidates, Workers& workers)
    : Signals(usages.size()), in_article_(size(), NAN) {
  const Pool& pool = context.pool;
  all_below(usages, pool.usages.size());
  all_below(of_size(candidates, size()), context.size());
  const auto usage = [&pool, usages](Row row) { return pool.usages[static_cast<Row>(usages[row])]; };
  const auto candidate = [candidates](Row row) { return static_cast<Row>(candidates[row]); };
  for_runs(size(), kRowsATask, workers, [&](Range rows) {
    for (Row row = rows.begin; row < rows.end; ++row) {
      if (usage(row).neighbour == kNoWord) continue;
      const auto [terms, weights] = context.articles.profile(candidate(row));
      const auto found = std::ranges::find(terms, pool.wiki.head_of(pool.words.terms[usage(row).neighbour]));
      in_article_[row] = found == terms.end() ? 0 : weights[static_cast<Row>(found - terms.begin())];
    }
  });
  // The share of the name's voices whose neighbour has such a weight in the article.
  const auto share = [=, this, &context](auto is_counted) {
    return [=, this, &context] {
      std::vector<double> counted(context.size()), all(context.size());
      for (Row row = 0; row < size(); ++row) {
        counted[candidate(row)] += usage(row).voices * is_counted(in_article_[row]);
        all[candidate(row)] += usage(row).voices;
      }
      return floats_of(size(), [&](Row row) { return counted[candidate(row)] / (all[candidate(row)] + 1); });
    };
  };

  rising("neighbour_in_article", in_article_);
  falling("strangers", share([](float weight) { return weight == 0; }));
  rising("companions", share([](float weight) { return weight > 0; }));
}

}  // namespace boun_ti::linking
