// What the fuzzers of the readers do with their bytes.
#pragma once

#include <cstdlib>
#include <string>

#include "runtime/data/dataset/binding.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch::test {

/// Good bytes must give cells of valid UTF-8. Throws Error.
inline void exercise_dataset(const Dataset& data) {
  for (long subject = 0; subject < data.subjects(); ++subject) {
    static_cast<void>(data.where(subject, data.rows(subject) - 1));
    for (int column = 0; column < static_cast<int>(data.headers().size()); ++column) {
      data.for_each_cell(subject, column, [](long, std::string_view cell) {
        if (std::string text(cell); mend_utf8(text)) std::abort();
      });
    }
  }
  const InputInfo level{
      .name = "a", .columns = {data.headers()[0]}, .levels = {{"no", "yes"}, {0, 1}, true}, .read = true};
  const InputInfo real{.name = "b", .columns = {data.headers().back()}, .read = true};
  static_cast<void>(Binding(data, {.inputs = {real}, .states = {{.name = "s"}}}));
  static_cast<void>(Binding(data, {.inputs = {level, real}, .reset_by = {data.headers()[data.headers().size() / 2]}}));
}

/// Reads, divides and binds. Bad bytes must give an Error.
inline void exercise_table(const std::string& bytes, const ReadOptions& options = {}) {
  try {
    exercise_dataset({{parse_table(bytes, "fuzz", options)}, {}});
  } catch (const Error&) {
    return;
  }
}

}  // namespace hunch::test
