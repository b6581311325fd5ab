// Which of a post's mentions are its links.
#pragma once

#include "linking/meanings.hpp"

namespace boun_ti::linking {

// Tokens are counted from after any `RT @name`.
struct Link {
  std::uint32_t usage;
  std::uint16_t first_token, last_token;
  bool is_best;  // no other of the post's links to its target is surer
};

// Returns each post's links. A usage with a confidence of 0 is no link, and a negative target is no article.
// Of links that overlap, one to an article wins, then the longest, then the surest.
OwnedRows<Link> choose_links(const Rows<Mention>& mentions, std::span<const Meaning> meanings, Workers& workers);

// Returns the usages that some link points to, ascending, and makes each link point to its place among them.
std::vector<std::int64_t> renumber_usages(std::span<Link> links, std::size_t usages);

}  // namespace boun_ti::linking
