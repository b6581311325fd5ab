// Feeds the cleaner seeded jumbles of markup. Run it under the sanitizers; an argument sets the number of pages.
#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "tests/check.hpp"
#include "wikitext/export.hpp"
#include "wikitext/page_writer.hpp"

using namespace boun_ti::wikitext;

namespace {

const std::vector<std::string> pieces{
    "{{", "{{", "}}", "}}", "[[", "[[", "]]", "]]", "|", "|", "=", "==", "\n", "\n", "\n\n", "\n==", "==\n", " ", "  ",
    "{", "}", "[", "]", "\n{|", "\n|}", "\n|-", "\n|", "\n!", "||", "!!", "\n|+", "\n*", "\n----", "\r", "\t", ":", "#",
    "<ref>", "</ref>", "<ref name=a/>", "<REF ", "<!--", "-->", "<nowiki>", "</nowiki>", "<gallery>", "</gallery>",
    "<br>", "<", ">", "</", "'", "''", "'''", "&", "&amp;", "&#", "&#x", "&#160;", "&#x10FFFF;", ";", "_", "__",
    "__DISAMBIG__", "[http://", "[//", "File:", "Category:", "de:", "a.jpg", "thumb", "9px", "alt=", "a b=", "lang",
    "cite web", "quote", "list", "dab", "formatnum:", "#redirect", "otter", "é", "ß", "\xC2\xA0", "List of ", "1",
    "may refer to:", std::string(300, 'x')};

Dialect small_dialect() {
  DialectNames names;
  names.namespaces = {{"File", file_namespace}, {"Category", category_namespace}};
  names.templates = {{"lang", "{2}{text}"}, {"cite *", ""},        {"quote", "\n{1} {last}\n"},
                     {"list", "{*}"},       {"formatnum:", "{1}"}, {"dab", std::string(disambiguation_mark)}};
  names.entities = {{"amp", "&"}};
  names.capitals = {{"o", "O"}, {"é", "É"}};
  names.image_options = {{"thumb", true}};
  names.list_titles = {"List of *"};
  names.disambiguation_titles = {"* (disambiguation)"};
  names.disambiguation_leads = {"may refer to:"};
  return Dialect(names);
}

bool is_utf8(std::string_view text) {
  int following = 0;
  for (const unsigned char byte : text) {
    if (((byte & 0xC0) == 0x80) != (following > 0)) return false;
    following = following ? following - 1 : (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0);
  }
  return following == 0;
}

void check_tidy(const Strings& strings, bool was_utf8) {
  CHECK(strings.offsets.back() == static_cast<std::int64_t>(strings.data.size()));
  for (std::size_t row = 0; row < strings.size(); ++row) {
    const std::string_view text = strings[row];
    CHECK(!was_utf8 || is_utf8(text));
    CHECK(!text.starts_with(' ') && !text.ends_with(' ') && text.find("  ") == text.npos);
  }
}

// A dump that is cut or spoilt anywhere is read within its bounds, and gives sound UTF-8 or nothing.
void check_export(std::mt19937& random) {
  std::string xml =
      "<page><title>Ötter</title><ns>0</ns><id>1</id><redirect title=\"A &amp; B, or else C\" /><revision><id>2</id>"
      "<text xml:space=\"preserve\">Otters &lt;swim&gt; in rivers, 河 and holts.</text></revision></page>";
  CHECK(read_plain_export(xml).value().wikitexts[0] == "#REDIRECT [[A & B, or else C");
  xml[random() % xml.size()] = static_cast<char>(random());
  const std::vector<char> exact(xml.begin(), xml.end() - random() % 2 * (random() % xml.size()));
  if (const auto pages = read_plain_export({exact.data(), exact.size()})) {
    for (std::size_t row = 0; row < pages->titles.size(); ++row) {
      CHECK(is_utf8(pages->titles[row]) && is_utf8(pages->wikitexts[row]));
    }
  }
}

}  // namespace

int main(int count, char** arguments) {
  const long rounds = count > 1 ? std::stol(arguments[1]) : 10'000;
  const Dialect dialect = small_dialect();
  std::mt19937 random(7);
  for (long round = 0; round < rounds; ++round) {
    check_export(random);
    // Some pages draw on a few pieces only, which nests them deeply.
    const std::size_t choices = round % 4 ? pieces.size() : 2 + random() % 16;
    const bool has_stray_bytes = round % 5 == 0;
    std::string jumble;
    for (std::size_t left = random() % (round % 50 ? 60 : 1000); left; --left) {
      jumble += has_stray_bytes && random() % 8 == 0 ? std::string(1, static_cast<char>(random()))
                                                     : pieces[random() % choices];
    }
    const std::vector<char> exact(jumble.begin(), jumble.end());  // no terminator to hide a read past the end

    Pages pages;
    PageWriter writer(dialect, pages);
    writer.add({"Jumble", {exact.data(), exact.size()}, ""});
    writer.add({"Jumble and prose", jumble + "\n\nLast words.", ""});
    writer.add({"Sound", "An [[otter]].\n== Diet ==\nFish.", ""});

    for (const Strings* column : {&pages.headings, &pages.texts, &pages.link_targets, &pages.link_anchors}) {
      check_tidy(*column, !has_stray_bytes);
    }
    CHECK(pages.headings.size() == pages.texts.size() && pages.link_targets.size() == pages.link_anchors.size());
    CHECK(std::is_sorted(pages.link_offsets.begin(), pages.link_offsets.end()));
    // No markup eats a later paragraph.
    const auto sound = static_cast<std::size_t>(pages.section_offsets[2]);
    const bool is_redirect = pages.kinds[1] == static_cast<std::uint8_t>(PageKind::redirect);
    const bool keeps_prose = is_redirect || pages.texts[sound - 1].ends_with("Last words.");
    if (!keeps_prose) std::fprintf(stderr, "After:\n%s\n", jumble.c_str());
    CHECK(keeps_prose);
    // Nothing carries over to the next page.
    CHECK(pages.texts[sound] == "An otter." && pages.headings[sound + 1] == "Diet");
    CHECK(pages.link_offsets[3] == pages.link_offsets[2] + 1);
  }
}
