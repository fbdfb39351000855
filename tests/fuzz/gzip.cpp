// A gzip file as it is, and its bytes packed again, to get past the checksum.
#include <cstdint>

#include "tests/fuzz/tables.hpp"
#include "tests/runtime/data/made_files.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  hunch::test::exercise_table("\x1F\x8B" + bytes.substr(std::min<std::size_t>(size, 2)));
  hunch::test::exercise_table(hunch::test::make_gzip(bytes));
  return 0;
}
