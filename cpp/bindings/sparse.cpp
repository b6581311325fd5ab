#include "bindings/adapters.hpp"
#include "sparse/shared_terms.hpp"
#include "sparse/vectors.hpp"

namespace boun_ti::bindings {
namespace {

using Integers = Array<std::int64_t>;
using Terms = Array<std::uint32_t>;

py::tuple sum(py::handle vectors, const Integers& members, const Integers& groups, std::size_t threads) {
  const auto terms = rows_of<std::uint32_t>(vectors, "terms");
  const auto weights = span_of<float>(vectors, "weights");
  const Rows<std::int64_t> grouped{span_of(members), span_of(groups)};
  return columns_of(
      without_gil(threads, [&](Workers& workers) { return sum_vectors(terms, weights, grouped, workers); }));
}

Array<float> dot(py::handle left, py::handle right, const Integers& lefts, const Integers& rights,
                 std::size_t threads) {
  const auto ones = weighted_rows_of<float>(left, "weights"), others = weighted_rows_of<float>(right, "weights");
  return array_of(without_gil(
      threads, [&](Workers& workers) { return dot_vectors(ones, others, span_of(lefts), span_of(rights), workers); }));
}

py::tuple shared(py::handle queries, py::handle cells, py::handle counts, std::size_t most, std::size_t threads) {
  const auto sets = weighted_rows_of<float>(queries, "weights");
  const auto asked = rows_of<std::int64_t>(cells, "articles");
  const auto articles = weighted_rows_of<std::uint32_t>(counts, "counts");
  auto rows =
      without_gil(threads, [&](Workers& workers) { return shared_terms(sets, asked, articles, most, workers); });
  return py::make_tuple(array_of(std::move(rows.offsets)), column_of(rows.values, &SharedTerm::place),
                        column_of(rows.values, &SharedTerm::count));
}

}  // namespace

void bind_sparse(py::module_& module) {
  const py::arg threads("threads"), most("most");
  module.def("sum_vectors", &sum, py::arg("vectors"), exact("members"), exact("groups"), threads);
  module.def("dot_vectors", &dot, py::arg("left"), py::arg("right"), exact("lefts"), exact("rights"), threads);
  module.def("shared_terms", &shared, py::arg("queries"), py::arg("cells"), py::arg("counts"), most, threads);
}

}  // namespace boun_ti::bindings
