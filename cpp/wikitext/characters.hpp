// ASCII classes, trimming, and character references.
#pragma once

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace boun_ti::wikitext {

inline constexpr std::size_t nowhere = std::string_view::npos;

constexpr bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_alphanumeric(char c) { return is_lower(c) || is_upper(c) || is_digit(c); }
// Every byte past ASCII counts as part of a letter.
constexpr bool is_letter(char c) { return is_lower(c) || is_upper(c) || !is_ascii(c); }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c + 32) : c; }

inline constexpr std::uint64_t kEachByte = 0x0101010101010101;

inline std::uint64_t eight_bytes(const char* text) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t word;
  std::memcpy(&word, text, sizeof word);
  return word;
}

// The top bit of each of a word's bytes that is below `limit`.
constexpr std::uint64_t bytes_below(std::uint64_t word, std::uint64_t limit) {
  constexpr std::uint64_t tops = 0x80 * kEachByte;
  return ~(((word & ~tops) + (0x80 - limit) * kEachByte) | word) & tops;
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

// The first position from `at` on whose byte fails the test.
template <class Test>
constexpr std::size_t skip(std::string_view text, std::size_t at, Test test) {
  while (at < text.size() && test(text[at])) ++at;
  return at;
}

constexpr bool is_scalar(char32_t code) { return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF); }

// Unlike `starts_with`, it calls no function, which would take longer than comparing a few bytes does.
constexpr bool has_at(std::string_view text, std::size_t at, std::string_view few) {
  if (at + few.size() > text.size()) return false;
  for (const char c : few) {
    if (text[at++] != c) return false;
  }
  return true;
}

// Letters past ASCII of the scripts that put spaces between words, from Latin to Georgian.
constexpr bool is_spaced_letter(char32_t code) {
  constexpr char32_t ranges[][2] = {{0xDF, 0xF6},   {0xF8, 0x2AF},  {0x388, 0x556}, {0x561, 0x587},   {0x5D0, 0x5EA},
                                    {0x621, 0x652}, {0x671, 0x6D3}, {0x900, 0x963}, {0x970, 0xDF3},   {0x10D0, 0x10FA},
                                    {0x1E00, 0x1FBC}};
  return std::ranges::any_of(ranges, [&](const auto& range) { return range[0] <= code && code <= range[1]; });
}

// One past ASCII, as UTF-8 spells it.
struct Character {
  char32_t code = 0;
  std::size_t size = 0;  // 0 if the text starts with no such character
};

constexpr Character character_at(std::string_view text) {
  const auto first = static_cast<std::uint8_t>(text.empty() ? 0 : text[0]);
  const auto size = static_cast<std::size_t>(std::countl_one(first));
  if (size < 2 || size > 4 || size > text.size()) return {};
  char32_t code = first & (0x7Fu >> size);
  for (std::size_t at = 1; at < size; ++at) {
    if ((text[at] & 0xC0) != 0x80) return {};
    code = code << 6 | (text[at] & 0x3F);
  }
  constexpr char32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
  return code >= lowest[size] && is_scalar(code) ? Character{code, size} : Character{};
}

// Where the small letters from `at` on end. Outside ASCII, capitals count too.
constexpr std::size_t end_of_word(std::string_view text, std::size_t at) {
  while (true) {
    at = skip(text, at, is_lower);
    const Character next = character_at(text.substr(at));
    if (!is_spaced_letter(next.code)) return at;
    at += next.size;
  }
}

constexpr bool starts_in_any_case(std::string_view text, std::string_view lower) {
  return text.size() >= lower.size() &&
         std::equal(lower.begin(), lower.end(), text.begin(), [](char a, char b) { return a == to_lower(b); });
}

// The `amp` or `#38` of a character reference whose ampersand is at `at`; empty where none starts there.
constexpr std::string_view reference_at(std::string_view text, std::size_t at) {
  constexpr std::size_t longest = 34;
  const std::string_view rest = text.substr(at + 1, longest);
  const std::size_t end = skip(rest, rest.starts_with('#') ? 1 : 0, is_alphanumeric);
  return end < rest.size() && rest[end] == ';' ? rest.substr(0, end) : std::string_view();
}

// The character that `#38` or `#x26` stands for, or 0.
inline char32_t numbered_character(std::string_view reference) {
  if (reference.size() < 2 || reference[0] != '#') return 0;
  const bool is_hex = to_lower(reference[1]) == 'x';
  const char* end = reference.data() + reference.size();
  std::uint32_t code = 0;
  if (std::from_chars(reference.data() + (is_hex ? 2 : 1), end, code, is_hex ? 16 : 10).ptr != end) return 0;
  return is_scalar(code) ? code : 0;
}

inline void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) return text.push_back(static_cast<char>(code));
  int following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text.push_back(static_cast<char>((0xFF80 >> following) | (code >> 6 * following)));
  while (following--) text.push_back(static_cast<char>(0x80 | ((code >> 6 * following) & 0x3F)));
}

}  // namespace boun_ti::wikitext
