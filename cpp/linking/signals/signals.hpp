// What a forest is told. A signal gives a number, or NaN, for each of some rows.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "ragged/groups.hpp"

namespace boun_ti::linking {

using Row = std::size_t;

// A subclass declares its signals in its constructor. Each is worked out when it is first read, and then kept.
// What the constructor is given must outlive it, and only one thread at a time may read it.
class Signals {
 public:
  struct Signal {
    std::string_view name;
    int trend;                         // 1 if its rise may never lower a score, and -1 if that may never raise one
    std::function<Floats()> work_out;  // it may run beside those of other signals
    std::optional<Floats> kept;

    const Floats& values() { return kept ? *kept : kept.emplace(work_out()); }
  };

  Signals(const Signals&) = delete;
  virtual ~Signals() = default;

  std::size_t size() const { return rows_; }
  const std::vector<Signal>& all() const { return signals_; }

  Signal* find(std::string_view name) {
    const auto found = std::ranges::find(signals_, name, &Signal::name);
    return found == signals_.end() ? nullptr : &*found;
  }

 protected:
  explicit Signals(std::size_t rows) : rows_(rows) { signals_.reserve(32); }

  // `source` is a function that gives one row's value, or one that gives them all, or a column that lasts.
  void signal(std::string_view name, auto&& source) { declare(name, 0, source); }
  void rising(std::string_view name, auto&& source) { declare(name, 1, source); }
  void falling(std::string_view name, auto&& source) { declare(name, -1, source); }

 private:
  template <class Source>
  void declare(std::string_view name, int trend, const Source& source) {
    if constexpr (std::is_invocable_v<Source, Row>) {
      add(name, trend, [this, source] { return floats_of(rows_, source); });
    } else if constexpr (std::is_invocable_v<Source>) {
      add(name, trend, source);
    } else {
      add(name, trend, [&source] { return source; });
    }
  }

  void add(std::string_view name, int trend, std::function<Floats()> work_out) {
    signals_.push_back({name, trend, std::move(work_out), {}});
  }

  std::size_t rows_;
  std::vector<Signal> signals_;
};

}  // namespace boun_ti::linking
