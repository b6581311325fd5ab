#include "linking/mentions/finding.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "sparse/slots.hpp"

namespace boun_ti::linking {
namespace {

using index::extended;
using Words = std::span<const Word>;

constexpr std::size_t kPostsATask = 512, kTasksAStep = 32, kLongestRun = 4;
// A bond is log(uses of a pair² / uses of each unit), or minus infinity where no unit follows.
constexpr float kUsualBond = -7, kBondStep = 1.5;

// Runs of capitalised words, such as "Mike Brown", which then count wherever they occur.
class CapitalRuns {
 public:
  CapitalRuns(const Reading& reading, Workers& workers) {
    const Runs tasks{reading.posts.tokens.size(), kPostsATask};
    const auto rows = in_parallel<std::uint64_t>(tasks.size(), workers, [&](std::size_t task, auto& found) {
      std::vector<Word> words;
      for (std::size_t post = tasks[task].begin; post < tasks[task].end; ++post) {
        if (!has_adjacent_capitals(reading.posts, post)) continue;
        read_post(reading.posts, post, words);
        gather(reading, words, found);
      }
    });
    for (std::size_t row = 1; row < rows.offsets.size(); ++row) {
      const auto last = static_cast<std::size_t>(rows.offsets[row] - 1);
      for (auto at = static_cast<std::size_t>(rows.offsets[row - 1]); at < last; ++at) beginnings_.add(rows.values[at]);
      runs_.add(rows.values[last]);
    }
  }

  bool begins(std::uint64_t key) const { return beginnings_.find(key) != Slots::kAbsent; }
  bool holds(std::uint64_t key) const { return runs_.find(key) != Slots::kAbsent; }

 private:
  static bool is_capital(const Word& word) {
    return word.form == kPlain && word.casing >= kOpening && word.casing != kHeadline && !word.is_stop_word &&
           !word.is_no_name;
  }

  // Adds a row of running keys for each run.
  static void gather(const Reading& reading, Words words, OwnedRows<std::uint64_t>& found) {
    for (std::size_t start = 0, end = 1; start < words.size(); start = end++) {
      if (!is_capital(words[start])) continue;
      while (end < words.size() && is_capital(words[end]) && !words[end].after_break && !words[end].is_apart) ++end;
      if (end - start < 2 || end - start > kLongestRun) continue;
      std::uint64_t key = 0;
      for (const Word& word : words.subspan(start, end - start)) {
        found.values.push_back(key = extended(key, reading.hashes[word.id]));
      }
      found.end_row();
    }
  }

  Slots runs_, beginnings_;
};

struct Span {
  std::uint64_t key, head_key;
  std::uint32_t neighbour, year;
  std::uint16_t start, end, shape;
  std::uint16_t first_token, last_token;
  bool is_known;
};

// Function words are a name, or begin or end one, only where capitals or other words say so: "US", "The Who".
bool may_be_name(Words words, bool is_foreign) {
  const Word &first = words.front(), &last = words.back();
  if (is_foreign && first.form == kPlain && first.casing < kOpening) return false;
  if (words.size() == 1) return !first.is_no_name && (!first.is_stop_word || first.casing == kUpper);
  if (!first.is_stop_word && !last.is_stop_word) return true;
  const auto content = std::ranges::count_if(words, [](const Word& word) { return !word.is_stop_word; });
  return content >= 2 || (first.casing >= kOpening && last.casing >= (content ? kHeadline : kCapital)) ||
         (content && first.casing >= kOpening && last.form == kPlain && last.casing == kOpening);
}

// Whether some pieces are all that their tag says, but for numbers and an opening function word: #Euro2016, @TheSun.
bool fills_tag(Words post, std::size_t start, std::size_t end) {
  if (!post[start].is_apart && post[start - 1].is_stop_word) --start;
  while (end < post.size() && !post[end].is_apart && post[end].is_no_name) ++end;
  return post[start].is_apart && (end == post.size() || post[end].is_apart);
}

std::uint16_t shape_of(Words post, std::size_t start, std::size_t end, bool is_foreign) {
  Form form = post[start].form;
  const bool is_piece = form == kHashtagPiece || form == kHandlePiece;
  if (is_piece && fills_tag(post, start, end)) form = form == kHandlePiece ? kHandle : kHashtag;
  // The last word tells a name's case best, as the first may open a sentence.
  Case casing = post[end - 1].is_no_name ? post[start].casing : post[end - 1].casing;
  if (post[start].casing == kLower && !post[start].is_no_name) casing = kLower;
  const bool is_broken = std::ranges::any_of(post.subspan(start + 1, end - start - 1), &Word::after_break);
  return static_cast<std::uint16_t>(form | casing << kCaseShift | (is_broken ? kBroken : 0) |
                                    (is_foreign ? kInForeignPost : 0));
}

// From 0 to 7: how much more firmly a span's first or last unit holds to the text outside it than to the span.
unsigned cut_of(std::span<const float> bonds, Words post, std::size_t start, std::size_t end) {
  if (bonds.empty()) return 0;
  const auto bond = [&](std::size_t at) { return bonds[post[at].spelling]; };
  const auto lead = [&](float outer, std::size_t inner) {
    return std::isinf(outer) ? outer : outer - (end - start > 1 && !std::isinf(bond(inner)) ? bond(inner) : kUsualBond);
  };
  const float greatest = std::max(lead(start ? bond(start - 1) : -INFINITY, start), lead(bond(end - 1), end - 2));
  return static_cast<unsigned>(std::clamp(greatest / kBondStep + 5, 0.0f, 7.0f));
}

std::uint16_t breaks_around(Words post, std::size_t start, std::size_t end) {
  const bool is_first = !start || post[start].after_break || post[start].is_apart;
  const bool is_last = end == post.size() || post[end].after_break || post[end].is_apart;
  return static_cast<std::uint16_t>((is_first ? kAfterBreak : 0) | (is_last ? kBeforeBreak : 0));
}

std::uint32_t year_beside(const Reading& reading, Words post, std::size_t start, std::size_t end) {
  const auto is_year = [&](const Word& word) { return word.is_no_name && reading.posts.traits[word.id] & kYear; };
  if (start && is_year(post[start - 1]) && !post[start].after_break) return post[start - 1].id;
  return end < post.size() && is_year(post[end]) && !post[end].after_break ? post[end].id : kNoWord;
}

// Marks each span that lies within a longer one, and gives it the word beside it there.
void mark_nested(Words post, std::span<Span> spans) {
  for (std::size_t outer = 0; outer < spans.size(); ++outer) {
    if (spans[outer].end - spans[outer].start < 2 || spans[outer].shape & kBroken) continue;
    const Span longer = spans[outer];
    std::size_t inner = outer;
    while (inner && spans[inner - 1].start == longer.start) --inner;
    for (; inner < spans.size() && spans[inner].start < longer.end; ++inner) {
      Span& span = spans[inner];
      if (inner == outer || span.end > longer.end) continue;
      if (span.year == kNoWord) span.year = longer.year;
      const bool follows = span.start > longer.start;
      const Word& neighbour = post[follows ? span.start - 1u : span.end];
      if (neighbour.is_stop_word) continue;
      if (span.neighbour == kNoWord) span.neighbour = neighbour.id, span.shape |= follows ? kFollows : 0;
      span.shape |= longer.is_known ? kInName : kInRun;
    }
  }
}

class Matcher {
 public:
  Matcher(const Reading& reading, const index::NameTable& table, Workers& workers)
      : reading_(reading), table_(table), runs_(reading, workers) {}

  // As `read_post`. Most pairs of words are new, and in a large table each would wait for memory in turn.
  bool read(std::size_t number, std::vector<Word>& post) const {
    const bool is_foreign = read_post(reading_.posts, number, post);
    for (std::size_t at = 1; at < post.size(); ++at) {
      const std::uint64_t first = extended(0, reading_.hashes[post[at - 1].id]);
      table_.expect(first);
      table_.expect(extended(0, reading_.head_hashes[post[at - 1].id]));
      table_.expect(extended(first, reading_.hashes[post[at].id]));
      table_.expect(extended(first, reading_.head_hashes[post[at].id]));
      scoring::prefetch(&reading_.terms[post[at].spelling]);
    }
    return is_foreign;
  }

  void match(Words post, bool is_foreign, std::vector<Span>& spans) const {
    const std::size_t first_span = spans.size();
    // English has no use for them, and each further shape costs time.
    const bool tells_breaks = reading_.are_heads_stems || !reading_.bonds.empty();
    for (std::size_t start = 0; start < post.size(); ++start) {
      std::uint64_t key = 0, head_key = 0;
      bool in_table = true, in_stems = reading_.are_heads_stems, in_run = true;
      for (std::size_t end = start + 1; end <= std::min(start + index::kLongestName, post.size()); ++end) {
        const Word& last = post[end - 1];
        const bool is_single = end == start + 1;
        head_key = extended(reading_.are_heads_stems ? head_key : key, reading_.head_hashes[last.id]);
        key = extended(key, reading_.hashes[last.id]);
        in_run = in_run && (is_single || !last.after_break);
        const bool is_known = !is_single && (in_table || in_stems) &&
                              (table_.find_phrase(key) >= 0 || (head_key != key && table_.find_phrase(head_key) >= 0));
        if ((is_single || is_known || (in_run && runs_.holds(key))) &&
            may_be_name(post.subspan(start, end - start), is_foreign)) {
          Span& span = spans.emplace_back();
          span.key = key, span.head_key = head_key, span.is_known = is_known;
          span.neighbour = kNoWord, span.year = year_beside(reading_, post, start, end);
          span.start = static_cast<std::uint16_t>(start), span.end = static_cast<std::uint16_t>(end);
          span.first_token = post[start].token, span.last_token = last.token;
          span.shape = shape_of(post, start, end, is_foreign) | cut_of(reading_.bonds, post, start, end) << kCutShift;
          if (tells_breaks) span.shape |= breaks_around(post, start, end);
        }
        if (end == post.size() || post[end].is_apart) break;
        in_table = in_table && table_.has(key, index::kBeginsName);
        in_stems = in_stems && table_.has(head_key, index::kBeginsName);
        in_run = in_run && runs_.begins(key);
        if (!in_table && !in_stems && !in_run) break;
      }
    }
    mark_nested(post, std::span(spans).subspan(first_span));
  }

 private:
  const Reading& reading_;
  const index::NameTable& table_;
  CapitalRuns runs_;
};

// In a foreign post, a word in small letters that the index has is a false friend, as the Spanish "dice" is.
void add_terms(const Reading& reading, Words post, bool is_foreign, OwnedRows<std::uint32_t>& terms) {
  const std::size_t first = terms.values.size();
  for (const Word& word : post) {
    if (word.is_stop_word || word.form >= kHandlePiece || reading.terms[word.spelling] == kNoWord) continue;
    if (is_foreign && word.casing < kHeadline && word.form == kPlain) continue;
    const std::uint32_t tagging = word.form == kPlain ? 0 : word.form == kHashtagPiece ? 2 : 1;
    terms.values.push_back(reading.terms[word.spelling] | tagging << kTagShift);
  }
  const auto own = std::span(terms.values).subspan(first);
  std::ranges::sort(own, {}, [](std::uint32_t term) { return std::rotl(term, 32 - kTagShift); });
  const auto repeats = std::ranges::unique(own, {}, [](std::uint32_t term) { return term << (32 - kTagShift); });
  terms.values.resize(terms.values.size() - repeats.size());
  terms.end_row();
}

// Numbers names and usages in the order of the posts, and counts their voices.
class Census {
 public:
  // Few posts have more mentions than tokens. Room that is never written costs nothing, and growing would copy.
  Census(const Reading& reading, Mentions& found) : reading_(reading), found_(found) {
    found.mentions.reserve(reading.posts.tokens.values.size());
    found.terms.reserve(reading.posts.tokens.values.size());
  }

  // Takes in the next posts. Its tables outgrow the cache, so each pass asks for what it will need some spans on.
  void add(const Rows<Span>& posts) {
    const auto spans = posts.values;
    numbers_.resize(spans.size());
    for (std::size_t at = 0; at < spans.size(); ++at) {
      if (at + kAhead < spans.size()) usages_.expect(key_of(spans[at + kAhead]));
      numbers_[at] = usages_.add(key_of(spans[at]));
    }
    for (std::size_t row = 0; row < posts.size(); ++row) {
      words_.clear();
      const Range range = posts.offsets[row];
      for (std::size_t at = range.begin; at < range.end; ++at) {
        const std::size_t later = std::min(at + kAhead, spans.size() - 1);
        scoring::prefetch(found_.usages.data(), numbers_[later] * sizeof(Usage));
        scoring::prefetch(usage_voices_.data(), numbers_[later] * sizeof(std::int64_t));
        if (numbers_[later] >= found_.usages.size()) names_.expect(spans[later].key);
        count(found_.mentions.offsets.size() - 1, spans[at], numbers_[at]);
      }
      found_.mentions.end_row();
    }
  }

  void finish() {
    auto& [posts, offsets] = found_.witnesses;
    for (const Name& name : found_.names) {
      const std::size_t witnesses = std::min<std::size_t>(name.voices, reading_.most_witnesses);
      offsets.push_back(offsets.back() + static_cast<std::int64_t>(witnesses));
    }
    posts.resize(sightings_.size());
    std::vector<std::int64_t> next = offsets;
    for (const auto& [name, post] : sightings_) posts[static_cast<std::size_t>(next[name]++)] = post;
  }

 private:
  static constexpr std::size_t kAhead = 16;

  static std::uint64_t key_of(const Span& span) {
    const std::uint64_t written = extended(span.key, std::uint64_t{span.neighbour} << 16 | span.shape);
    return span.year == kNoWord ? written : extended(written, span.year);
  }

  void count(std::size_t post, const Span& span, std::uint32_t usage) {
    if (usage == found_.usages.size()) {
      found_.usages.push_back({name_of(post, span), span.neighbour, span.year, 0, span.shape});
      usage_voices_.push_back(-1);
    }
    Mention& mention = found_.mentions.values.emplace_back();
    mention.usage = usage, mention.start = span.start, mention.end = span.end;
    mention.first_token = span.first_token, mention.last_token = span.last_token;
    const std::int64_t voice = reading_.voices[post];
    if (std::exchange(usage_voices_[usage], voice) == voice) return;
    ++found_.usages[usage].voices;
    const std::uint32_t name = found_.usages[usage].name;
    if (std::exchange(name_voices_[name], voice) != voice && found_.names[name].voices++ < reading_.most_witnesses) {
      sightings_.emplace_back(name, static_cast<std::uint32_t>(post));
    }
  }

  std::uint32_t name_of(std::size_t post, const Span& span) {
    const std::uint32_t name = names_.add(span.key);
    if (name < found_.names.size()) return name;
    if (words_.empty()) read_post(reading_.posts, post, words_);
    for (std::size_t at = span.start; at < span.end; ++at) found_.words.values.push_back(words_[at].id);
    found_.words.end_row();
    found_.names.push_back({span.key, span.head_key, 0});
    name_voices_.push_back(-1);
    return name;
  }

  const Reading& reading_;
  Mentions& found_;
  Slots names_, usages_;
  std::vector<std::int64_t> name_voices_, usage_voices_;  // the last that was counted
  std::vector<std::pair<std::uint32_t, std::uint32_t>> sightings_;
  std::vector<std::uint32_t> numbers_;  // of the usages of the spans at hand
  std::vector<Word> words_;
};

struct Part {
  OwnedRows<Span> spans;
  OwnedRows<std::uint32_t> terms;
};

}  // namespace

Mentions find_mentions(const Reading& reading, const index::NameTable& table, Workers& workers) {
  const std::size_t words = reading.posts.traits.size();
  beside(reading.posts.flags, reading.posts.tokens);
  beside(reading.terms, reading.posts.spellings);
  if (!reading.bonds.empty()) beside(reading.bonds, reading.posts.spellings);
  if (reading.hashes.size() != words || reading.head_hashes.size() != words ||
      reading.voices.size() != reading.posts.tokens.size()) {
    throw std::out_of_range("two columns differ in length");
  }
  const Matcher matcher(reading, table, workers);
  const Runs tasks{reading.posts.tokens.size(), kPostsATask}, steps{tasks.size(), kTasksAStep};
  Mentions found;
  Census census(reading, found);
  std::vector<Part> matched, waiting;
  const auto count = [&] {
    for (const Part& part : waiting) {
      census.add({part.spans.values, part.spans.offsets});
      found.terms.append(part.terms);
    }
  };
  // The census takes one thread, so it counts each step's posts while the others match the next.
  for (std::size_t step = 0; step < steps.size(); ++step, std::swap(matched, waiting)) {
    matched.resize(steps[step].size());
    workers.for_each(matched.size() + 1, [&](std::size_t task, std::size_t) {
      if (!task) return count();
      const Range posts = tasks[steps[step].begin + task - 1];
      Part& part = matched[task - 1];
      part.spans.clear(), part.terms.clear();
      // Each post is read while the one before it is still to be matched, so that its look-ups have time to arrive.
      std::vector<Word> post_words, next_words;
      bool is_next_foreign = matcher.read(posts.begin, next_words);
      for (std::size_t post = posts.begin; post < posts.end; ++post) {
        std::swap(post_words, next_words);
        const bool is_foreign = is_next_foreign;
        if (post + 1 < posts.end) is_next_foreign = matcher.read(post + 1, next_words);
        matcher.match(post_words, is_foreign, part.spans.values);
        part.spans.end_row();
        add_terms(reading, post_words, is_foreign, part.terms);
      }
    });
  }
  count();
  census.finish();
  return found;
}

}  // namespace boun_ti::linking
