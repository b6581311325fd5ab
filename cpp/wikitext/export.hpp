// The pages of a dump, read without building a tree, where its XML is as plain as MediaWiki writes it.
#pragma once

#include <optional>

#include "wikitext/pages.hpp"

namespace boun_ti::wikitext {

// The main namespace's pages of wikitext. A redirect's wikitext is `#REDIRECT [[` and its target.
struct ExportedPages {
  Strings titles, wikitexts;
  std::vector<std::int64_t> page_ids, revision_ids;
};

// Reads a run of whole <page> elements. Gives nothing, and leaves the verdict to a full parser, for any damage and
// for all that is unusual: comments, CDATA, namespaces, carriage returns, rare references, several revisions, no <ns>.
std::optional<ExportedPages> read_plain_export(std::string_view xml);

}  // namespace boun_ti::wikitext
