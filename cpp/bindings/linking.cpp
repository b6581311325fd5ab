#include "bindings/linking.hpp"

#include <pybind11/native_enum.h>

#include "linking/mentions/splitting.hpp"
#include "linking/mentions/words.hpp"

namespace boun_ti::bindings {
namespace {

using namespace linking;
using Integers = Array<std::int64_t>;
using Keys = Array<std::uint64_t>;

template <class Value>
py::tuple pair_of(OwnedRows<Value>&& rows) {
  return py::make_tuple(array_of(std::move(rows.values)), array_of(std::move(rows.offsets)));
}

Keys running_keys(const Keys& hashes, const Integers& offsets) {
  return array_of(index::running_keys({span_of(hashes), span_of(offsets)}));
}

void mark_names(Array<std::uint8_t>& marks, const Keys& names, const Keys& beginnings) {
  index::set_marks(writable(marks), span_of(names), index::kIsName);
  index::set_marks(writable(marks), span_of(beginnings), index::kBeginsName);
}

Integers find_names(py::handle table, const Keys& keys) {
  const index::NameTable names = table_of(table);
  std::vector<std::int64_t> places(static_cast<std::size_t>(keys.size()));
  without_gil(1, [&](Workers&) {
    std::ranges::transform(span_of(keys), places.begin(), [&](std::uint64_t key) { return names.find(key); });
  });
  return array_of(std::move(places));
}

py::tuple likely_names(py::handle table, py::handle tokens, const Keys& hashes) {
  const index::NameTable names = table_of(table);
  const auto texts = rows_of<std::uint32_t>(tokens, "ids");
  const auto flags = span_of<std::uint8_t>(tokens, "flags");
  auto keys = without_gil(1, [&](Workers&) { return index::likely_names(texts, flags, span_of(hashes), names); });
  return py::make_tuple(array_of(std::move(keys[0])), array_of(std::move(keys[1])));
}

py::tuple split(py::handle tags, const py::sequence& dictionaries, float letter_cost, std::size_t threads) {
  const text::StringColumn keys = strings_of(tags);
  std::vector<Dictionary> all;
  for (const py::handle one : dictionaries) {
    all.push_back({span_of<std::uint64_t>(one, "slots"), strings_of(one.attr("words")), span_of<float>(one, "costs")});
  }
  auto rows = without_gil(threads, [&](Workers& workers) { return split_tags(keys, all, letter_cost, workers); });
  return py::make_tuple(column_of(rows.values, &Piece::start), column_of(rows.values, &Piece::length),
                        array_of(std::move(rows.offsets)));
}

py::tuple mentions(py::handle reading, py::handle table, std::size_t most_witnesses, std::size_t threads) {
  const py::object words = reading.attr("words");
  const Posts posts{rows_of<std::uint32_t>(reading, "tokens"),
                    span_of<std::uint8_t>(reading, "flags"),
                    {span_of<std::uint32_t>(reading, "spellings"), span_of<std::int64_t>(reading, "spelling_offsets")},
                    span_of<std::uint8_t>(words, "traits")};
  const Reading read{posts,
                     span_of<std::int64_t>(reading, "voices"),
                     span_of<std::uint64_t>(words, "hashes"),
                     span_of<std::uint64_t>(words, "head_hashes"),
                     span_of<std::uint32_t>(reading, "terms"),
                     span_of<float>(reading, "bonds"),
                     words.attr("are_heads_stems").cast<bool>(),
                     most_witnesses};
  const index::NameTable names = table_of(table);
  Mentions found = without_gil(threads, [&](Workers& workers) { return find_mentions(read, names, workers); });
  return py::make_tuple(pair_of(std::move(found.mentions)), pair_of(std::move(found.terms)),
                        array_of(std::move(found.usages)), array_of(std::move(found.names)),
                        pair_of(std::move(found.words)), pair_of(std::move(found.witnesses)));
}

py::tuple variants(py::handle posts, const Integers& skipped) {
  const auto tokens = rows_of<std::uint32_t>(posts, "ids");
  const auto flags = span_of<std::uint8_t>(posts, "flags");
  Typed typed = without_gil_if_many(flags.size(), [&] { return number_variants(tokens, flags, span_of(skipped)); });
  return py::make_tuple(pair_of(std::move(typed.tokens)), array_of(std::move(typed.flags)),
                        column_of(typed.variants, &Variant::term), column_of(typed.variants, &Variant::way),
                        column_of(typed.variants, &Variant::uses));
}

py::tuple describe(py::handle index, py::handle strings, const Integers& ids,
                   const Array<std::uint8_t>& function_traits, std::size_t wholes) {
  const auto facts =
      describe_words(wiki_of(index), {strings_of(strings), span_of(ids), span_of(function_traits), wholes});
  return py::make_tuple(column_of(facts, &WordFacts::term), column_of(facts, &WordFacts::traits));
}

py::tuple untag(const Array<std::uint32_t>& tagged) {
  Array<std::uint32_t> terms(tagged.size());
  Array<float> weights(tagged.size());
  std::ranges::transform(span_of(tagged), terms.mutable_data(), untagged);
  std::ranges::transform(span_of(tagged), weights.mutable_data(), weight_of_tagged);
  return py::make_tuple(terms, weights);
}

py::tuple spell(py::handle found, const Integers& names) {
  return pair_of(spell_names(strings_of(found.attr("words").attr("strings")),
                             rows_of<std::uint32_t>(found, "name_words", "name_offsets"), span_of(names),
                             found.attr("is_paired").cast<bool>()));
}

void bind_shapes(py::module_& module) {
  py::native_enum<Form>(module, "Form", "enum.IntEnum")
      .value("PLAIN", kPlain)
      .value("HASHTAG", kHashtag)
      .value("HASHTAG_PIECE", kHashtagPiece)
      .value("HANDLE", kHandle)
      .value("HANDLE_PIECE", kHandlePiece)
      .value("CASHTAG", kCashtag)
      .finalize();
  py::native_enum<Case>(module, "Case", "enum.IntEnum")
      .value("LOWER", kLower)
      .value("UNCASED", kUncased)
      .value("OPENING", kOpening)
      .value("HEADLINE", kHeadline)
      .value("CAPITAL", kCapital)
      .value("UPPER", kUpper)
      .finalize();
  py::native_enum<Setting>(module, "Setting", "enum.IntFlag")
      .value("IN_NAME", kInName)
      .value("IN_RUN", kInRun)
      .value("FOLLOWS", kFollows)
      .value("BROKEN", kBroken)
      .value("IN_FOREIGN_POST", kInForeignPost)
      .value("AFTER_BREAK", kAfterBreak)
      .value("BEFORE_BREAK", kBeforeBreak)
      .finalize();
  py::native_enum<Trait>(module, "Trait", "enum.IntFlag")
      .value("STOP_WORD", kStopWord)
      .value("NATIVE", kNative)
      .value("FOREIGN", kForeign)
      .value("NO_NAME", kNoName)
      .value("YEAR", kYear)
      .value("RARE", kRare)
      .value("COMMON", kCommon)
      .finalize();
  module.attr("WAYS") = py::make_tuple(+kAsWord, +kAsTag, +kWithSharp, +kWithPluses);
  module.attr("NO_WORD") = kNoWord;
}

}  // namespace

void bind_linking(py::module_& module) {
  bind_shapes(module);
  PYBIND11_NUMPY_DTYPE(Mention, usage, start, end, first_token, last_token);
  PYBIND11_NUMPY_DTYPE(Usage, name, neighbour, year, voices, shape);
  PYBIND11_NUMPY_DTYPE(Name, key, head_key, voices);
  const py::arg threads("threads"), table("table");
  module.def("running_keys", &running_keys, exact("hashes"), exact("offsets"));
  module.def("mark_names", &mark_names, exact("marks"), exact("names"), exact("beginnings"));
  module.def("find_names", &find_names, table, exact("keys"));
  module.def("likely_names", &likely_names, table, py::arg("tokens"), exact("hashes"));
  module.def("split_tags", &split, py::arg("tags"), py::arg("dictionaries"), py::arg("letter_cost"), threads);
  module.def("find_mentions", &mentions, py::arg("reading"), table, py::arg("most_witnesses"), threads);
  module.def("number_variants", &variants, py::arg("posts"), exact("skipped"));
  module.def("describe_words", &describe, py::arg("index"), py::arg("strings"), exact("ids"), exact("function_traits"),
             py::arg("wholes"));
  module.def("untag_terms", &untag, exact("tagged"));
  module.def("spell_names", &spell, py::arg("mentions"), py::arg("names"));
}

}  // namespace boun_ti::bindings
