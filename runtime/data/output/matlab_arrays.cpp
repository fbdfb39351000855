#include "runtime/data/output/matlab_arrays.hpp"

#include <fmt/format.h>

#include <new>
#include <vector>

#include "runtime/data/table/input_file.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch::matlab {
namespace {

Variable make_array(const char* name, matio_classes kind, matio_types type, Shape shape, const void* data) {
  Variable variable(api().make(name, kind, type, 2, shape.data(), const_cast<void*>(data), 0));
  if (!variable) throw std::bad_alloc();
  return variable;
}

}  // namespace

Variable make_numbers(const char* name, Shape shape, const double* values) {
  return make_array(name, MAT_C_DOUBLE, MAT_T_DOUBLE, shape, values);
}

Variable make_text(std::string_view text) {
  const std::u16string units = to_utf16(text);
  return make_array(nullptr, MAT_C_CHAR, MAT_T_UTF16, {units.empty() ? 0U : 1U, units.size()}, units.data());
}

Variable make_cells(const char* name, Shape shape, const MakeVariable& make_cell) {
  Variable cells = make_array(name, MAT_C_CELL, MAT_T_CELL, shape, nullptr);
  for (std::size_t i = 0; i < shape[0] * shape[1]; ++i)
    api().set_cell(cells.get(), static_cast<int>(i), make_cell(i).release());
  return cells;
}

Variable make_struct(const char* name, std::span<Variable> fields) {
  std::vector<matvar_t*> list;
  for (Variable& field : fields) list.push_back(field.release());
  list.push_back(nullptr);
  return make_array(name, MAT_C_STRUCT, MAT_T_STRUCT, {1, 1}, static_cast<const void*>(list.data()));
}

std::string file_of(std::size_t count, const MakeVariable& make_variable) {
  const ScratchFile scratch;
  File file(api().create(scratch.path().c_str(), "MATLAB 5.0 MAT-file, written by hunch", MAT_FT_MAT5));
  bool written = file != nullptr;
  for (std::size_t i = 0; written && i < count; ++i) {
    written = api().write(file.get(), make_variable(i).get(), MAT_COMPRESSION_ZLIB) == 0;
  }
  file.reset();
  std::string bytes = read_file_bytes(scratch.path());
  if (written && count_variables(bytes) == count) return bytes;
  throw Error(
      fmt::format("cannot write the MATLAB file through {}: the disk is full, or the table is too large\n"
                  "  hint: set TMPDIR to a folder with room, or write CSV",
                  scratch.path()));
}

}  // namespace hunch::matlab
