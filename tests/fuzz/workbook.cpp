// A workbook's shared strings and styles and, after a line feed, its sheet.
// The archive is made here, to get past its checksums.
#include <cstdint>

#include "tests/fuzz/tables.hpp"
#include "tests/support/zip.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  const std::size_t split = std::min(bytes.find('\n'), size);
  hunch::test::exercise_table(hunch::test::make_workbook(bytes.substr(split), bytes.substr(0, split)));
  return 0;
}
