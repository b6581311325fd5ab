// What differs between processors and systems.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define BOUN_TI_X86 1
#if defined(__GNUC__) && !defined(__clang__)
// GCC 12 warns about the undefined registers in its own header.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop
#else
#include <immintrin.h>
#endif
#else
#define BOUN_TI_X86 0
#endif

// Only functions marked so may hold wide instructions, so one build runs on any processor. MSVC needs no mark.
#if defined(__GNUC__) || defined(__clang__)
#define BOUN_TI_AVX2 __attribute__((target("avx2"), flatten))
#define BOUN_TI_AVX512 __attribute__((target("avx2,avx512f,avx512bw,avx512vl,avx512vnni"), flatten))
#else
#define BOUN_TI_AVX2
#define BOUN_TI_AVX512
#endif

namespace boun_ti::scoring {

// `scalar` is plain C++, which the compiler vectorises for the baseline: SSE2, or NEON on Arm.
enum class Width { scalar, avx2, avx512 };

// The widest instructions that both the processor and the system support.
Width widest_width();

// The place may lie past the end of an array, where no pointer may be moved, so it is reckoned as a number.
inline void prefetch(const void* start, std::size_t bytes_on = 0) {
  [[maybe_unused]] const auto address =
      reinterpret_cast<const char*>(reinterpret_cast<std::uintptr_t>(start) + bytes_on);
#if defined(__GNUC__) || defined(__clang__)
  __builtin_prefetch(address);
#elif BOUN_TI_X86
  _mm_prefetch(address, _MM_HINT_T0);
#endif
}

inline void prefetch_lines(const void* start, std::size_t lines) {
  for (std::size_t line = 0; line < lines; ++line) prefetch(start, 64 * line);
}

struct FreeHugePages {
  void operator()(std::uint8_t* bytes) const;
};
using HugePages = std::unique_ptr<std::uint8_t[], FreeHugePages>;

// Uninitialised memory for a table that is read at random, on huge pages where the system grants them.
HugePages allocate_huge_pages(std::size_t bytes);

// Linux may then cache a mapped file in pieces of 2 MB, which later processes map and unmap for next to nothing.
void prefer_huge_pages(const void* start, std::size_t bytes);

}  // namespace boun_ti::scoring
