// MATLAB's variables, and a file of them. A part of a cell array has no name.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/data/formats/matio.hpp"

namespace hunch::matlab {

using Shape = std::array<std::size_t, 2>;
using MakeVariable = std::function<Variable(std::size_t index)>;

[[nodiscard]] Variable make_numbers(const char* name, Shape shape, const double* values);
[[nodiscard]] Variable make_text(std::string_view text);
[[nodiscard]] Variable make_cells(const char* name, Shape shape, const MakeVariable& make_cell);
/// Of one element. It takes over the fields.
[[nodiscard]] Variable make_struct(const char* name, std::span<Variable> fields);

/// The bytes of a version 5 file. Throws Error if there is no room to make it.
[[nodiscard]] std::string file_of(std::size_t count, const MakeVariable& make_variable);

}  // namespace hunch::matlab
