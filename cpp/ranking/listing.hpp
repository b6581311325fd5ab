// Each set's list: the candidates that are likely right, in order.
#pragma once

#include "ranking/signals.hpp"

namespace boun_ti::ranking {

// Confidences. A row is listed if it is likely.
constexpr double kSure = 0.7, kLikely = 0.5, kImprobable = 0.2;

struct Judged {
  std::span<const float> confidences, orders;  // what the two forests give each row
  std::span<const float> most_unknown;         // the voices of each set's commonest name that has no article
};

struct Listed {
  std::int64_t row;
  float score;
};

// Returns rows by set and then by falling score. A set in which no candidate is likely right still gets its best.
std::vector<Listed> list_subjects(const linking::Wiki& wiki, const RowSignals& signals, const Judged& judged);

}  // namespace boun_ti::ranking
