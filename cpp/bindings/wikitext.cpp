#include <pybind11/stl.h>

#include "bindings/adapters.hpp"
#include "text/vocabulary.hpp"
#include "wikitext/export.hpp"
#include "wikitext/page_writer.hpp"

namespace boun_ti::bindings {
namespace {

using namespace py::literals;
using wikitext::Dialect;
using wikitext::Names;

std::string_view view_of(std::span<const std::uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

text::StringColumn column_of(py::handle strings) {
  return {span_of<std::uint8_t>(strings, "data"), span_of<std::int64_t>(strings, "offsets")};
}

py::tuple arrays_of(wikitext::Strings&& strings) {
  return py::make_tuple(array_of(std::move(strings.data)).attr("view")("uint8"), array_of(std::move(strings.offsets)));
}

py::dict columns_of(wikitext::Pages&& pages) {
  return py::dict("titles"_a = arrays_of(std::move(pages.titles)), "kinds"_a = array_of(std::move(pages.kinds)),
                  "redirect_targets"_a = arrays_of(std::move(pages.redirect_targets)),
                  "section_offsets"_a = array_of(std::move(pages.section_offsets)),
                  "headings"_a = arrays_of(std::move(pages.headings)), "texts"_a = arrays_of(std::move(pages.texts)),
                  "link_offsets"_a = array_of(std::move(pages.link_offsets)),
                  "link_targets"_a = arrays_of(std::move(pages.link_targets)),
                  "link_anchors"_a = arrays_of(std::move(pages.link_anchors)));
}

py::dict read_texts(const Dialect& dialect, py::handle titles, py::handle wikitexts, py::handle plain_texts) {
  wikitext::Pages pages;
  const auto title = column_of(titles), markup = column_of(wikitexts), plain = column_of(plain_texts);
  if (markup.size() != title.size() || plain.size() != title.size()) throw py::value_error("columns differ in length");
  {
    const py::gil_scoped_release released;
    wikitext::PageWriter writer(dialect, pages);
    pages.texts.data.reserve(markup.data.size() + plain.data.size());
    for (std::size_t row = 0; row < title.size(); ++row) {
      writer.add({view_of(title.at(row)), view_of(markup.at(row)), view_of(plain.at(row))});
    }
  }
  return columns_of(std::move(pages));
}

py::object read_plain_export(const Array<std::uint8_t>& xml) {
  std::optional<wikitext::ExportedPages> pages;
  const auto bytes = span_of(xml);
  {
    const py::gil_scoped_release released;
    pages = wikitext::read_plain_export(view_of(bytes));
  }
  if (!pages) return py::none();
  return py::make_tuple(arrays_of(std::move(pages->titles)), arrays_of(std::move(pages->wikitexts)),
                        array_of(std::move(pages->page_ids)), array_of(std::move(pages->revision_ids)));
}

Dialect make_dialect(const py::kwargs& names) {
  using Patterns = std::vector<std::string>;
  return Dialect({names["namespaces"].cast<Names<int>>(), names["templates"].cast<Names<std::string>>(),
                  names["entities"].cast<Names<std::string>>(), names["capitals"].cast<Names<std::string>>(),
                  names["image_options"].cast<Names<bool>>(), names["list_titles"].cast<Patterns>(),
                  names["disambiguation_titles"].cast<Patterns>(), names["disambiguation_leads"].cast<Patterns>()});
}

}  // namespace

void bind_wikitext(py::module_& module) {
  module.def("read_plain_export", &read_plain_export, "xml"_a.noconvert());
  py::class_<Dialect>(module, "Dialect")
      .def(py::init(&make_dialect))
      .def("read_texts", &read_texts, "titles"_a, "wikitexts"_a, "plain_texts"_a);
}

}  // namespace boun_ti::bindings
