#include "bindings/linking.hpp"
#include "linking/forest.hpp"
#include "linking/signals/senses.hpp"
#include "linking/signals/usages.hpp"

namespace boun_ti::bindings {
namespace {

using namespace linking;
using Integers = Array<std::int64_t>;

// With fewer rows, starting a thread costs more than the signals do.
constexpr std::size_t kRowsForThreads = 16'384;

// Some named columns of a `SignalTable`, whose sources are kernels' signals or Python's. The last to have a name gives
// it.
class AskedColumns {
 public:
  AskedColumns(py::handle table, const py::sequence& names) : columns_(names.size()), signals_(names.size()) {
    std::vector<Source> sources;
    for (const py::handle one : table.attr("sources")) {
      const auto pair = one.cast<py::tuple>();
      Source& source = sources.emplace_back(Source{pair[0], nullptr, {}});
      if (py::isinstance<Signals>(source.object)) source.signals = source.object.cast<Signals*>();
      if (!pair[1].is_none()) source.places = exact_span<std::int64_t>(pair[1], "a column of places");
    }
    std::ranges::reverse(sources);
    for (std::size_t at = 0; at < columns_.size(); ++at) {
      const py::object name = names[at];
      const auto gives = [&, spelt = name.cast<std::string_view>()](const Source& source) {
        if (source.signals) return (signals_[at] = source.signals->find(spelt)) != nullptr;
        return source.object.attr("trends")().contains(name);
      };
      const auto source = std::ranges::find_if(sources, gives);
      if (source == sources.end()) throw py::key_error("there is no signal " + name.cast<std::string>());
      columns_[at].places = source->places;
      if (source->signals) {
        most_rows_ = std::max(most_rows_, source->signals->size());
      } else {
        columns_[at].values = exact_span<float>(source->object.attr(name), "a signal");
      }
    }
  }

  // Needs no GIL.
  std::span<const Column> worked_out(Workers& workers) {
    std::vector<Signals::Signal*> due;
    for (Signals::Signal* signal : signals_) {
      if (signal && !signal->kept && !std::ranges::count(due, signal)) due.push_back(signal);
    }
    for_runs(due.size(), most_rows_ < kRowsForThreads ? due.size() + 1 : 1, workers, [&](Range range) {
      for (std::size_t at = range.begin; at < range.end; ++at) due[at]->values();
    });
    for (std::size_t at = 0; at < columns_.size(); ++at) {
      if (signals_[at]) columns_[at].values = signals_[at]->values();
    }
    return columns_;
  }

 private:
  struct Source {
    py::object object;
    Signals* signals;
    std::span<const std::int64_t> places;
  };

  std::vector<Column> columns_;
  std::vector<Signals::Signal*> signals_;
  std::size_t most_rows_ = 0;
};

Array<float> score(py::handle asked, const Array<float>& leaves, py::handle table, const py::sequence& names,
                   bool as_chances, std::size_t threads) {
  const Questions questions{span_of<std::uint8_t>(asked, "signals"), span_of<float>(asked, "thresholds"),
                            span_of<std::uint8_t>(asked, "unknown_is_above"),
                            span_of<std::uint32_t>(asked, "of_branches")};
  const Forest forest{questions, span_of(leaves)};
  const auto rows = table.attr("rows").cast<std::size_t>();
  AskedColumns columns(table, names);
  return array_of(without_gil(threads, [&](Workers& workers) {
    Floats scores = score_rows(forest, columns.worked_out(workers), rows, workers);
    if (as_chances) std::ranges::transform(scores, scores.begin(), chance_of);
    return scores;
  }));
}

Array<float> gather(py::handle table, const py::sequence& names, const Integers& chosen) {
  const auto rows = span_of(chosen);
  AskedColumns columns(table, names);
  Array<float> gathered({names.size(), rows.size()});
  float* next = gathered.mutable_data();
  without_gil(1, [&](Workers& workers) {
    for (const Column& column : columns.worked_out(workers)) {
      for (const std::int64_t row : rows) *next++ = row < 0 ? NAN : column[static_cast<Row>(row)];
    }
  });
  return gathered;
}

py::dict trends_of(const Signals& signals) {
  py::dict trends;
  for (const Signals::Signal& signal : signals.all()) trends[py::str(signal.name)] = signal.trend;
  return trends;
}

Array<float> values_of(Signals& signals, std::string_view name) {
  Signals::Signal* signal = signals.find(name);
  if (!signal) throw py::key_error("there is no signal " + std::string(name));
  return array_of(Floats(signal->values()));
}

template <class Made>
std::unique_ptr<Made> made(std::size_t rows, const auto&... arguments) {
  return without_gil_if_many(rows, [&] { return std::make_unique<Made>(arguments...); });
}

auto name_signals(const Pool& pool) { return made<NameSignals>(pool.usages.size(), pool); }

auto article_signals(py::handle index, const Integers& articles, const Array<float>& years) {
  return made<ArticleSignals>(span_of(articles).size(), wiki_of(index), span_of(articles),
                              Floats(span_of(years).begin(), span_of(years).end()));
}

auto sense_signals(const NameSignals& names, py::handle candidates, const ArticleSignals& articles) {
  return made<SenseSignals>(articles.size(), names, candidates_of(candidates), articles);
}

auto context_signals(const Pool& pool, py::handle candidates, py::handle vectors, py::handle name_terms,
                     std::size_t threads) {
  std::optional<Rows<std::uint32_t>> terms;
  if (!name_terms.is_none()) terms = rows_of<std::uint32_t>(name_terms, "terms");
  return made_with_workers<ContextSignals>(threads, pool, candidates_of(candidates), vectors_of(vectors), terms);
}

auto coherence_signals(const ContextSignals& context, const Array<float>& chances, std::size_t threads) {
  return made_with_workers<CoherenceSignals>(threads, context, span_of(chances));
}

auto neighbour_signals(const ContextSignals& context, const Integers& usages, const Integers& candidates,
                       std::size_t threads) {
  return made_with_workers<NeighbourSignals>(threads, context, span_of(usages), span_of(candidates));
}

}  // namespace

void bind_signals(py::module_& module) {
  const py::arg pool("pool"), names("names"), candidates("candidates"), context("context"), threads("threads");
  const py::arg table("table");
  py::class_<Signals>(module, "Signals").def("trends", &trends_of).def("__getitem__", &values_of, py::arg("name"));
  py::class_<NameSignals, Signals>(module, "NameSignals").def(py::init(&name_signals), pool, Holding<2>());
  py::class_<UsageSignals, Signals>(module, "UsageSignals").def(py::init<const Pool&>(), pool, Holding<2>());
  py::class_<PostSignals, Signals>(module, "PostSignals").def(py::init<const NameSignals&>(), names, Holding<2>());
  py::class_<ArticleSignals, Signals>(module, "ArticleSignals")
      .def(py::init(&article_signals), py::arg("index"), exact("articles"), exact("years"));
  py::class_<SenseSignals, Signals>(module, "SenseSignals")
      .def(py::init(&sense_signals), names, candidates, py::arg("articles"), Holding<2>(), Holding<3>(), Holding<4>());
  py::class_<ContextSignals, Signals>(module, "ContextSignals")
      .def(py::init(&context_signals), pool, candidates, py::arg("vectors"), py::arg("name_terms"), threads,
           Holding<2>(), Holding<3>(), Holding<4>());
  py::class_<CoherenceSignals, Signals>(module, "CoherenceSignals")
      .def(py::init(&coherence_signals), context, exact("chances"), threads, Holding<2>());
  py::class_<NeighbourSignals, Signals>(module, "NeighbourSignals")
      .def(py::init(&neighbour_signals), context, exact("usages"), exact("candidates"), threads, Holding<2>(),
           Holding<3>(), Holding<4>());
  module.def("score_rows", &score, py::arg("questions"), exact("leaves"), table, names, py::arg("as_chances"), threads);
  module.def("gather_signals", &gather, table, names, exact("rows"));
}

}  // namespace boun_ti::bindings
