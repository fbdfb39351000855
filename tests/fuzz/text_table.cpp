// Text tables, with a header and without, and in other encodings.
#include <cstdint>

#include "tests/fuzz/tables.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  hunch::test::exercise_table(bytes);
  hunch::test::exercise_table(bytes, {.header = {"a", "b"}, .missing = {"-9"}});
  hunch::test::exercise_table(bytes, {.encoding = size % 2 == 0 ? "shift_jis" : "windows-1258"});
  return 0;
}
