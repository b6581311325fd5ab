#include "bindings/adapters.hpp"
#include "index/cut_mappings.hpp"
#include "index/term_codes.hpp"
#include "index/token_code.hpp"

namespace boun_ti::bindings {
namespace {

using Bytes = Array<std::uint8_t>;
using Offsets = Array<std::int64_t>;
using Terms = Array<std::uint32_t>;

void pack_tokens(const Terms& terms, const Bytes& flags, const Offsets& offsets, Bytes& packed, Offsets& packed_offsets) {
  const index::PackedOutput output{writable(packed), writable(packed_offsets)};
  const py::gil_scoped_release released;
  index::pack_tokens(span_of(terms), span_of(flags), span_of(offsets), output);
}

Bytes fit_code(const Terms& terms, const Bytes& flags, std::size_t rows) {
  return array_of(index::TokenCode::fit(span_of(terms), span_of(flags), rows));
}

py::tuple encode_tokens(const index::TokenCode& code, const Bytes& bytes, const Offsets& offsets,
                        const Terms& new_terms) {
  Bytes coded(static_cast<py::ssize_t>(code.kRoomAByte * span_of(bytes).size() +
                                       code.kRoomABoundary * span_of(offsets).size()));
  Offsets coded_offsets(offsets.size());
  const index::PackedOutput output{writable(coded), writable(coded_offsets)};
  without_gil(1, [&](Workers&) { code.encode({span_of(bytes), span_of(offsets)}, span_of(new_terms), output); });
  return py::make_tuple(coded[py::slice(0, output.offsets.back(), 1)], coded_offsets);
}

py::tuple unpack_tokens(const Bytes& bytes, const Offsets& offsets, const index::TokenCode* code) {
  auto rows = without_gil(1, [&](Workers&) { return index::unpack_tokens(code, {span_of(bytes), span_of(offsets)}); });
  return py::make_tuple(array_of(std::move(rows.terms)), array_of(std::move(rows.flags)),
                        array_of(std::move(rows.offsets)));
}

void spell_terms(const Terms& terms, std::size_t digits, Bytes& text) {
  const auto room = writable(text);
  const py::gil_scoped_release released;
  index::spell_terms(span_of(terms), digits, room);
}

}  // namespace

void bind_index(py::module_& module) {
  const auto exact = [](const char* name) { return py::arg(name).noconvert(); };
  module.def("pack_tokens", &pack_tokens, exact("terms"), exact("flags"), exact("offsets"), exact("packed"),
             exact("packed_offsets"));
  py::class_<index::TokenCode>(module, "TokenCode")
      .def(py::init([](const Bytes& lengths) { return index::TokenCode(span_of(lengths)); }), exact("lengths"))
      .def_static("fit", &fit_code, exact("terms"), exact("flags"), py::arg("rows"))
      .def("encode", &encode_tokens, exact("data"), exact("offsets"), exact("new_terms"));
  module.def("unpack_tokens", &unpack_tokens, exact("data"), exact("offsets"), py::arg("code"));
  module.def("wait_for_cut_mappings", &index::wait_for_cut_mappings, py::arg("seconds"));
  module.def("spell_terms", &spell_terms, exact("terms"), py::arg("digits"), exact("text"));
}

}  // namespace boun_ti::bindings
