// Trials and, after a form feed, a table of subjects: joined, filtered and sorted.
#include <cstdint>

#include "tests/fuzz/tables.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes(data, data + size);
  const std::size_t split = bytes.find('\f');
  if (split == std::string::npos) return 0;
  for (const hunch::DataOptions& options : {hunch::DataOptions{},
                                            {.where = {"group!=b", "age>0"}, .order = {"block,trial"}},
                                            {.subject = {"subject,block"}}}) {
    try {
      hunch::test::exercise_dataset({{hunch::parse_table(bytes.substr(0, split), "a")},
                                     options,
                                     {hunch::parse_table(bytes.substr(split + 1), "people")}});
    } catch (const hunch::Error&) {
      continue;
    }
  }
  return 0;
}
