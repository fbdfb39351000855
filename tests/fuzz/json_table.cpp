// JSON and JSON Lines.
#include <cstdint>

#include "tests/fuzz/tables.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  hunch::test::exercise_table(bytes);
  hunch::test::exercise_table(bytes, {.per_row = {"x", "y"}});
  return 0;
}
