// MATLAB files of any layout. They are well formed, since their bytes are for matio to parse.
#include <cstdint>

#include "tests/fuzz/tables.hpp"
#include "tests/runtime/data/made_files.hpp"

namespace {

std::size_t choose(std::string_view& choices, std::size_t count) {
  if (choices.empty()) return 0;
  const auto byte = static_cast<unsigned char>(choices[0]);
  choices.remove_prefix(1);
  return byte % count;
}

hunch::test::MatArray choose_array(std::string_view& choices, int depth) {
  using namespace hunch::test;
  const std::size_t kind = choose(choices, depth < 3 ? 5 : 3);
  const std::size_t count = choose(choices, 4);
  if (kind == 0) return mat_numbers(std::vector<double>(count, static_cast<double>(choose(choices, 3))));
  if (kind == 1)
    return mat_text(std::vector(count + 1, std::string(choose(choices, 3), static_cast<char>(choose(choices, 256)))));
  if (kind == 2) return mat_string_object();
  std::vector<std::string> fields{"x", "y", "subject", "record"};
  fields.erase(fields.begin(), fields.begin() + static_cast<long>(choose(choices, 4)));
  fields.resize(kind == 3 ? 1 : 1 + choose(choices, fields.size()));
  std::vector<MatArray> values(count * fields.size());
  for (MatArray& value : values) value = choose_array(choices, depth + 1);
  return kind == 3 ? mat_cells(values) : mat_structs(fields, values);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view choices(reinterpret_cast<const char*>(data), size);
  std::string variables;
  for (const char* const name : {"data", "x", "subject"}) {
    if (!choices.empty()) variables += choose_array(choices, 0).named(name);
  }
  hunch::test::exercise_table(hunch::test::make_mat(variables), {.per_row = {"x", "y"}});
  return 0;
}
