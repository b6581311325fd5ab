#include "index/openings.hpp"

namespace boun_ti::index {
namespace {

constexpr std::size_t kArticlesATask = 256;

template <class Visit>
void for_each_token(const Openings& openings, std::size_t article, Visit visit) {
  const auto start = static_cast<std::size_t>(openings.starts[article]);
  const auto end = static_cast<std::size_t>(checked(openings.ends, article));
  if (start > end || end > openings.bytes.size()) throw std::out_of_range("offsets are out of range");
  for_each_stored_token(openings.code, openings.bytes.subspan(start, end - start), openings.most, visit);
}

}  // namespace

OwnedRows<Token> read_openings(const Openings& openings, Workers& workers) {
  const Runs runs{openings.starts.size(), kArticlesATask};
  return in_parallel<Token>(runs.size(), workers, [&](std::size_t run, OwnedRows<Token>& rows) {
    for (std::size_t article = runs[run].begin; article < runs[run].end; ++article) {
      for_each_token(openings, article,
                     [&](std::uint32_t term, std::uint8_t flags) { rows.values.push_back({term, flags}); });
      rows.end_row();
    }
  });
}

OwnedRows<Entry> weigh_openings(const Openings& openings, const Weighing& weighing, Workers& workers) {
  const Runs runs{openings.starts.size(), kArticlesATask};
  return in_parallel<Entry>(runs.size(), workers, [&](std::size_t run, OwnedRows<Entry>& rows) {
    Accumulator sum;
    for (std::size_t article = runs[run].begin; article < runs[run].end; ++article) {
      std::size_t place = 0;
      for_each_token(openings, article, [&](std::uint32_t term, std::uint8_t) {
        const float weight = place++ < weighing.lead ? weighing.lead_weight : 1;
        if (term >= weighing.stop_words) sum.add(term < weighing.heads.size() ? weighing.heads[term] : term, weight);
      });
      sum.weigh(weighing.idf);
      sum.flush(rows);
    }
  });
}

}  // namespace boun_ti::index
