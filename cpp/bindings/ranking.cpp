#include "bindings/linking.hpp"
#include "ranking/listing.hpp"
#include "ranking/queries.hpp"

namespace boun_ti::bindings {
namespace {

using namespace ranking;
using Integers = Array<std::int64_t>;

Usages usages_of(py::handle links) {
  return {span_of<std::int64_t>(links, "targets"), span_of<float>(links, "confidences"),
          span_of<std::uint8_t>(links, "forms"), span_of<float>(links, "signals")};
}

py::tuple queries(py::handle index, py::handle everyday, const Integers& excluded, py::handle counted,
                  const Integers& sizes, std::size_t threads) {
  const Terms terms{strings_of(index.attr("vocabulary").attr("strings")),
                    span_of<std::uint32_t>(index, "document_frequencies"), span_of<float>(index, "idf"),
                    everyday_of(everyday), span_of(excluded)};
  const auto voices = weighted_rows_of<float>(counted, "weights");
  return columns_of(
      without_gil(threads, [&](Workers& workers) { return make_queries(terms, voices, span_of(sizes), workers); }));
}

Array<Candidate> candidates(py::handle tally, py::handle hits, std::size_t threads) {
  const py::object links = tally.attr("links");
  const linking::Wiki wiki = wiki_of(links.attr("index"));
  const Usages usages = usages_of(links);
  const Sets sets{span_of<std::int64_t>(tally, "voices"), span_of<float>(tally, "years"),
                  weighted_rows_of<float>(tally.attr("voices_by_usage"), "weights")};
  const Nearest nearest{rows_of<std::int64_t>(hits, "articles"), span_of<float>(hits, "scores")};
  return array_of(
      without_gil(threads, [&](Workers& workers) { return find_candidates(wiki, usages, sets, nearest, workers); }));
}

auto row_signals(py::handle tally, const Array<Candidate>& rows, py::handle vectors, py::handle asked,
                 std::size_t threads) {
  const py::object links = tally.attr("links");
  const Candidates all{span_of(rows), vectors_of(vectors), weighted_rows_of<float>(asked, "weights")};
  return made_with_workers<RowSignals>(threads, wiki_of(links.attr("index")), usages_of(links),
                                       span_of<std::int64_t>(tally, "voices"), all);
}

py::tuple subjects(py::handle index, const RowSignals& signals, const Array<float>& confidences,
                   const Array<float>& orders, const Array<float>& most_unknown) {
  const linking::Wiki wiki = wiki_of(index);
  const Judged judged{span_of(confidences), span_of(orders), span_of(most_unknown)};
  const auto listed = without_gil(1, [&](Workers&) { return list_subjects(wiki, signals, judged); });
  return py::make_tuple(column_of(listed, &Listed::row), column_of(listed, &Listed::score));
}

}  // namespace

void bind_ranking(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(Candidate, set, article, usage, voices, weight, plain_weight, cosine);
  py::list kept;
  for (const std::string_view name : kKeptSignals) kept.append(name);
  module.attr("KEPT_SIGNALS") = py::tuple(kept);
  module.attr("SURE") = kSure;
  module.attr("LIKELY") = kLikely;
  module.attr("IMPROBABLE") = kImprobable;
  const py::arg index("index"), tally("tally"), threads("threads");
  module.def("make_queries", &queries, index, py::arg("everyday"), exact("excluded"), py::arg("voices"), exact("sizes"),
             threads);
  module.def("find_subject_candidates", &candidates, tally, py::arg("nearest"), threads);
  py::class_<RowSignals, linking::Signals>(module, "RowSignals")
      .def(py::init(&row_signals), tally, exact("candidates"), py::arg("vectors"), py::arg("queries"), threads,
           Holding<2>(), Holding<3>());
  module.def("list_subjects", &subjects, index, py::arg("signals"), exact("confidences"), exact("orders"),
             exact("most_unknown"));
}

}  // namespace boun_ti::bindings
