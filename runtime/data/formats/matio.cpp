#include "runtime/data/formats/matio.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <span>

#include "runtime/data/output/output_file.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/file.hpp"
#include "runtime/platform/per_thread.hpp"
#include "runtime/platform/system.hpp"

namespace hunch::matlab {
namespace {

constexpr std::size_t header_bytes = 128;

std::string& complaint() {
  return per_thread([] { return std::string(); });
}

void keep_complaint(int level, const char* message) {
  if (level <= MATIO_LOG_LEVEL_CRITICAL && complaint().empty()) complaint() = message;
}

template <class Visit>
auto visit_element(const matvar_t& variable, std::size_t index, Visit visit) {
  const auto as = [&]<class Number>(Number) { return visit(static_cast<const Number*>(variable.data)[index]); };
  switch (variable.data_type) {
    case MAT_T_DOUBLE: return as(double{});
    case MAT_T_SINGLE: return as(float{});
    case MAT_T_INT8: return as(std::int8_t{});
    case MAT_T_INT16: return as(std::int16_t{});
    case MAT_T_INT32: return as(std::int32_t{});
    case MAT_T_INT64: return as(std::int64_t{});
    case MAT_T_UINT16:
    case MAT_T_UTF16: return as(std::uint16_t{});
    case MAT_T_UINT32:
    case MAT_T_UTF32: return as(std::uint32_t{});
    case MAT_T_UINT64: return as(std::uint64_t{});
    default: return as(std::uint8_t{});
  }
}

bool holds_all_elements(const matvar_t& variable) {
  const std::size_t count = element_count(variable);
  if (count == 0) return true;
  return variable.data != nullptr &&
         count <= variable.nbytes / visit_element(variable, 0, [](auto element) { return sizeof element; });
}

/// In doubles, which cannot overflow.
double values_within(matvar_t* variable) {
  if (variable == nullptr || variable->class_type == MAT_C_SPARSE) return 0;
  const std::size_t count = element_count(*variable);
  const bool is_struct = variable->class_type == MAT_C_STRUCT;
  if ((!is_struct && variable->class_type != MAT_C_CELL) || variable->data == nullptr)
    return static_cast<double>(count);
  double values = 0;
  for (matvar_t* part : std::span(static_cast<matvar_t**>(variable->data), variable->nbytes / sizeof(matvar_t*))) {
    values += values_within(part);
  }
  return values;
}

/// The names of the variables, up to any that cannot be read. A small file can be compressed from a huge one, so this
/// checks their sizes before any values are read.
std::vector<std::string> read_shapes(const std::string& path, const std::string& name, std::size_t most_values) {
  const File file(api().open(path.c_str(), MAT_ACC_RDONLY));
  std::vector<std::string> names;
  double values = 0;
  while (const Variable variable{file ? api().read_next_shape(file.get()) : nullptr}) {
    names.emplace_back(variable->name != nullptr ? variable->name : "");
    values += values_within(variable.get());
    if (values <= static_cast<double>(most_values)) continue;
    throw Error(
        fmt::format("{}: it has more than the limit of {} values\n  hint: save only the variables that are needed",
                    name, most_values));
  }
  return names;
}

/// matio cannot get past a variable of a version 7.3 file that it cannot read. This takes the first that is not in
/// `read` out of the scratch copy, through the HDF5 library that matio has loaded, and gives its name.
std::optional<std::string> remove_next_variable(const std::string& path, const std::vector<std::string>& read) {
  using Id = std::int64_t;
  constexpr unsigned read_and_write = 1;
  constexpr int by_name = 0;
  constexpr int native_order = 2;
  const SharedLibrary& hdf5 = api().library;
  const auto name_at = hdf5.function<std::ptrdiff_t(Id, const char*, int, int, std::uint64_t, char*, std::size_t, Id)>(
      "H5Lget_name_by_idx");
  const Id file = hdf5.function<Id(const char*, unsigned, Id)>("H5Fopen")(path.c_str(), read_and_write, 0);
  if (file < 0) return std::nullopt;
  std::optional<std::string> removed;
  std::array<char, 4096> name{};
  for (std::uint64_t i = 0; name_at(file, ".", by_name, native_order, i, name.data(), name.size(), 0) > 0; ++i) {
    if (name[0] == '#' || std::ranges::count(read, std::string_view(name.data())) > 0) continue;
    if (hdf5.function<int(Id, const char*, Id)>("H5Ldelete")(file, name.data(), 0) >= 0) removed = name.data();
    break;
  }
  hdf5.function<int(Id)>("H5Fclose")(file);
  return removed;
}

/// A number of the header or of a tag, in the file's byte order.
std::size_t stored_number(std::string_view bytes, std::size_t at, std::size_t width) {
  const bool big_endian = bytes[header_bytes - 2] == 'M';
  std::size_t number = 0;
  for (std::size_t i = 0; i < width; ++i) {
    number = number << 8 | static_cast<unsigned char>(bytes[at + (big_endian ? i : width - 1 - i)]);
  }
  return number;
}

/// The insides of objects come last, at an offset that the header gives. They are of no use, and can trip matio.
std::string_view without_subsystem(std::string_view bytes) {
  constexpr std::size_t offset_at = 116;
  const std::string_view before = bytes.substr(0, stored_number(bytes, offset_at, 8));
  const std::optional<std::size_t> count = count_variables(before);
  return count && *count + 1 == count_variables(bytes) ? before : bytes;
}

}  // namespace

const Api& api() {
  static const Api loaded = [] {
    Api fresh;
    // Whether the message is const depends on matio's version.
    fresh.log_to("hunch", [](int level, auto* message) { keep_complaint(level, message); });
    return fresh;
  }();
  return loaded;
}

ScratchFile::ScratchFile() {
  const std::filesystem::path folder = temporary_folders().front();
  try {
    path_ = (make_scratch_folder(folder / "hunch-") / "scratch.mat").string();
  } catch (const std::system_error& failure) {
    throw Error(fmt::format("cannot write in {}: {}\n  hint: set TMPDIR to a folder for temporary files",
                            folder.string(), failure.code().message()));
  }
}

ScratchFile::~ScratchFile() {
  std::error_code ignored;
  std::filesystem::remove_all(std::filesystem::path(path_).parent_path(), ignored);
}

std::optional<std::size_t> count_variables(std::string_view bytes) {
  if (bytes.size() < header_bytes) return std::nullopt;
  std::size_t count = 0;
  std::size_t at = header_bytes;
  for (; at + 8 <= bytes.size(); ++count) at += 8 + stored_number(bytes, at + 4, 4);
  return at == bytes.size() ? std::optional(count) : std::nullopt;
}

Workspace read_workspace(std::string_view bytes, const std::string& name, std::size_t most_values) {
  const auto damaged = [&](std::string_view how) {
    return Error(fmt::format("{}: the MATLAB file is damaged or cut short{}{}", name, how.empty() ? "" : ": ", how));
  };
  constexpr std::size_t version_at = 124;
  const bool is_hdf5 = bytes.size() >= header_bytes && stored_number(bytes, version_at, 2) == MAT_FT_MAT73;
  if (!is_hdf5 && !count_variables(bytes)) throw damaged("");
  const ScratchFile scratch;
  write_file(scratch.path(), is_hdf5 ? bytes : without_subsystem(bytes));
  complaint().clear();
  if (!File(api().open(scratch.path().c_str(), MAT_ACC_RDONLY))) throw damaged(complaint());
  Workspace workspace;
  for (;; complaint().clear()) {
    const std::vector<std::string> read = read_shapes(scratch.path(), name, most_values);
    const auto removed = is_hdf5 && !complaint().empty() ? remove_next_variable(scratch.path(), read) : std::nullopt;
    if (!removed) break;
    workspace.unread.push_back(*removed);
  }
  const File file(api().open(scratch.path().c_str(), MAT_ACC_RDONLY));
  if (!file) throw damaged(complaint());
  while (Variable variable{api().read_next(file.get())}) workspace.variables.push_back(std::move(variable));
  if (!complaint().empty()) {
    throw Error(
        fmt::format("{}: cannot read the MATLAB file: {}\n"
                    "  hint: save numeric vectors and cell arrays of text with save -v7, or use writetable",
                    name, complaint()));
  }
  return workspace;
}

std::size_t element_count(const matvar_t& variable) {
  std::size_t count = variable.dims != nullptr && variable.rank > 0 ? 1 : 0;
  for (int i = 0; count > 0 && i < variable.rank; ++i) {
    if (__builtin_mul_overflow(count, variable.dims[i], &count)) return SIZE_MAX;
  }
  return count;
}

bool is_numeric(const matvar_t& variable) {
  return variable.class_type >= MAT_C_DOUBLE && variable.class_type <= MAT_C_UINT64 && variable.isComplex == 0 &&
         holds_all_elements(variable);
}

double number_at(const matvar_t& variable, std::size_t index) {
  return visit_element(variable, index, [](auto element) { return static_cast<double>(element); });
}

std::string number_text(const matvar_t& variable, std::size_t index) {
  return visit_element(variable, index, [](auto element) { return fmt::format("{}", +element); });
}

std::vector<std::string> char_rows(const matvar_t& variable) {
  const std::size_t count = element_count(variable);
  if (variable.data == nullptr || count == 0) return {};
  std::vector<std::string> rows(std::min(variable.dims[0], variable.nbytes));
  if (rows.empty()) return rows;
  std::u16string units;
  if (variable.data_type == MAT_T_UTF8) {
    const std::string_view bytes(static_cast<const char*>(variable.data), variable.nbytes);
    // Octave's elements are the bytes of UTF-8, so a character's lie in different columns.
    if (bytes.size() == count) {
      for (std::size_t i = 0; i < count; ++i) rows[i % rows.size()] += bytes[i];
      for (std::string& row : rows) mend_utf8(row);
      return rows;
    }
    units = to_utf16(bytes);
  } else if (holds_all_elements(variable)) {
    for (std::size_t i = 0; i < count; ++i) {
      units += visit_element(variable, i, [](auto element) { return static_cast<char16_t>(element); });
    }
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::u16string own;
    for (std::size_t i = row; i < units.size(); i += rows.size()) own += units[i];
    rows[row] = from_utf16(own);
  }
  return rows;
}

bool is_object(const matvar_t& variable) {
  return variable.class_type == MAT_C_OPAQUE || variable.class_type == MAT_C_OBJECT ||
         variable.class_type == MAT_C_FUNCTION;
}

}  // namespace hunch::matlab
