#include <pybind11/native_enum.h>

#include "bindings/adapters.hpp"
#include "scoring/search.hpp"
#include "scoring/vectors/encoding.hpp"

namespace boun_ti::bindings {
namespace {

using namespace scoring;
using Ids = Array<std::int64_t>;

template <class Term, class Count>
scoring::CsrRows<Term, Count> counts_of(py::handle rows, const char* values = "counts") {
  if (rows.is_none()) return {};
  return {span_of<std::int64_t>(rows, "offsets"), span_of<Term>(rows, "terms"), span_of<Count>(rows, values)};
}

template <class Term, class Count>
py::tuple arrays_of(scoring::OwnedCsrRows<Term, Count>&& rows) {
  return py::make_tuple(array_of(std::move(rows.offsets)), array_of(std::move(rows.terms)),
                        array_of(std::move(rows.counts)));
}

Articles articles_of(py::handle stored) {
  const Articles articles{span_of<float>(stored, "idf"), counts_of<std::uint16_t, std::uint8_t>(stored.attr("common")),
                          counts_of<std::uint32_t, std::uint8_t>(stored.attr("rare")),
                          counts_of<std::uint32_t, float>(stored.attr("synonyms")), span_of<float>(stored, "norms")};
  if (articles.common.size() != articles.size() || articles.rare.size() != articles.size()) {
    throw Damaged("a row is missing");
  }
  return articles;
}

Postings postings_of(py::handle stored) {
  if (stored.is_none()) return {};
  return {span_of<std::int64_t>(stored, "offsets"), span_of<std::uint32_t>(stored, "wide"),
          span_of<std::int64_t>(stored, "narrow_offsets"), span_of<std::uint16_t>(stored, "narrow")};
}

Bounds bounds_of(py::handle stored) {
  return {postings_of(stored.attr("postings")),
          postings_of(stored.attr("synonym_postings")),
          {span_of<std::uint8_t>(stored, "term_bands")},
          span_of<std::uint8_t>(stored, "band_norms")};
}

Queries queries_of(py::handle queries) {
  const Queries view{counts_of<std::uint32_t, float>(queries, "weights"), span_of<double>(queries, "norms")};
  if (view.norms.size() != view.size()) throw py::value_error("each query needs a norm");
  return view;
}

py::tuple top_articles(py::handle stored, py::handle stored_bounds, py::handle batch, std::size_t k, Route route,
                       Width width, std::size_t threads) {
  const Articles articles = articles_of(stored);
  const Bounds bounds = bounds_of(stored_bounds);
  const Queries queries = queries_of(batch);
  const Rankings rankings = without_gil(
      threads, [&](Workers& workers) { return top(articles, bounds, queries, {k, route, width}, workers); });
  scoring::OwnedCsrRows<std::int64_t, float> rows;
  for (const auto& hits : rankings.hits) {
    for (const Hit hit : hits) rows.add(hit.article, hit.score);
    rows.end_row();
  }
  return py::make_tuple(arrays_of(std::move(rows)), rankings.pruned);
}

Array<float> article_cosines(py::handle stored, py::handle batch, const Ids& ids, std::size_t threads) {
  const Articles articles = articles_of(stored);
  const Queries queries = queries_of(batch);
  const auto chosen = span_of(ids);
  return array_of(without_gil(threads, [&](Workers& workers) { return cosines(articles, queries, chosen, workers); }));
}

py::tuple article_counts(py::handle stored, const Ids& ids) {
  const Articles articles = articles_of(stored);
  const auto chosen = span_of(ids);
  return arrays_of(without_gil(1, [&](Workers&) { return counts_of(articles, chosen); }));
}

py::tuple encode(py::handle piece, const Array<float>& idf) {
  const auto counts = counts_of<std::uint32_t, std::uint32_t>(piece);
  const auto weights = span_of(idf);
  EncodedCounts encoded = without_gil(1, [&](Workers&) { return encode_counts(counts, weights); });
  return py::make_tuple(arrays_of(std::move(encoded.common)), arrays_of(std::move(encoded.rare)),
                        array_of(std::move(encoded.norms)));
}

py::tuple invert_articles(py::handle stored, std::size_t first, std::size_t last) {
  const Articles articles = articles_of(stored);
  PostingRun run = without_gil(1, [&](Workers&) { return invert(articles, first, last); });
  return py::make_tuple(array_of(std::move(run.terms)), array_of(std::move(run.lengths)),
                        array_of(std::move(run.postings)));
}

py::tuple narrow_postings(const Array<std::uint32_t>& postings, const Ids& offsets, std::size_t articles) {
  const Rows<std::uint32_t> wide{span_of(postings), span_of(offsets)};
  auto narrow = without_gil(1, [&](Workers&) { return narrowed(wide, impact_bits(articles)); });
  return py::make_tuple(array_of(std::move(narrow.values)), array_of(std::move(narrow.offsets)));
}

Array<std::uint8_t> measure_bands(py::handle stored, const Array<std::uint8_t>& bands, std::size_t first,
                                  std::size_t last) {
  const Articles articles = articles_of(stored);
  const TermBands term_bands{span_of(bands)};
  return array_of(without_gil(1, [&](Workers&) { return band_norms(articles, term_bands, first, last); }));
}

}  // namespace

void bind_scoring(py::module_& module) {
  py::register_exception<Damaged>(module, "DamagedVectors");
  py::native_enum<Route>(module, "Route", "enum.Enum")
      .value("CHEAPEST", Route::cheapest)
      .value("PRUNED", Route::pruned)
      .value("FULL_PASS", Route::full_pass)
      .finalize();
  py::native_enum<Width>(module, "Width", "enum.IntEnum")
      .value("SCALAR", Width::scalar)
      .value("AVX2", Width::avx2)
      .value("AVX512", Width::avx512)
      .finalize();
  module.attr("COMMON_TERMS") = kCommonTerms;
  module.attr("BANDS") = kBands;
  module.attr("TILE_ARTICLES") = kTileArticles;
  module.def("widest_width", &widest_width);
  module.def("top_articles", &top_articles, py::arg("articles"), py::arg("bounds"), py::arg("queries"), py::arg("k"),
             py::arg("route"), py::arg("width"), py::arg("threads"));
  module.def("article_cosines", &article_cosines, py::arg("articles"), py::arg("queries"), exact("chosen"),
             py::arg("threads"));
  module.def("article_counts", &article_counts, py::arg("articles"), exact("chosen"));
  module.def("encode_counts", &encode, py::arg("piece"), exact("idf"));
  module.def("invert_articles", &invert_articles, py::arg("articles"), py::arg("first"), py::arg("last"));
  module.def("narrow_postings", &narrow_postings, exact("postings"), exact("offsets"), py::arg("articles"));
  module.def("band_norms", &measure_bands, py::arg("articles"), exact("term_bands"), py::arg("first"), py::arg("last"));
}

}  // namespace boun_ti::bindings
