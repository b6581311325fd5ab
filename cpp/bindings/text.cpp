#include "bindings/adapters.hpp"
#include "text/letters.hpp"
#include "text/token_flags.hpp"
#include "text/vocabulary.hpp"

namespace boun_ti::bindings {
namespace {

using Bytes = Array<std::uint8_t>;
using Offsets = Array<std::int64_t>;
using Slots = Array<std::uint64_t>;

Slots hash_strings(const Bytes& data, const Offsets& offsets) {
  const text::StringColumn strings{span_of(data), span_of(offsets)};
  std::vector<std::uint64_t> hashes(strings.size());
  without_gil_if_many(hashes.size(), [&] { text::hash_strings(strings, hashes); });
  return array_of(std::move(hashes));
}

Offsets find_strings(const Slots& slots, const Bytes& data, const Offsets& offsets, const Bytes& key_data,
                     const Offsets& key_offsets) {
  const text::StringColumn known{span_of(data), span_of(offsets)}, keys{span_of(key_data), span_of(key_offsets)};
  const auto table = span_of(slots);
  std::vector<std::int64_t> ids(keys.size());
  without_gil_if_many(ids.size(), [&] { text::find_strings(table, known, keys, ids); });
  return array_of(std::move(ids));
}

std::size_t add_strings(Slots& slots, Bytes& data, Offsets& offsets, std::size_t size, Slots& recent,
                        const Bytes& key_data, const Offsets& key_offsets, Array<std::uint32_t>& ids) {
  text::GrowingVocabulary vocabulary{writable(slots), writable(data), writable(offsets), size, writable(recent)};
  const text::StringColumn keys{span_of(key_data), span_of(key_offsets)};
  const auto results = writable(ids);
  if (results.size() < keys.size()) throw py::value_error("there is no room for the ids");
  without_gil_if_many(keys.size(), [&] { text::add_strings(vocabulary, keys, results); });
  return vocabulary.size;
}

template <auto measure>
auto measured(py::handle column) {
  const text::StringColumn strings = strings_of(column);
  Array<decltype(measure({}))> results(static_cast<py::ssize_t>(strings.size()));
  const auto each = writable(results);
  without_gil_if_many(each.size(), [&] {
    for (std::size_t row = 0; row < each.size(); ++row) each[row] = measure(strings.at(row));
  });
  return results;
}

// NumPy's `ctypes.data` makes several objects on the way.
std::uintptr_t address_of(const py::array& array) { return reinterpret_cast<std::uintptr_t>(array.data()); }

void rehash(const Slots& from, Slots& to) { text::rehash(span_of(from), writable(to)); }

}  // namespace

void bind_text(py::module_& module) {
  using namespace token;
  module.attr("TOKEN_FLAGS") =
      py::make_tuple(kStop, kMention, kHashtag, kCapital, kAfterBreak, kUpper, kSign, kCashtag, kSharp, kPluses);
  module.def("hash_strings", &hash_strings, exact("data"), exact("offsets"));
  module.def("find_strings", &find_strings, exact("slots"), exact("data"), exact("offsets"), exact("key_data"),
             exact("key_offsets"));
  module.def("add_strings", &add_strings, exact("slots"), exact("data"), exact("offsets"), py::arg("size"),
             exact("recent"), exact("key_data"), exact("key_offsets"), exact("ids"));
  module.def("are_numbers", &measured<text::is_number>, py::arg("strings"));
  module.def("count_letters", &measured<text::letters_in>, py::arg("strings"));
  module.def("address_of", &address_of, py::arg("array"));
  module.def("rehash", &rehash, exact("source"), exact("target"));
}

}  // namespace boun_ti::bindings
