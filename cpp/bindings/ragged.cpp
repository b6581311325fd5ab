#include "bindings/adapters.hpp"
#include "ragged/operations.hpp"

namespace boun_ti::bindings {
namespace {

using Bytes = Array<std::uint8_t>;
using Integers = Array<std::int64_t>;

// Returns an array that `write` has filled.
template <class Value, class Write>
Array<Value> filled(std::size_t size, Write&& write) {
  Array<Value> array(static_cast<py::ssize_t>(size));
  const auto values = writable(array);
  without_gil_if_many(size, [&] { write(values); });
  return array;
}

void copy_rows(const Bytes& source, const Integers& starts, const Integers& lengths, Bytes& target,
               const Integers& target_starts, std::size_t width) {
  const ragged::RowMoves moves{span_of(starts), span_of(lengths), span_of(target_starts), width};
  const auto from = span_of(source);
  const auto to = writable(target);
  without_gil_if_many(to.size(), [&] { ragged::copy_rows(from, moves, to); });
}

template <class Length, int kConversion>
Integers offsets_of(const py::array_t<Length, kConversion>& lengths) {
  const std::span all(lengths.data(), static_cast<std::size_t>(lengths.size()));
  return filled<std::int64_t>(all.size() + 1, [&](auto offsets) { ragged::write_offsets(all, offsets); });
}

// The last offset, which no other may pass.
std::size_t end_of(const Integers& offsets) {
  if (!offsets.size() || span_of(offsets).back() < 0) throw std::out_of_range("offsets out of range");
  return static_cast<std::size_t>(span_of(offsets).back());
}

py::tuple take_spans(const py::array& values, const Integers& starts, const Integers& lengths) {
  if (values.ndim() != 1 || !(values.flags() & py::array::c_style) || values.dtype().attr("hasobject").cast<bool>()) {
    throw py::type_error("the values must be one contiguous column of plain data");
  }
  // A damaged length must not ask for all the memory.
  const auto is_too_long = [&](std::int64_t length) { return length < 0 || length > values.size(); };
  if (std::ranges::any_of(span_of(lengths), is_too_long)) throw std::out_of_range("a row's offsets are out of range");
  const Integers offsets = offsets_of(lengths);
  py::array taken(values.dtype(), static_cast<py::ssize_t>(end_of(offsets)));
  const auto size = [](const py::array& array) { return static_cast<std::size_t>(array.nbytes()); };
  const std::span from(static_cast<const std::uint8_t*>(values.data()), size(values));
  const std::span to(static_cast<std::uint8_t*>(taken.mutable_data()), size(taken));
  const ragged::RowMoves moves{span_of(starts), span_of(lengths), span_of(offsets).first(span_of(lengths).size()),
                               static_cast<std::size_t>(values.itemsize())};
  without_gil_if_many(to.size(), [&] { ragged::copy_rows(from, moves, to); });
  return py::make_tuple(taken, offsets);
}

Integers row_of_each(const Integers& offsets) {
  const Offsets rows(span_of(offsets), end_of(offsets));
  const std::size_t places = end_of(offsets) - static_cast<std::size_t>(offsets.at(0));
  return filled<std::int64_t>(places, [&](auto owners) { ragged::write_rows(rows, owners); });
}

py::tuple spans_of(const Integers& starts, const Integers& lengths) {
  const Integers offsets = offsets_of(lengths);
  const Offsets rows(span_of(offsets), end_of(offsets));
  const auto firsts = span_of(starts);
  const auto places = filled<std::int64_t>(end_of(offsets), [&](auto all) { ragged::write_spans(firsts, rows, all); });
  return py::make_tuple(places, offsets);
}

Integers run_offsets(const Integers& keys) { return array_of(ragged::run_offsets(span_of(keys))); }

template <class Value>
Array<double> row_sums(const Array<Value>& values, const Integers& offsets) {
  const Rows<Value> rows(span_of(values), span_of(offsets));
  return filled<double>(rows.size(), [&](auto sums) { ragged::write_sums(rows, sums); });
}

template <class Value>
Array<Value> row_maxima(const Array<Value>& values, const Integers& offsets, py::handle empty) {
  const auto of_empty = empty.cast<Value>();
  const Rows<Value> rows(span_of(values), span_of(offsets));
  return filled<Value>(rows.size(), [&](auto maxima) { ragged::write_maxima(rows, of_empty, maxima); });
}

}  // namespace

// Values of any other type are converted to the first of these that holds them exactly.
void bind_ragged(py::module_& module) {
  const py::arg values("values"), offsets("offsets"), starts("starts"), lengths("lengths"), empty("empty");
  module.def("copy_rows", &copy_rows, exact("source"), starts, lengths, exact("target"), py::arg("target_starts"),
             py::arg("width"));
  module.def("offsets_of", &offsets_of<std::int64_t, py::array::c_style | py::array::forcecast>, lengths);
  module.def("offsets_of", &offsets_of<bool, py::array::c_style>, lengths);
  module.def("take_spans", &take_spans, values, starts, lengths);
  module.def("row_of_each", &row_of_each, offsets);
  module.def("spans_of", &spans_of, starts, lengths);
  module.def("run_offsets", &run_offsets, py::arg("keys"));
  module.def("row_sums", &row_sums<float>, values, offsets);
  module.def("row_sums", &row_sums<double>, values, offsets);
  module.def("row_maxima", &row_maxima<float>, values, offsets, empty);
  module.def("row_maxima", &row_maxima<std::int64_t>, values, offsets, empty);
  module.def("row_maxima", &row_maxima<double>, values, offsets, empty);
}

}  // namespace boun_ti::bindings
