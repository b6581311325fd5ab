// The part of the cleaner that closes templates and links.
#include "wikitext/characters.hpp"
#include "wikitext/cleaner.hpp"

namespace boun_ti::wikitext {
namespace {

constexpr std::size_t deepest_nesting = 100;  // MediaWiki's own limit on expansion
constexpr std::size_t longest_name = 40, longest_target = 300;

// Wikis have aliases of `File` that their dumps do not list.
bool names_media(std::string_view target) {
  const std::string_view extension = target.substr(target.rfind('.') + 1);
  for (const std::string_view known : {"jpg", "jpeg", "png", "svg", "gif", "tif", "tiff", "webp", "ogg", "webm"}) {
    if (extension.size() == known.size() && starts_in_any_case(extension, known)) return true;
  }
  return false;
}

// The shape of `de`, `zh-yue` and `simple`. An article's title would start with a capital.
bool is_language_prefix(std::string_view prefix) {
  const std::size_t code = skip(prefix, 0, is_lower);
  return prefix == "simple" || ((code == 2 || code == 3) && (code == prefix.size() || prefix[code] == '-'));
}

}  // namespace

void Cleaner::open(Bracket bracket) {
  if (frames_.size() == deepest_nesting) {
    while (!frames_.empty()) abandon();
  }
  frames_.push_back({bracket, text_.size(), line_.start, pipes_.size(), pages_.link_targets.size()});
}

// Gives up the innermost bracket as never closed. Its text stays, but for names and image options.
void Cleaner::abandon() {
  const Frame& frame = frames_.back();
  const auto erase = [&](std::size_t start, std::size_t end) { std::fill_n(&text_[start], end - start, ' '); };
  const auto is_name = [&](std::size_t start, std::size_t end) {
    const std::string_view name = written(start).substr(0, end - start);
    return name.size() <= longest_name && trim(name.substr(std::min(name.find('\n'), name.size()))).empty();
  };
  if (pipes_.size() > frame.first_pipe) {
    const bool has_options = frame.bracket != Bracket::braces && is_inside_image();
    const std::size_t head_end = pipes_[frame.first_pipe].at;
    const bool has_name = frame.bracket == Bracket::braces && is_name(frame.start, head_end);
    if (has_options || has_name) erase(frame.start, head_end);
    for (std::size_t i = frame.first_pipe; i < pipes_.size(); ++i) {
      const auto [at, equals] = pipes_[i];
      const std::size_t end = i + 1 < pipes_.size() ? pipes_[i + 1].at : std::min(text_.find('\n', at), text_.size());
      if (has_options && dialect_.is_image_option(trim(written(at).substr(0, end - at)))) erase(at, end);
      if (equals != nowhere && is_name(at, equals)) erase(at, equals + 1);
    }
  }
  pipes_.resize(frame.first_pipe);
  frames_.pop_back();
}

// The innermost bracket must have a pipe.
bool Cleaner::is_inside_image() const {
  const Frame& frame = frames_.back();
  const std::size_t length = pipes_[frame.first_pipe].at - frame.start;
  return length <= longest_target && is_image(trim(written(frame.start).substr(0, length)));
}

bool Cleaner::is_image(std::string_view target) const {
  const std::size_t colon = target.find(':');
  if (colon == nowhere || colon == 0) return false;
  const int space = dialect_.namespace_of(target.substr(0, colon));
  return space == file_namespace || (space == 0 && names_media(target));
}

// Fills `arguments_` from the innermost bracket, and returns what stands before them.
std::string_view Cleaner::split_arguments() {
  const Frame& frame = frames_.back();
  const auto between = [&](std::size_t start, std::size_t end) { return trim(written(start).substr(0, end - start)); };
  const auto start_of = [&](std::size_t pipe) { return pipe < pipes_.size() ? pipes_[pipe].at : text_.size(); };
  arguments_.clear();
  for (std::size_t i = frame.first_pipe; i < pipes_.size(); ++i) {
    const auto [at, equals] = pipes_[i];
    arguments_.push_back(equals == nowhere ? Argument{{}, between(at, start_of(i + 1))}
                                           : Argument{between(at, equals), between(equals + 1, start_of(i + 1))});
  }
  return between(frame.start, start_of(frame.first_pipe));
}

// `words` must not point into the text.
void Cleaner::replace_frame(std::string_view words) {
  const Frame frame = frames_.back();
  frames_.pop_back();
  pipes_.resize(frame.first_pipe);
  text_.resize(frame.start);
  text_ += words;
  if (line_.start > frame.start) line_ = {.start = frame.line_start};
}

void Cleaner::close_template() {
  while (is_inside(Bracket::link)) abandon();
  if (!is_inside(Bracket::braces)) return;
  const Frame& frame = frames_.back();
  std::string_view name = split_arguments();
  const std::size_t colon = name.find(':');
  if (colon != nowhere) {
    arguments_.insert(arguments_.begin(), {{}, trim(name.substr(colon + 1))});
    name = name.substr(0, colon + 1);
  }

  words_.clear();
  if (const std::string* pattern = dialect_.template_pattern(name)) {
    if (*pattern == disambiguation_mark) {
      is_disambiguation_ = true;
    } else if (pattern->empty()) {
      pages_.truncate_links(frame.first_link);
    } else {
      fill_pattern(*pattern, arguments_, words_);
    }
  } else if (colon == nowhere && line_.start <= frame.start) {
    // Boxes and notices stand on lines of their own. A template that shares its line with text is part of it.
    const std::string_view before = written(0).substr(line_.start, frame.start - line_.start);
    const std::size_t next = skip(source_, at_, [](char c) { return c == ' ' || c == '\r'; });
    const bool has_text_after = next < source_.size() && std::string_view("\n{<").find(source_[next]) == nowhere;
    const bool has_text_before = !trim(before.substr(before.size() - std::min(before.size(), longest_name))).empty();
    if (has_text_before || has_text_after) guess_words(arguments_, words_);
  }
  replace_frame(words_);
}

// An image's last argument that is not an option.
std::string_view Cleaner::caption() const {
  for (auto argument = arguments_.rbegin(); argument != arguments_.rend(); ++argument) {
    const auto [name, value] = *argument;
    if (name.empty() && !dialect_.is_image_option(value)) return value;
    // `alt=` is an option, but a caption may hold an equals sign too.
    if (name.find(' ') != nowhere) return {name.data(), value.data() + value.size()};
  }
  return {};
}

void Cleaner::close_link() {
  const Frame& frame = frames_.back();
  std::string_view target = split_arguments();
  const std::string_view label = arguments_.empty() ? "" : trim(written(pipes_[frame.first_pipe].at));
  // A leading colon makes a plain link of an image, a category or another language.
  const bool is_plain = target.starts_with(':');
  target.remove_prefix(is_plain);
  const std::size_t colon = target.find(':');
  const std::string_view prefix = colon == nowhere ? "" : target.substr(0, colon);
  const int space = prefix.empty() ? 0 : dialect_.namespace_of(prefix);

  if (frame.bracket == Bracket::gallery_line || (!is_plain && is_image(target))) {
    words_.assign(1, '\n').append(caption()).push_back('\n');
    return replace_frame(words_);
  }
  const bool is_translation = space == 0 && is_language_prefix(prefix);
  if (!is_plain && (space == category_namespace || (is_translation && label.empty()))) return replace_frame("");

  const bool is_article = space == 0 && !is_translation;
  words_ = !label.empty() ? label : is_article ? target : target.substr(colon + 1);
  const std::size_t trail_end = end_of_word(source_, at_);  // the s of [[otter]]s
  words_ += source_.substr(at_, trail_end - at_);
  at_ = trail_end;
  if (is_article) add_link(target, words_);
  replace_frame(words_);
}

void Cleaner::add_link(std::string_view target, std::string_view anchor) {
  dialect_.normalise(target, title_);
  if (title_.empty()) return;
  pages_.link_targets.add(title_);
  // Nested links would repeat a long label at every level, and no name is so long.
  pages_.link_anchors.add_squeezed(anchor.size() <= 1000 ? anchor : "");
}

}  // namespace boun_ti::wikitext
