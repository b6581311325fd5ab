#include "index/passages.hpp"

#include "scoring/vectors/rows.hpp"

namespace boun_ti::index {
namespace {

using scoring::slice;

constexpr std::size_t kArticlesATask = 256;

// One thread's working memory. It serves article after article.
class Reader {
 public:
  Reader(const Passages& passages, std::size_t most) : passages_(passages), most_(most) {}

  // Calls `read(bytes, most)` for the article's sections, until the tokens that it returns make up the opening.
  template <class Read>
  void for_each_section(std::int64_t signed_article, Read read) {
    const auto article = static_cast<std::size_t>(signed_article);
    if (signed_article < 0 || article + 1 >= passages_.article_sections.size()) {
      throw std::invalid_argument("there is no such article");
    }
    if (passages_.code) {
      terms_.assign(1, 0);
      load_list(kCommon, slice(passages_.common_offsets, article, passages_.common_terms));
      load_list(kRare, slice(passages_.rare_offsets, article, passages_.rare_terms));
    }
    const auto sections = slice(passages_.article_sections, article, passages_.section_offsets);
    const auto first = static_cast<std::size_t>(passages_.article_sections[article]);
    for (std::size_t section = 0, left = most_; section < sections.size() && left > 0; ++section) {
      left -= read(slice(passages_.section_offsets, first + section, passages_.bytes), left);
    }
  }

  // Calls `token(term, flags)` for up to `most` tokens of the article's next section, and returns their number.
  template <class Token>
  std::size_t for_each_token(std::span<const std::uint8_t> section, std::size_t most, Token token) {
    if (!passages_.code) return for_each_packed_token(section, most, token);
    const std::uint32_t* const terms = terms_.data();
    auto lists = lists_;
    // With no branch on the list. An id reads the 0 that stands before the lists.
    const std::size_t tokens = passages_.code->decode(section, most, [&](Reference reference, std::uint8_t flags) {
      LoadedList& list = lists[reference.list];
      const std::uint32_t if_listed = 0u - (reference.list != kUnlisted), if_first_use = 0u - (reference.number == 0);
      list.used -= if_first_use;
      const std::uint32_t number = (reference.number | (list.used & if_first_use)) & if_listed;
      require(number <= list.size, "a token is not among its article's terms");
      token(terms[list.before + number] | (reference.number & ~if_listed), flags);
    });
    lists_ = lists;
    return tokens;
  }

 private:
  struct LoadedList {
    std::uint32_t before = 0, size = 0, used = 0;
  };

  // A stored row repeats a term whose count is large.
  template <class Term>
  void load_list(List list, std::span<const Term> row) {
    const std::size_t first = terms_.size(), most = std::min(most_, row.size());
    terms_.resize(first + most);
    std::uint32_t size = 0, last = kTermLimit;
    for (std::size_t at = 0; at < row.size() && size < most; last = row[at++]) {
      terms_[first + size] = row[at];
      size += row[at] != last;
    }
    lists_[list] = {static_cast<std::uint32_t>(first - 1), size};
  }

  const Passages& passages_;
  std::size_t most_;
  std::vector<std::uint32_t> terms_;
  std::array<LoadedList, kLists> lists_;
};

}  // namespace

Tokens read_openings(const Passages& passages, Openings openings) {
  Tokens tokens;
  Reader reader(passages, openings.most);
  std::size_t count = 0;
  for (const std::int64_t article : openings.articles) {
    reader.for_each_section(article, [&](std::span<const std::uint8_t> section, std::size_t most) {
      // A token takes a bit at the least.
      if (const std::size_t room = count + std::min(most, 8 * section.size()); room > tokens.terms.size()) {
        tokens.terms.resize(room);
        tokens.flags.resize(room);
      }
      std::uint32_t* terms = tokens.terms.data() + count;
      std::uint8_t* flags = tokens.flags.data() + count;
      const std::size_t read = reader.for_each_token(section, most, [&](std::uint32_t term, std::uint8_t own_flags) {
        *terms++ = term;
        *flags++ = own_flags;
      });
      tokens.section_offsets.push_back(static_cast<std::int64_t>(count += read));
      return read;
    });
    tokens.article_sections.push_back(static_cast<std::int64_t>(tokens.section_offsets.size() - 1));
  }
  tokens.terms.resize(count);
  tokens.flags.resize(count);
  return tokens;
}

OwnedRows<Entry> weigh_openings(const Passages& passages, Openings openings, const Weighing& weighing,
                                Workers& workers) {
  const Runs runs{openings.articles.size(), kArticlesATask};
  return in_parallel<Entry>(runs.size(), workers, [&](std::size_t run, OwnedRows<Entry>& rows) {
    Reader reader(passages, openings.most);
    Accumulator sum;
    for (const std::int64_t article : openings.articles.subspan(runs[run].begin, runs[run].size())) {
      std::size_t place = 0;
      const auto add = [&](std::uint32_t term, std::uint8_t) {
        const float weight = place++ < weighing.lead ? weighing.lead_weight : 1;
        if (term >= weighing.stop_words) sum.add(term < weighing.heads.size() ? weighing.heads[term] : term, weight);
      };
      reader.for_each_section(article, [&](auto section, auto most) { return reader.for_each_token(section, most, add); });
      sum.weigh(weighing.idf);
      sum.flush(rows);
    }
  });
}

}  // namespace boun_ti::index
