// Between the linker's Python objects and the kernels' views of them. The caller keeps each object alive.
#pragma once

#include "bindings/adapters.hpp"
#include "linking/signals/context.hpp"

namespace boun_ti::bindings {

// The rows of a two-dimensional array, each of which is one record.
template <class Record, class Scalar>
std::span<const Record> records_of(py::handle owner, const char* attribute) {
  const auto scalars = span_of<Scalar>(owner, attribute);
  return {reinterpret_cast<const Record*>(scalars.data()), scalars.size_bytes() / sizeof(Record)};
}

inline index::NameTable table_of(py::handle table) {
  return {span_of<std::uint64_t>(table, "keys"), span_of<std::uint8_t>(table, "marks")};
}

inline linking::Wiki wiki_of(py::handle index) {
  const py::object names = index.attr("names"), arrays = names.attr("arrays");
  return {table_of(names.attr("table")),
          span_of<std::int64_t>(arrays, "sense_offsets"),
          records_of<linking::Sense, std::uint32_t>(arrays, "senses"),
          records_of<linking::PhraseFacts, std::uint16_t>(arrays, "phrases"),
          records_of<linking::TermFacts, std::uint16_t>(arrays, "terms"),
          records_of<linking::ArticleFacts, std::uint16_t>(arrays, "articles"),
          span_of<std::uint32_t>(names, "heads"),
          span_of<float>(index, "idf"),
          names.attr("latest_year").cast<float>()};
}

inline std::optional<linking::Everyday> everyday_of(py::handle counts) {
  if (counts.is_none()) return {};
  return linking::Everyday(span_of<std::uint32_t>(counts, "keys"), span_of<std::uint8_t>(counts, "rarities"),
                           span_of<std::uint8_t>(counts, "capitals"));
}

inline linking::Candidates candidates_of(py::handle rows) {
  const auto names = span_of<std::int64_t>(rows, "names");
  const auto counts = [&](const char* name) { return of_size(span_of<std::uint16_t>(rows, name), names.size()); };
  return {names, of_size(span_of<std::int64_t>(rows, "articles"), names.size()), counts("kinds"), counts("anchors"),
          counts("stem_anchors")};
}

inline linking::ArticleVectors vectors_of(py::handle vectors) {
  return {weighted_rows_of<float>(vectors.attr("profiles"), "weights"),
          weighted_rows_of<float>(vectors.attr("titles"), "weights"), span_of<std::int64_t>(vectors, "places")};
}

}  // namespace boun_ti::bindings
