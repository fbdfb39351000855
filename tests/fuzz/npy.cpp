// NumPy arrays of signals.
#include <cstdint>

#include <cstdlib>

#include "runtime/data/formats/signals.hpp"
#include "runtime/model/error.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  try {
    const hunch::Signals signals = hunch::parse_npy(bytes, "fuzz");
    if (static_cast<long>(signals.values.size()) != signals.rows * signals.signals) std::abort();
  } catch (const hunch::Error&) {
    return 0;
  }
  return 0;
}
