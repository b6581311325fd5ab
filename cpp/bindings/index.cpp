#include "bindings/adapters.hpp"
#include "index/cut_mappings.hpp"
#include "index/packed_tokens.hpp"
#include "index/term_codes.hpp"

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

void renumber_tokens(const Bytes& bytes, const Offsets& offsets, const Terms& new_terms, Bytes& packed,
                     Offsets& packed_offsets) {
  const index::PackedOutput output{writable(packed), writable(packed_offsets)};
  const py::gil_scoped_release released;
  index::renumber_tokens({span_of(bytes), span_of(offsets)}, span_of(new_terms), output);
}

void unpack_tokens(const Bytes& packed, const Offsets& packed_offsets, Terms& terms, Bytes& flags, Offsets& offsets) {
  const auto term_room = writable(terms);
  const auto flag_room = writable(flags);
  const auto offset_room = writable(offsets);
  const py::gil_scoped_release released;
  index::unpack_tokens({span_of(packed), span_of(packed_offsets)}, term_room, flag_room, offset_room);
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
  module.def("renumber_tokens", &renumber_tokens, exact("data"), exact("offsets"), exact("new_terms"), exact("packed"),
             exact("packed_offsets"));
  module.def("unpack_tokens", &unpack_tokens, exact("packed"), exact("packed_offsets"), exact("terms"), exact("flags"),
             exact("offsets"));
  module.def("wait_for_cut_mappings", &index::wait_for_cut_mappings, py::arg("seconds"));
  module.def("spell_terms", &spell_terms, exact("terms"), py::arg("digits"), exact("text"));
}

}  // namespace boun_ti::bindings
