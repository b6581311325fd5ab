#include "bindings/adapters.hpp"
#include "index/cut_mappings.hpp"
#include "index/passage_encoding.hpp"
#include "index/passages.hpp"
#include "index/term_codes.hpp"

namespace boun_ti::bindings {
namespace {

using Bytes = Array<std::uint8_t>;
using Integers = Array<std::int64_t>;
using Terms = Array<std::uint32_t>;

// Returns the rows that `write(room)` leaves in so many bytes, and whose offsets it returns.
template <class Write>
py::tuple written_rows(std::size_t most_bytes, Write write) {
  Bytes bytes(static_cast<py::ssize_t>(most_bytes));
  const auto room = writable(bytes);
  std::vector<std::int64_t> offsets = without_gil(1, [&](Workers&) { return write(room); });
  const py::slice used(0, offsets.back(), 1);
  return py::make_tuple(bytes[used], array_of(std::move(offsets)));
}

py::tuple pack_tokens(py::handle tokens) {
  const auto terms = rows_of<std::uint32_t>(tokens, "ids");
  const auto flags = span_of<std::uint8_t>(tokens, "flags");
  return written_rows(index::kMostBytesAToken * flags.size(),
                      [&](auto room) { return index::pack_tokens(terms, flags, room); });
}

index::PartTokens tokens_of(py::handle part, const Terms& term_ids) {
  const auto sections = rows_of<std::uint8_t>(part.attr("packed_sections"), "data");
  return {sections,
          {span_of<std::int64_t>(part, "section_offsets"), sections.size()},
          {span_of<std::uint32_t>(part, "count_terms"), span_of<std::int64_t>(part, "count_offsets")},
          span_of(term_ids)};
}

Integers count_symbols(py::handle part, const Terms& term_ids, const Integers& pages) {
  const index::PartTokens tokens = tokens_of(part, term_ids);
  return array_of(without_gil(1, [&](Workers&) { return index::count_symbols(tokens, span_of(pages)); }));
}

py::tuple encode_passages(const index::TokenCode& code, py::handle part, const Terms& term_ids, const Integers& pages) {
  const index::PartTokens tokens = tokens_of(part, term_ids);
  return written_rows(index::room_to_encode(tokens),
                      [&](auto room) { return index::encode_passages(code, tokens, span_of(pages), room); });
}

index::Passages passages_of(py::handle stored) {
  const py::object sections = stored.attr("sections"), common = stored.attr("common"), rare = stored.attr("rare");
  return {.bytes = span_of<std::uint8_t>(sections, "data"),
          .section_offsets = span_of<std::int64_t>(sections, "offsets"),
          .article_sections = span_of<std::int64_t>(stored, "article_sections"),
          .code = stored.attr("code").cast<const index::TokenCode*>(),
          .common_terms = span_of<std::uint16_t>(common, "terms"),
          .rare_terms = span_of<std::uint32_t>(rare, "terms"),
          .common_offsets = span_of<std::int64_t>(common, "offsets"),
          .rare_offsets = span_of<std::int64_t>(rare, "offsets")};
}

py::tuple read_openings(py::handle stored, const Integers& articles, std::size_t most) {
  const index::Passages passages = passages_of(stored);
  auto tokens = without_gil(1, [&](Workers&) { return index::read_openings(passages, {span_of(articles), most}); });
  return py::make_tuple(array_of(std::move(tokens.terms)), array_of(std::move(tokens.flags)),
                        array_of(std::move(tokens.section_offsets)), array_of(std::move(tokens.article_sections)));
}

py::tuple weigh_openings(py::handle stored, const Integers& articles, std::size_t most, py::handle how,
                         std::size_t threads) {
  const index::Passages passages = passages_of(stored);
  const index::Weighing weighing{how.attr("stop_words").cast<std::uint32_t>(), span_of<std::uint32_t>(how, "heads"),
                                 span_of<float>(how, "idf"), how.attr("lead").cast<std::size_t>(),
                                 how.attr("lead_weight").cast<float>()};
  return columns_of(without_gil(threads, [&](Workers& workers) {
    return index::weigh_openings(passages, {span_of(articles), most}, weighing, workers);
  }));
}

py::tuple spell_terms(const Terms& terms, const Integers& offsets, std::uint32_t first_term, std::size_t digits) {
  const Rows<std::uint32_t> rows{span_of(terms), span_of(offsets)};
  auto text = without_gil(1, [&](Workers&) { return index::spell_terms(rows, first_term, digits); });
  return py::make_tuple(array_of(std::move(text.values)), array_of(std::move(text.offsets)));
}

}  // namespace

void bind_index(py::module_& module) {
  const py::arg part("part"), passages("passages"), most("most");
  module.def("pack_tokens", &pack_tokens, py::arg("tokens"));
  module.def("count_symbols", &count_symbols, part, exact("term_ids"), exact("pages"));
  py::class_<index::TokenCode>(module, "TokenCode")
      .def(py::init([](const Bytes& lengths) { return index::TokenCode(span_of(lengths)); }), exact("lengths"))
      .def_static(
          "fit", [](const Integers& uses) { return array_of(index::TokenCode::fit(span_of(uses))); }, exact("uses"))
      .def("encode", &encode_passages, part, exact("term_ids"), exact("pages"));
  module.def("read_openings", &read_openings, passages, exact("articles"), most);
  module.def("weigh_openings", &weigh_openings, passages, exact("articles"), most, py::arg("weighing"),
             py::arg("threads"));
  module.def("wait_for_cut_mappings", &index::wait_for_cut_mappings, py::arg("seconds"));
  module.def("spell_terms", &spell_terms, exact("terms"), exact("offsets"), py::arg("first_term"), py::arg("digits"));
}

}  // namespace boun_ti::bindings
