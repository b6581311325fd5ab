#include "scoring/full_pass/lanes.hpp"

#include <cstring>

namespace boun_ti::scoring {
namespace {

static_assert(kLongestLaneRow * kLargestCount * 255 < 1u << 31 && 2 * kLargestCount * 255 < 1u << 15);

namespace scalar {

void add_row(const LaneTable& table, PlacedRow row, const LaneValues& units, LaneValues& bounds) {
  std::uint32_t sums[kLanes] = {};
  for (std::size_t at = 0; at + kEntriesAStep <= row.size(); at += kEntriesAStep) {
    const std::uint8_t *a = table.weights + row.terms[at], *b = table.weights + row.terms[at + 1];
    const std::uint8_t *c = table.weights + row.terms[at + 2], *d = table.weights + row.terms[at + 3];
    const std::uint8_t as = row.counts[at], bs = row.counts[at + 1], cs = row.counts[at + 2], ds = row.counts[at + 3];
    // Four products fit 16 bits, which doubles the lanes in a register.
    std::uint16_t step[kLanes];
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      step[lane] = static_cast<std::uint16_t>(a[lane] * as + b[lane] * bs + c[lane] * cs + d[lane] * ds);
    }
    for (std::size_t lane = 0; lane < kLanes; ++lane) sums[lane] += step[lane];
  }
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    bounds[lane] += static_cast<float>(static_cast<std::int32_t>(sums[lane])) * units[lane];
  }
}

std::uint64_t screen(const LaneTable& table, PlacedRow common, PlacedRow rare, const LaneValues& head_start,
                     const LaneValues& floors, float norm) {
  LaneValues bounds = head_start;
  add_row(table, common, table.common_units, bounds);
  add_row(table, rare, table.rare_units, bounds);
  unsigned any = 0;
  for (std::size_t lane = 0; lane < kLanes; ++lane) any |= bounds[lane] >= floors[lane] * norm;
  std::uint64_t reached = 0;
  for (std::size_t lane = 0; any && lane < kLanes; ++lane) {
    reached |= std::uint64_t{bounds[lane] >= floors[lane] * norm} << lane;
  }
  return reached;
}

}  // namespace scalar

#if BOUN_TI_X86

// Both wide kernels interleave the lines of four terms, so that 32 bits hold one lane's four weights, and multiply them
// by the four counts at once. Interleaving works within 128 bits, so sum j holds lanes 16i + 4j to 16i + 4j + 3 in its
// ith 128 bits; the sums are put back in order at the end of the row.

int four_counts(const std::uint8_t* counts) {
  int packed;
  std::memcpy(&packed, counts, sizeof packed);
  return packed;
}

namespace avx2 {

BOUN_TI_AVX2 inline __m256i add_products(__m256i sums, __m256i weights, __m256i counts) {
  return _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_maddubs_epi16(weights, counts), _mm256_set1_epi16(1)));
}

BOUN_TI_AVX2 inline void add_row(const LaneTable& table, PlacedRow row, const LaneValues& units, __m256 (&bounds)[8]) {
  __m256i sums[2][4] = {};
  for (std::size_t at = 0; at + kEntriesAStep <= row.size(); at += kEntriesAStep) {
    const __m256i counts = _mm256_set1_epi32(four_counts(&row.counts[at]));
    for (std::size_t half = 0; half < 2; ++half) {
      __m256i lines[kEntriesAStep];
      for (std::size_t way = 0; way < kEntriesAStep; ++way) {
        lines[way] = _mm256_load_si256(reinterpret_cast<const __m256i*>(table.weights + row.terms[at + way]) + half);
      }
      const __m256i low01 = _mm256_unpacklo_epi8(lines[0], lines[1]), high01 = _mm256_unpackhi_epi8(lines[0], lines[1]);
      const __m256i low23 = _mm256_unpacklo_epi8(lines[2], lines[3]), high23 = _mm256_unpackhi_epi8(lines[2], lines[3]);
      sums[half][0] = add_products(sums[half][0], _mm256_unpacklo_epi16(low01, low23), counts);
      sums[half][1] = add_products(sums[half][1], _mm256_unpackhi_epi16(low01, low23), counts);
      sums[half][2] = add_products(sums[half][2], _mm256_unpacklo_epi16(high01, high23), counts);
      sums[half][3] = add_products(sums[half][3], _mm256_unpackhi_epi16(high01, high23), counts);
    }
  }
  for (std::size_t half = 0; half < 2; ++half) {
    const auto& sum = sums[half];
    const __m256i ordered[4] = {
        _mm256_permute2x128_si256(sum[0], sum[1], 0x20), _mm256_permute2x128_si256(sum[2], sum[3], 0x20),
        _mm256_permute2x128_si256(sum[0], sum[1], 0x31), _mm256_permute2x128_si256(sum[2], sum[3], 0x31)};
    for (std::size_t part = 4 * half; part < 4 * half + 4; ++part) {
      const __m256 unit = _mm256_loadu_ps(&units[8 * part]);
      bounds[part] = _mm256_add_ps(bounds[part], _mm256_mul_ps(_mm256_cvtepi32_ps(ordered[part % 4]), unit));
    }
  }
}

BOUN_TI_AVX2 std::uint64_t screen(const LaneTable& table, PlacedRow common, PlacedRow rare,
                                  const LaneValues& head_start, const LaneValues& floors, float norm) {
  __m256 bounds[8];
  for (std::size_t part = 0; part < 8; ++part) bounds[part] = _mm256_loadu_ps(&head_start[8 * part]);
  add_row(table, common, table.common_units, bounds);
  add_row(table, rare, table.rare_units, bounds);
  std::uint64_t reached = 0;
  for (std::size_t part = 0; part < 8; ++part) {
    const __m256 needed = _mm256_mul_ps(_mm256_loadu_ps(&floors[8 * part]), _mm256_set1_ps(norm));
    reached |= static_cast<std::uint64_t>(_mm256_movemask_ps(_mm256_cmp_ps(bounds[part], needed, _CMP_GE_OQ)))
               << 8 * part;
  }
  return reached;
}

}  // namespace avx2

namespace avx512 {

BOUN_TI_AVX512 inline void add_row(const LaneTable& table, PlacedRow row, const LaneValues& units,
                                   __m512 (&bounds)[4]) {
  __m512i sum0 = _mm512_setzero_si512(), sum1 = sum0, sum2 = sum0, sum3 = sum0;
  for (std::size_t at = 0; at + kEntriesAStep <= row.size(); at += kEntriesAStep) {
    const __m512i counts = _mm512_set1_epi32(four_counts(&row.counts[at]));
    __m512i lines[kEntriesAStep];
    for (std::size_t way = 0; way < kEntriesAStep; ++way)
      lines[way] = _mm512_load_si512(table.weights + row.terms[at + way]);
    const __m512i low01 = _mm512_unpacklo_epi8(lines[0], lines[1]), high01 = _mm512_unpackhi_epi8(lines[0], lines[1]);
    const __m512i low23 = _mm512_unpacklo_epi8(lines[2], lines[3]), high23 = _mm512_unpackhi_epi8(lines[2], lines[3]);
    sum0 = _mm512_dpbusd_epi32(sum0, _mm512_unpacklo_epi16(low01, low23), counts);
    sum1 = _mm512_dpbusd_epi32(sum1, _mm512_unpackhi_epi16(low01, low23), counts);
    sum2 = _mm512_dpbusd_epi32(sum2, _mm512_unpacklo_epi16(high01, high23), counts);
    sum3 = _mm512_dpbusd_epi32(sum3, _mm512_unpackhi_epi16(high01, high23), counts);
  }
  const __m512i low01 = _mm512_shuffle_i32x4(sum0, sum1, 0x44), high01 = _mm512_shuffle_i32x4(sum0, sum1, 0xEE);
  const __m512i low23 = _mm512_shuffle_i32x4(sum2, sum3, 0x44), high23 = _mm512_shuffle_i32x4(sum2, sum3, 0xEE);
  const __m512i ordered[4] = {_mm512_shuffle_i32x4(low01, low23, 0x88), _mm512_shuffle_i32x4(low01, low23, 0xDD),
                              _mm512_shuffle_i32x4(high01, high23, 0x88), _mm512_shuffle_i32x4(high01, high23, 0xDD)};
  for (std::size_t part = 0; part < 4; ++part) {
    const __m512 unit = _mm512_loadu_ps(&units[16 * part]);
    bounds[part] = _mm512_add_ps(bounds[part], _mm512_mul_ps(_mm512_cvtepi32_ps(ordered[part]), unit));
  }
}

BOUN_TI_AVX512 std::uint64_t screen(const LaneTable& table, PlacedRow common, PlacedRow rare,
                                    const LaneValues& head_start, const LaneValues& floors, float norm) {
  __m512 bounds[4];
  for (std::size_t part = 0; part < 4; ++part) bounds[part] = _mm512_loadu_ps(&head_start[16 * part]);
  add_row(table, common, table.common_units, bounds);
  add_row(table, rare, table.rare_units, bounds);
  std::uint64_t reached = 0;
  for (std::size_t part = 0; part < 4; ++part) {
    const __m512 needed = _mm512_mul_ps(_mm512_loadu_ps(&floors[16 * part]), _mm512_set1_ps(norm));
    reached |= std::uint64_t{_mm512_cmp_ps_mask(bounds[part], needed, _CMP_GE_OQ)} << 16 * part;
  }
  return reached;
}

}  // namespace avx512
#endif

}  // namespace

LaneScreen lane_screen([[maybe_unused]] Width width) {
#if BOUN_TI_X86
  if (width == Width::avx512) return avx512::screen;
  if (width == Width::avx2) return avx2::screen;
#endif
  return scalar::screen;
}

}  // namespace boun_ti::scoring
