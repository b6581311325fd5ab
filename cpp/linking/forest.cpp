#include "linking/forest.hpp"

#include <array>

namespace boun_ti::linking {
namespace {

constexpr std::size_t kBlock = 64, kRowsATask = 32 * kBlock;

using Bytes = std::array<std::uint8_t, kBlock>;
using Floats = std::array<float, kBlock>;
using Answer = Bytes(const Floats& values, float threshold, bool unknown_is_above);
using AddLeaves = void(const Bytes& reached, const float* leaves, Floats& sums);

// Marks the rows that take a branch's second way, with 255.
Bytes answer(const Floats& values, float threshold, bool unknown_is_above) {
  Bytes above;
  if (unknown_is_above) {
    for (std::size_t row = 0; row < kBlock; ++row) above[row] = values[row] <= threshold ? 0 : 255;
  } else {
    for (std::size_t row = 0; row < kBlock; ++row) above[row] = values[row] > threshold ? 255 : 0;
  }
  return above;
}

inline std::uint8_t pick(std::uint8_t mask, std::uint8_t below, std::uint8_t above) {
  return static_cast<std::uint8_t>(below ^ ((below ^ above) & mask));
}

// Weighs all 15 branches for a block of rows with vector instructions, which beats following 4 for each row.
Bytes walk(const std::vector<Bytes>& answers, const std::uint32_t* questions) {
  std::array<const std::uint8_t*, kBranches> at;
  for (std::size_t branch = 0; branch < kBranches; ++branch) at[branch] = answers[questions[branch]].data();
  Bytes reached;
  for (std::size_t row = 0; row < kBlock; ++row) {
    const auto either = [&](std::uint8_t mask, std::size_t branch) {
      return pick(mask, at[branch][row], at[branch + 1][row]);
    };
    const std::uint8_t first = at[0][row], second = either(first, 1);
    const std::uint8_t third = pick(first, either(second, 3), either(second, 5));
    const std::uint8_t fourth = pick(first, pick(second, either(third, 7), either(third, 9)),
                                     pick(second, either(third, 11), either(third, 13)));
    reached[row] = static_cast<std::uint8_t>((first & 8) | (second & 4) | (third & 2) | (fourth & 1));
  }
  return reached;
}

void add_leaves(const Bytes& reached, const float* leaves, Floats& sums) {
  for (std::size_t row = 0; row < kBlock; ++row) sums[row] += leaves[reached[row]];
}

template <Answer ask, AddLeaves add>
Floats score_block(const Forest& forest, const std::vector<Floats>& signals, std::vector<Bytes>& answers) {
  const Questions& questions = forest.questions;
  for (std::size_t at = 0; at < answers.size(); ++at) {
    answers[at] = ask(signals[questions.signals[at]], questions.thresholds[at], questions.unknown_is_above[at]);
  }
  Floats sums{};
  for (std::size_t tree = 0; tree < forest.leaves.size() / kLeaves; ++tree) {
    add(walk(answers, &questions.of_branches[tree * kBranches]), &forest.leaves[tree * kLeaves], sums);
  }
  return sums;
}

#if BOUN_TI_X86
// A tree's leaves fit in two registers, so none is fetched from memory.
BOUN_TI_AVX2 inline void add_leaves_avx2(const Bytes& reached, const float* leaves, Floats& sums) {
  const __m256 low = _mm256_loadu_ps(leaves), high = _mm256_loadu_ps(leaves + 8);
  for (std::size_t row = 0; row < kBlock; row += 8) {
    const __m256i leaf = _mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(&reached[row])));
    const __m256 is_high = _mm256_castsi256_ps(_mm256_slli_epi32(leaf, 28));
    const __m256 value =
        _mm256_blendv_ps(_mm256_permutevar8x32_ps(low, leaf), _mm256_permutevar8x32_ps(high, leaf), is_high);
    _mm256_storeu_ps(&sums[row], _mm256_add_ps(_mm256_loadu_ps(&sums[row]), value));
  }
}

BOUN_TI_AVX2 Floats score_block_avx2(const Forest& forest, const std::vector<Floats>& signals,
                                     std::vector<Bytes>& answers) {
  return score_block<answer, add_leaves_avx2>(forest, signals, answers);
}

BOUN_TI_AVX512 inline Bytes answer_avx512(const Floats& values, float threshold, bool unknown_is_above) {
  const __m512 bound = _mm512_set1_ps(threshold);
  Bytes above;
  for (std::size_t row = 0; row < kBlock; row += 16) {
    const __m512 some = _mm512_loadu_ps(&values[row]);
    const __mmask16 marks =
        unknown_is_above ? _mm512_cmp_ps_mask(some, bound, _CMP_NLE_UQ) : _mm512_cmp_ps_mask(some, bound, _CMP_GT_OQ);
    _mm_storeu_si128(reinterpret_cast<__m128i*>(&above[row]), _mm_movm_epi8(marks));
  }
  return above;
}

BOUN_TI_AVX512 inline void add_leaves_avx512(const Bytes& reached, const float* leaves, Floats& sums) {
  const __m512 all = _mm512_loadu_ps(leaves);
  for (std::size_t row = 0; row < kBlock; row += 16) {
    const __m512i leaf = _mm512_cvtepu8_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(&reached[row])));
    _mm512_storeu_ps(&sums[row], _mm512_add_ps(_mm512_loadu_ps(&sums[row]), _mm512_permutexvar_ps(leaf, all)));
  }
}

BOUN_TI_AVX512 Floats score_block_avx512(const Forest& forest, const std::vector<Floats>& signals,
                                         std::vector<Bytes>& answers) {
  return score_block<answer_avx512, add_leaves_avx512>(forest, signals, answers);
}
#endif

auto scorer_of([[maybe_unused]] scoring::Width width) {
#if BOUN_TI_X86
  if (width == scoring::Width::avx512) return &score_block_avx512;
  if (width == scoring::Width::avx2) return &score_block_avx2;
#endif
  return &score_block<answer, add_leaves>;
}

void check(const Forest& forest, std::size_t columns) {
  const auto& [signals, thresholds, unknown_is_above, of_branches] = forest.questions;
  if (thresholds.size() != signals.size() || unknown_is_above.size() != signals.size() ||
      of_branches.size() != forest.leaves.size() / kLeaves * kBranches) {
    throw std::out_of_range("the forest's columns differ in length");
  }
  all_below(signals, columns);
  all_below(of_branches, signals.size());
}

}  // namespace

std::vector<float> score_rows(const Forest& forest, std::span<const Column> columns, std::size_t rows, Workers& workers,
                              scoring::Width width) {
  check(forest, columns.size());
  const auto score = scorer_of(width);
  std::vector<float> scores(rows);
  const Runs runs{rows, kRowsATask};
  workers.for_each(runs.size(), [&](std::size_t run, std::size_t) {
    std::vector<Floats> signals(columns.size());
    std::vector<Bytes> answers(forest.questions.signals.size());
    for (std::size_t first = runs[run].begin; first < runs[run].end; first += kBlock) {
      const std::size_t count = std::min(kBlock, rows - first);
      for (std::size_t signal = 0; signal < columns.size(); ++signal) {
        const Column column = columns[signal];
        if (column.places.empty() && column.values.size() >= rows) {
          std::copy_n(&column.values[first], count, signals[signal].begin());
        } else {
          for (std::size_t row = 0; row < count; ++row) signals[signal][row] = column[first + row];
        }
      }
      std::copy_n(score(forest, signals, answers).begin(), count, scores.begin() + static_cast<std::ptrdiff_t>(first));
    }
  });
  return scores;
}

}  // namespace boun_ti::linking
