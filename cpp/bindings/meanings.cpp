#include "bindings/linking.hpp"
#include "linking/choosing.hpp"

namespace boun_ti::bindings {
namespace {

using namespace linking;
using Integers = Array<std::int64_t>;

// Also returns the plain usages that are left without one.
py::tuple articles(const NameSignals& names, py::handle candidates, const Integers& usages, const Array<float>& chances,
                   float least) {
  const Contest contest{candidates_of(candidates), span_of(usages), span_of(chances)};
  std::vector<Meaning> meanings =
      without_gil_if_many(contest.usages.size(), [&] { return choose_articles(names, contest, least); });
  std::vector<std::int64_t> left;
  for (Row usage = 0; usage < meanings.size(); ++usage) {
    if (meanings[usage].row < 0 && names.pool.usages[usage].form() == kPlain)
      left.push_back(static_cast<std::int64_t>(usage));
  }
  return py::make_tuple(array_of(std::move(meanings)), array_of(std::move(left)));
}

void unknown_names(const Pool& pool, const Integers& judged, const Array<float>& chances, Array<Meaning>& meanings) {
  const auto all = writable(meanings);
  without_gil_if_many(all.size(), [&] { add_unknown_names(pool, span_of(judged), span_of(chances), all); });
}

py::tuple links(const Array<Mention>& mentions, const Integers& offsets, const Array<Meaning>& meanings,
                std::size_t threads) {
  const Rows<Mention> posts(span_of(mentions), span_of(offsets));
  std::vector<std::int64_t> used;
  auto rows = without_gil(threads, [&](Workers& workers) {
    auto chosen = choose_links(posts, span_of(meanings), workers);
    used = renumber_usages(chosen.values, span_of(meanings).size());
    return chosen;
  });
  return py::make_tuple(array_of(std::move(rows.values)), array_of(std::move(rows.offsets)), array_of(std::move(used)));
}

}  // namespace

void bind_meanings(py::module_& module) {
  PYBIND11_NUMPY_DTYPE(Meaning, target, row, confidence);
  PYBIND11_NUMPY_DTYPE(Link, usage, first_token, last_token, is_best);
  module.attr("MEANING") = py::dtype::of<Meaning>();
  module.attr("LINK") = py::dtype::of<Link>();
  module.attr("RARE_RATE") = kRareRate;
  module.def("is_sure_in_foreign_post", &is_sure_in_foreign_post, py::arg("shape"), py::arg("kinds"), py::arg("proper"),
             py::arg("chance"));
  module.def("choose_articles", &articles, py::arg("names"), py::arg("candidates"), exact("usages"), exact("chances"),
             py::arg("least"));
  module.def("add_unknown_names", &unknown_names, py::arg("pool"), exact("judged"), exact("chances"),
             exact("meanings"));
  module.def("choose_links", &links, exact("mentions"), exact("offsets"), exact("meanings"), py::arg("threads"));
}

}  // namespace boun_ti::bindings
