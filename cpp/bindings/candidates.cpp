#include <pybind11/native_enum.h>

#include "bindings/linking.hpp"
#include "linking/titles.hpp"

namespace boun_ti::bindings {
namespace {

using namespace linking;

Pool pool_of(py::handle index, py::handle everyday, py::handle mentions, const Array<float>& background, float year,
             double wiki_tokens, std::size_t threads) {
  const py::object words = mentions.attr("words");
  const PoolColumns columns{
      wiki_of(index),
      everyday_of(everyday),
      {strings_of(words.attr("strings")), span_of<std::int64_t>(words, "ids"), span_of<std::uint32_t>(words, "terms"),
       span_of<std::uint8_t>(words, "traits"), span_of(background)},
      span_of<std::int64_t>(mentions, "voices"),
      rows_of<Mention>(mentions, "mentions"),
      rows_of<std::uint32_t>(mentions, "terms", "term_offsets"),
      span_of<Usage>(mentions, "usages"),
      span_of<Name>(mentions, "names"),
      rows_of<std::uint32_t>(mentions, "name_words", "name_offsets"),
      rows_of<std::int64_t>(mentions, "witnesses", "witness_offsets"),
      year,
      wiki_tokens,
      mentions.attr("is_paired").cast<bool>(),
      words.attr("are_heads_stems").cast<bool>()};
  return without_gil(threads, [&](Workers& workers) { return Pool(columns, workers); });
}

Array<std::int64_t> find_names(const Pool& pool, const Array<std::uint64_t>& keys) {
  return array_of(pool.find_names(span_of(keys)));
}

Array<std::int64_t> rare_words(const Pool& pool, float rate, std::size_t shortest) {
  return array_of(pool.rare_words(rate, shortest));
}

py::tuple candidate_columns(const std::vector<Candidate>& rows) {
  return py::make_tuple(column_of(rows, &Candidate::name), column_of(rows, &Candidate::article),
                        column_of(rows, &Candidate::kinds), column_of(rows, &Candidate::anchors),
                        column_of(rows, &Candidate::stem_anchors));
}

py::tuple listed(const Pool& pool, std::size_t threads) {
  return candidate_columns(without_gil(threads, [&](Workers& workers) { return listed_candidates(pool, workers); }));
}

py::tuple merged(const py::sequence& parts) {
  std::vector<Candidate> all;
  for (const py::handle part : parts) {
    const auto [names, articles, kinds, anchors, stem_anchors] = candidates_of(part);
    for (Row row = 0; row < names.size(); ++row) {
      all.push_back({names[row], articles[row], kinds[row], anchors[row], stem_anchors[row]});
    }
  }
  without_gil_if_many(all.size(), [&] { merge_candidates(all); });
  return candidate_columns(all);
}

py::tuple titles(py::handle index, py::handle tokens, const Array<std::int64_t>& ids) {
  const Wiki wiki = wiki_of(index);
  const auto rows = rows_of<std::uint32_t>(tokens, "ids");
  const auto flags = span_of<std::uint8_t>(tokens, "flags");
  return columns_of(without_gil_if_many(flags.size(), [&] { return weigh_titles(wiki, rows, flags, span_of(ids)); }));
}

py::tuple everyday_uses(py::handle counts, const Array<std::uint64_t>& keys) {
  const Everyday everyday = everyday_of(counts).value();
  std::vector<Everyday::Use> uses(span_of(keys).size());
  std::ranges::transform(span_of(keys), uses.begin(), [&](std::uint64_t key) { return everyday.of(key); });
  return py::make_tuple(column_of(uses, &Everyday::Use::rate), column_of(uses, &Everyday::Use::capitals));
}

}  // namespace

void bind_candidates(py::module_& module) {
  py::native_enum<Kind>(module, "Kind", "enum.IntFlag")
      .value("TITLE", kTitle)
      .value("SHORT_TITLE", kShortTitle)
      .value("REDIRECT", kRedirect)
      .value("DISAMBIGUATION", kDisambiguation)
      .value("FIRST_WORD", kFirstWord)
      .value("LAST_WORD", kLastWord)
      .value("TWO_WORDS", kTwoWords)
      .value("LEAD", kLead)
      .value("LATER_LEAD", kLaterLead)
      .value("ACRONYM", kAcronym)
      .value("STEM", kStem)
      .value("ROOT", kRoot)
      .value("INITIALS", kInitials)
      .value("PLURAL", kPlural)
      .value("LONGER_NAME", kLongerName)
      .value("RESPELT", kRespelt)
      .finalize();
  module.attr("USUAL_TOKENS") = kUsualTokens;
  module.attr("FEW_LINKS") = kFewLinks;
  module.attr("EVERYDAY_SCALES") = py::make_tuple(Everyday::kRaritySteps, Everyday::kCapitalsSteps, Everyday::kUnknown);
  module.def("links_per_use", py::vectorize(links_per_use), py::arg("links"), py::arg("uses"), py::arg("tokens"));
  module.def("weigh_titles", &titles, py::arg("index"), py::arg("titles"), exact("ids"));
  module.def("everyday_uses", &everyday_uses, py::arg("everyday"), exact("keys"));

  py::class_<Pool>(module, "Pool")
      .def(py::init(&pool_of), py::arg("index"), py::arg("everyday"), py::arg("mentions"), exact("background"),
           py::arg("year"), py::arg("wiki_tokens"), py::arg("threads"), Holding<2>(), Holding<3>(), Holding<4>(),
           Holding<5>())
      .def("word_names", [](const Pool& pool) { return array_of(std::vector(pool.word_names)); })
      .def("find_names", &find_names, exact("keys"))
      .def("rare_words", &rare_words, py::arg("rate"), py::arg("shortest"));
  module.def("listed_candidates", &listed, py::arg("pool"), py::arg("threads"));
  module.def("merge_candidates", &merged, py::arg("parts"));
}

}  // namespace boun_ti::bindings
