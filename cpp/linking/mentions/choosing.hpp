// Which of a post's mentions are its links.
#pragma once

#include "linking/mentions/finding.hpp"

namespace boun_ti::linking {

struct Chosen {
  std::int64_t mention;
  bool is_best;  // no other of the post's links to its target is surer
};

// Returns each post's links. A usage with a confidence of 0 is no link, and a negative target is no article.
// Of links that overlap, one to an article wins, then the longest, then the surest.
OwnedRows<Chosen> choose_mentions(const Rows<Mention>& mentions, std::span<const std::int64_t> targets,
                                  std::span<const float> confidences, Workers& workers);

}  // namespace boun_ti::linking
