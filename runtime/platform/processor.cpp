#include <fmt/format.h>

#include <fstream>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__linux__)
#include <sys/auxv.h>
#endif

#include "runtime/platform/system.hpp"

namespace hunch {

std::string processor_identity() {
  std::string identity;
#if defined(__x86_64__)
  for (const auto& [leaf, part] : {std::pair{0U, 0U}, {1, 0}, {7, 0}, {7, 1}, {0xd, 0}, {0xd, 1}, {0x80000001, 0}}) {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    __get_cpuid_count(leaf, part, &eax, &ebx, &ecx, &edx);
    // Leaf 1's EBX numbers the core. Leaf 13's is the size of the registers that the operating system saves.
    identity += fmt::format("{:x} {:x} {:x} {:x} ", eax, leaf == 1 ? 0 : ebx, ecx, edx);
  }
#elif defined(__linux__)
  std::ifstream("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1") >> identity;
  identity += fmt::format(" {:x} {:x}", getauxval(AT_HWCAP), getauxval(AT_HWCAP2));
#endif
  // On Apple's own processors it is empty, as every model is built for the first of them.
  return identity;
}

}  // namespace hunch
