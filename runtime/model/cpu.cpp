#include "runtime/model/cpu.hpp"

#include <fmt/format.h>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__linux__)
#include <sys/auxv.h>
#endif

#include "runtime/model/error.hpp"

namespace hunch {

bool has_cpu_features(std::string_view features) {
#if defined(__x86_64__)
  // Zig's runtime library lacks what __builtin_cpu_supports calls.
  struct {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  } basic, extended, saved;
  __get_cpuid(1, &basic.eax, &basic.ebx, &basic.ecx, &basic.edx);
  __get_cpuid_count(7, 0, &extended.eax, &extended.ebx, &extended.ecx, &extended.edx);
  const auto has = [](unsigned word, unsigned bits) { return (word & bits) == bits; };
  // The operating system must also save the wider registers.
  if (has(basic.ecx, bit_OSXSAVE)) asm volatile("xgetbv" : "=a"(saved.eax), "=d"(saved.edx) : "c"(0));
  const bool avx = has(saved.eax, 0x06) && has(basic.ecx, bit_AVX);
  const bool avx512 = has(saved.eax, 0xE6) && has(extended.ebx, bit_AVX512F);
  if (features == "avx512vbmi") return avx512 && has(extended.ecx, bit_AVX512VBMI);
  if (features == "avx512vl") return avx512 && has(extended.ebx, bit_AVX512VL);
  if (features == "avx2") return avx && has(extended.ebx, bit_AVX2) && has(basic.ecx, bit_FMA);
  if (features == "avx") return avx;
  if (features == "sse4.2") return has(basic.ecx, bit_SSE4_2);
#elif defined(__aarch64__) && defined(__linux__)
  // Linux's HWCAP2_SVE2 and HWCAP_SVE, which old headers lack.
  if (features == "sve2") return (getauxval(AT_HWCAP2) & (1UL << 1U)) != 0;
  if (features == "sve") return (getauxval(AT_HWCAP) & (1UL << 22U)) != 0;
#endif
  return features.empty();
}

void require_cpu_features(std::string_view features, std::string_view hint) {
  if (has_cpu_features(features)) return;
  throw Error(fmt::format("the model was compiled for {}, which this processor lacks\n  hint: {}", features, hint));
}

}  // namespace hunch
