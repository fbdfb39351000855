#include "runtime/model/cpu.hpp"

#include <fmt/format.h>

#ifdef __linux__
#include <sys/auxv.h>
#endif

#include "runtime/model/error.hpp"

namespace hunch {

bool has_cpu_features(std::string_view features) {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (features == "avx512vbmi") return __builtin_cpu_supports("avx512vbmi");
  if (features == "avx512vl") return __builtin_cpu_supports("avx512vl");
  if (features == "avx2") return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (features == "avx") return __builtin_cpu_supports("avx");
  if (features == "sse4.2") return __builtin_cpu_supports("sse4.2");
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
