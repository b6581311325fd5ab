// How a mention is written. Python reads these values from here.
#pragma once

#include <cstdint>

namespace boun_ti::linking {

enum Form : std::uint8_t { kPlain, kHashtag, kHashtagPiece, kHandle, kHandlePiece, kCashtag };

// From the least sign of a name to the greatest.
enum Case : std::uint8_t {
  kLower,
  kUncased,   // in a post, or a tag, that has no capitals
  kOpening,   // a capital that opens a sentence
  kHeadline,  // a capital among capitals
  kCapital,
  kUpper
};

// A usage's shape holds its form, its case, its cut, and its settings.
constexpr int kFormBits = 7, kCaseShift = 3, kCutShift = 11;
enum Setting : std::uint16_t {
  kInName = 64,    // within a longer name of the index
  kInRun = 128,    // within a run of words that the posts write with capitals
  kFollows = 256,  // its neighbour in that name or run comes before it
  kBroken = 512,   // it runs across punctuation
  kInForeignPost = 1024,
  kAfterBreak = 1 << 14,
  kBeforeBreak = 1 << 15
};

// What is known of a word before any post is read.
enum Trait : std::uint8_t {
  kStopWord = 1,
  kNative = 2,   // a function word of the index's language alone
  kForeign = 4,  // a function word of other languages alone
  kNoName = 8,   // a number or a single letter
  kYear = 16,    // a number of four digits
  kRare = 32,    // in the wiki
  kCommon = 64
};

}  // namespace boun_ti::linking
