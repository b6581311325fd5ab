#include "scoring/vectors/articles.hpp"

#include <string>

namespace boun_ti::scoring {

void check_ids(const Articles& articles, std::span<const std::int64_t> chosen) {
  for (const std::int64_t article : chosen) {
    if (static_cast<std::uint64_t>(article) >= articles.size()) {
      throw std::out_of_range("there is no article " + std::to_string(article));
    }
  }
}

OwnedCsrRows<std::uint32_t, std::uint32_t> counts_of(const Articles& articles, std::span<const std::int64_t> chosen) {
  check_ids(articles, chosen);
  OwnedCsrRows<std::uint32_t, std::uint32_t> rows;
  const auto add = [&](std::uint32_t term, std::uint32_t count) {
    if (term >= articles.idf.size()) throw Damaged("a term is out of range");
    rows.add(term, count);
  };
  for (const std::int64_t article : chosen) {
    for_each_term(articles.common[article], add);
    for_each_term(articles.rare[article], add);
    rows.end_row();
  }
  return rows;
}

}  // namespace boun_ti::scoring
