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

  // Starts to fetch an article that will be read soon.
  void expect(std::int64_t article) const {
    const auto start_of = [](auto offsets, std::int64_t row) {
      return static_cast<std::size_t>(row) < offsets.size() ? offsets[static_cast<std::size_t>(row)] : 0;
    };
    const auto fetch = [](auto values, std::int64_t start, std::size_t lines) {
      while (lines--) scoring::prefetch(values.data(), static_cast<std::size_t>(start) * sizeof values[0] + 64 * lines);
    };
    fetch(passages_.bytes, start_of(passages_.section_offsets, start_of(passages_.article_sections, article)), 4);
    fetch(passages_.common_terms, start_of(passages_.common_offsets, article), 6);
    fetch(passages_.rare_terms, start_of(passages_.rare_offsets, article), 2);
  }

  // Calls `read(bytes, most)` for the article's sections, until the tokens that it returns make up the opening.
  template <class Read>
  void for_each_section(std::int64_t signed_article, Read read) {
    const auto article = static_cast<std::size_t>(signed_article);
    if (signed_article < 0 || article + 1 >= passages_.article_sections.size()) {
      throw std::invalid_argument("there is no such article");
    }
    if (passages_.code) {
      last_common_ = 0;
      last_rare_ = common_end_ = load_list(slice(passages_.common_offsets, article, passages_.common_terms), 0);
      rare_end_ = load_list(slice(passages_.rare_offsets, article, passages_.rare_terms), common_end_);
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
    const std::uint32_t common_end = common_end_, rare_end = rare_end_;
    std::uint32_t last_common = last_common_, last_rare = last_rare_;
    const std::size_t tokens = passages_.code->decode(section, most, [&](Reference reference, std::uint8_t flags) {
      const auto [list, number] = reference;
      if (list == kRare) {
        const std::uint32_t place = number ? common_end + number : ++last_rare;
        require(place <= rare_end, "a token is not among its article's terms");
        return token(terms[place], flags);
      }
      // Nothing foretells the other cases, so they take no branch. An id reads the 0 that stands before the lists.
      const std::uint32_t if_listed = 0u - list, if_next = (0u - (number == 0)) & if_listed;
      last_common -= if_next;
      const std::uint32_t place = (number & if_listed) | (last_common & if_next);
      require(place <= common_end, "a token is not among its article's terms");
      token(terms[place] | (number & ~if_listed), flags);
    });
    last_common_ = last_common;
    last_rare_ = last_rare;
    return tokens;
  }

 private:
  // Puts a list after the place `end`, and returns its own last. A stored row repeats a term whose count is large.
  template <class Term>
  std::uint32_t load_list(std::span<const Term> row, std::uint32_t end) {
    const std::size_t limit = end + std::min(most_, row.size());
    terms_.resize(std::max(terms_.size(), limit + 1));
    std::uint32_t last = kTermLimit;
    for (std::size_t at = 0; at < row.size() && end < limit; last = row[at++]) {
      terms_[end + 1] = row[at];
      end += row[at] != last;
    }
    return end;
  }

  const Passages& passages_;
  std::size_t most_;
  std::vector<std::uint32_t> terms_;               // 0, the common list, and the rare one
  std::uint32_t common_end_ = 0, rare_end_ = 0;    // the last place of each
  std::uint32_t last_common_ = 0, last_rare_ = 0;  // and the last that a token has used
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
    for (std::size_t at = runs[run].begin; at < runs[run].end; ++at) {
      const std::int64_t article = openings.articles[at];
      if (at + 1 < runs[run].end) reader.expect(openings.articles[at + 1]);
      std::size_t place = 0;
      const auto add = [&](std::uint32_t term, std::uint8_t) {
        const float weight = place++ < weighing.lead ? weighing.lead_weight : 1;
        if (term >= weighing.stop_words) sum.add(term < weighing.heads.size() ? weighing.heads[term] : term, weight);
      };
      reader.for_each_section(article,
                              [&](auto section, auto most) { return reader.for_each_token(section, most, add); });
      sum.weigh(weighing.idf);
      sum.flush(rows);
    }
  });
}

}  // namespace boun_ti::index
