#include "scoring/machine.hpp"

#include <new>

#if defined(__linux__)
#include <sys/mman.h>
#endif
#if BOUN_TI_X86 && defined(_MSC_VER)
#include <intrin.h>
#endif

namespace boun_ti::scoring {
namespace {

constexpr std::size_t kHugePage = 2 << 20;

#if BOUN_TI_X86 && defined(_MSC_VER)
bool has_all(unsigned long long bits, unsigned long long wanted) { return (bits & wanted) == wanted; }

Width detect_width() {
  int basic[4], features[4], extended[4];
  __cpuid(basic, 0);
  __cpuid(features, 1);
  constexpr unsigned kXgetbvAndAvx = 1u << 27 | 1u << 28;
  if (basic[0] < 7 || !has_all(features[2], kXgetbvAndAvx)) return Width::scalar;
  __cpuidex(extended, 7, 0);
  const unsigned long long saved_registers = _xgetbv(0);
  constexpr unsigned kYmm = 0x06, kZmm = 0xE6, kAvx2 = 1u << 5, kVnni = 1u << 11;
  constexpr unsigned kAvx512FBwVl = 1u << 16 | 1u << 30 | 1u << 31;
  if (!has_all(saved_registers, kYmm) || !has_all(extended[1], kAvx2)) return Width::scalar;
  const bool wide = has_all(saved_registers, kZmm) && has_all(extended[1], kAvx512FBwVl) && has_all(extended[2], kVnni);
  return wide ? Width::avx512 : Width::avx2;
}
#elif BOUN_TI_X86
Width detect_width() {
  if (!__builtin_cpu_supports("avx2")) return Width::scalar;
  const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                    __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vnni");
  return wide ? Width::avx512 : Width::avx2;
}
#else
Width detect_width() { return Width::scalar; }
#endif

}  // namespace

Width widest_width() {
  static const Width widest = detect_width();
  return widest;
}

HugePages allocate_huge_pages(std::size_t bytes) {
  bytes = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  HugePages pages(static_cast<std::uint8_t*>(::operator new(bytes, std::align_val_t{kHugePage})));
  prefer_huge_pages(pages.get(), bytes);
  return pages;
}

void prefer_huge_pages([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes) {
#if defined(__linux__)
  const auto address = reinterpret_cast<std::uintptr_t>(start);
  const auto first = (address + kHugePage - 1) / kHugePage * kHugePage;
  const auto last = (address + bytes) / kHugePage * kHugePage;
  if (first < last) madvise(reinterpret_cast<void*>(first), last - first, MADV_HUGEPAGE);
#endif
}

void FreeHugePages::operator()(std::uint8_t* bytes) const { ::operator delete(bytes, std::align_val_t{kHugePage}); }

}  // namespace boun_ti::scoring
