#include "linking/forest.hpp"

#include <array>
#include <bit>

#include "sparse/slots.hpp"

namespace boun_ti::linking {
namespace {

constexpr std::size_t kBlock = 128, kRowsATask = 16 * kBlock;

using Bytes = std::array<std::uint8_t, kBlock>;
using Floats = std::array<float, kBlock>;

// Marks the rows that take a branch's second way, with 255.
void test(const Floats& values, float threshold, bool unknown_is_above, Bytes& above) {
  if (unknown_is_above) {
    for (std::size_t row = 0; row < kBlock; ++row) above[row] = values[row] <= threshold ? 0 : 255;
  } else {
    for (std::size_t row = 0; row < kBlock; ++row) above[row] = values[row] > threshold ? 255 : 0;
  }
}

inline std::uint8_t pick(std::uint8_t mask, std::uint8_t below, std::uint8_t above) {
  return static_cast<std::uint8_t>(below ^ ((below ^ above) & mask));
}

// Answers all 15 branches for a block of rows with vector instructions, which beats following 4 for each row.
void add_tree(const std::vector<Bytes>& answers, const std::uint32_t* tests, const float* leaves, Floats& sums) {
  std::array<const std::uint8_t*, kBranches> at;
  for (std::size_t branch = 0; branch < kBranches; ++branch) at[branch] = answers[tests[branch]].data();
  Bytes reached;
  for (std::size_t row = 0; row < kBlock; ++row) {
    const auto either = [&](std::uint8_t mask, std::size_t branch) { return pick(mask, at[branch][row], at[branch + 1][row]); };
    const std::uint8_t first = at[0][row], second = either(first, 1);
    const std::uint8_t third = pick(first, either(second, 3), either(second, 5));
    const std::uint8_t fourth = pick(first, pick(second, either(third, 7), either(third, 9)),
                                     pick(second, either(third, 11), either(third, 13)));
    reached[row] = static_cast<std::uint8_t>((first & 8) | (second & 4) | (third & 2) | (fourth & 1));
  }
  for (std::size_t row = 0; row < kBlock; ++row) sums[row] += leaves[reached[row]];
}

}  // namespace

std::vector<float> score_rows(const Forest& forest, std::span<const Column> columns, std::size_t rows, Workers& workers) {
  const std::size_t trees = forest.leaves.size() / kLeaves, branches = trees * kBranches;
  if (forest.signals.size() != branches || forest.thresholds.size() != branches ||
      forest.unknown_is_above.size() != branches) {
    throw std::out_of_range("the forest's columns differ in length");
  }
  // Many branches ask the same question, which is then answered once.
  Slots questions(branches);
  std::vector<std::uint32_t> tests(branches), askers;
  for (std::size_t branch = 0; branch < branches; ++branch) {
    checked(columns, forest.signals[branch]);
    const std::uint64_t threshold = std::bit_cast<std::uint32_t>(forest.thresholds[branch]);
    tests[branch] = questions.add(threshold << 16 | forest.signals[branch] << 8 | forest.unknown_is_above[branch]);
    if (tests[branch] == askers.size()) askers.push_back(static_cast<std::uint32_t>(branch));
  }
  std::vector<float> scores(rows);
  const Runs runs{rows, kRowsATask};
  workers.for_each(runs.size(), [&](std::size_t run, std::size_t) {
    std::vector<Floats> signals(columns.size());
    std::vector<Bytes> answers(askers.size());
    for (std::size_t first = runs[run].begin; first < runs[run].end; first += kBlock) {
      const std::size_t count = std::min(kBlock, rows - first);
      for (std::size_t signal = 0; signal < columns.size(); ++signal) {
        const auto& [values, places] = columns[signal];
        for (std::size_t row = 0; row < count; ++row) {
          const std::size_t place = places.empty() ? first + row : static_cast<std::size_t>(checked(places, first + row));
          signals[signal][row] = checked(values, place);
        }
      }
      for (std::size_t question = 0; question < askers.size(); ++question) {
        const std::uint32_t branch = askers[question];
        test(signals[forest.signals[branch]], forest.thresholds[branch], forest.unknown_is_above[branch], answers[question]);
      }
      Floats sums{};
      for (std::size_t tree = 0; tree < trees; ++tree) {
        add_tree(answers, &tests[tree * kBranches], &forest.leaves[tree * kLeaves], sums);
      }
      std::copy_n(sums.begin(), count, scores.begin() + static_cast<std::ptrdiff_t>(first));
    }
  });
  return scores;
}

}  // namespace boun_ti::linking
