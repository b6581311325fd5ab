// Between NumPy arrays and the plain spans and vectors of the kernels.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "parallel/workers.hpp"
#include "ragged/rows.hpp"
#include "text/vocabulary.hpp"

namespace boun_ti::bindings {

namespace py = pybind11;

// Bind it with `exact`, or an array of another type is silently copied whole.
template <class T>
using Array = py::array_t<T, py::array::c_style>;

inline py::arg exact(const char* name) { return py::arg(name).noconvert(); }

// A new object keeps this argument of its constructor alive. The first is number 2.
template <std::size_t kArgument>
using Holding = py::keep_alive<1, kArgument>;

template <class T>
std::span<const T> span_of(const Array<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

template <class T>
std::span<T> writable(Array<T>& array) {
  return {array.mutable_data(), static_cast<std::size_t>(array.size())};
}

// The caller must keep the array alive. Never copies.
template <class T>
std::span<const T> exact_span(const py::object& array, const char* name) {
  if (!Array<T>::check_(array)) throw py::type_error(std::string(name) + " has the wrong type or layout");
  return span_of(py::reinterpret_borrow<Array<T>>(array));
}

// The array in an attribute of `owner`, which must keep it alive.
template <class T>
std::span<const T> span_of(py::handle owner, const char* attribute) {
  return exact_span<T>(owner.attr(attribute), attribute);
}

// Hands a vector's memory to NumPy without a copy.
template <class T, class Allocator>
Array<T> array_of(std::vector<T, Allocator>&& values) {
  using Vector = std::vector<T, Allocator>;
  auto owned = std::make_unique<Vector>(std::move(values));
  const py::capsule owner(owned.get(), [](void* vector) { delete static_cast<Vector*>(vector); });
  const Vector* vector = owned.release();
  return Array<T>(static_cast<py::ssize_t>(vector->size()), vector->data(), owner);
}

template <class Record, class Field>
Array<Field> column_of(const std::vector<Record>& records, Field Record::* field) {
  Array<Field> column(static_cast<py::ssize_t>(records.size()));
  std::ranges::transform(records, column.mutable_data(), field);
  return column;
}

// The offsets, terms and weights of sparse vectors.
template <class Weighted>
py::tuple columns_of(OwnedRows<Weighted>&& rows) {
  return py::make_tuple(array_of(std::move(rows.offsets)), column_of(rows.values, &Weighted::term),
                        column_of(rows.values, &Weighted::weight));
}

// The rows that the `offsets` of `owner` cut another of its attributes into.
template <class Value>
Rows<Value> rows_of(py::handle owner, const char* values, const char* offsets = "offsets") {
  return {span_of<Value>(owner, values), span_of<std::int64_t>(owner, offsets)};
}

template <class Weight>
WeightedRows<Weight> weighted_rows_of(py::handle owner, const char* weights) {
  return {rows_of<std::uint32_t>(owner, "terms"), span_of<Weight>(owner, weights)};
}

inline text::StringColumn strings_of(py::handle strings) {
  return {span_of<std::uint8_t>(strings, "data"), span_of<std::int64_t>(strings, "offsets")};
}

// Returns `work(workers)`, run without the GIL. Ctrl-C ends the workers' loops with KeyboardInterrupt.
template <class Work>
auto without_gil(std::size_t threads, Work&& work) {
  const py::gil_scoped_release released;
  Workers workers(threads, [] {
    const py::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  });
  return work(workers);
}

// Calls a constructor whose last argument is the workers.
template <class Made>
std::unique_ptr<Made> made_with_workers(std::size_t threads, const auto&... arguments) {
  return without_gil(threads, [&](Workers& workers) { return std::make_unique<Made>(arguments..., workers); });
}

// Runs `work()`, which takes time in proportion to `size`. To win the GIL back takes longer than a small job does.
template <class Work>
auto without_gil_if_many(std::size_t size, Work&& work) {
  constexpr std::size_t kMany = 4096;
  std::optional<py::gil_scoped_release> released;
  if (size >= kMany) released.emplace();
  return work();
}

}  // namespace boun_ti::bindings
