// How a name is written, and in what kind of post. Both have a row for each usage.
#pragma once

#include "linking/signals/names.hpp"

namespace boun_ti::linking {

class UsageSignals : public Signals {
 public:
  explicit UsageSignals(const Pool& pool);
};

// Names come among other names. Each signal is a mean over the usage's mentions.
class PostSignals : public Signals {
 public:
  explicit PostSignals(const NameSignals& names);
};

}  // namespace boun_ti::linking
