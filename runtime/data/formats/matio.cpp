#include "runtime/data/formats/matio.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <span>

#include "runtime/data/output/output_file.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch::matlab {
namespace {

constexpr std::size_t header_bytes = 128;

thread_local std::string complaint;

void keep_complaint(int level, const char* message) {
  if (level <= MATIO_LOG_LEVEL_CRITICAL && complaint.empty()) complaint = message;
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

/// A small file can be compressed from a huge one, so the shapes are read first.
void check_size(const File& file, const std::string& name, std::size_t most_values) {
  double values = 0;
  while (const Variable variable{file ? api().read_next_shape(file.get()) : nullptr}) {
    values += values_within(variable.get());
    if (values <= static_cast<double>(most_values)) continue;
    throw Error(
        fmt::format("{}: it has more than the limit of {} values\n  hint: save only the variables that are needed",
                    name, most_values));
  }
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
  const char* const folder = std::getenv("TMPDIR");
  path_ = fmt::format("{}/hunch-XXXXXX", folder != nullptr && *folder != '\0' ? folder : "/tmp");
  const int descriptor = mkstemp(path_.data());
  if (descriptor < 0) {
    throw Error(fmt::format("cannot write {}: {}\n  hint: set TMPDIR to a folder for temporary files", path_,
                            std::strerror(errno)));
  }
  close(descriptor);
}

ScratchFile::~ScratchFile() { unlink(path_.c_str()); }

std::optional<std::size_t> count_variables(std::string_view bytes) {
  if (bytes.size() < header_bytes) return std::nullopt;
  const bool big_endian = bytes[header_bytes - 2] == 'M';
  std::size_t count = 0;
  std::size_t at = header_bytes;
  for (; at + 8 <= bytes.size(); ++count) {
    std::size_t length = 0;
    for (std::size_t i = 0; i < 4; ++i) {
      length = length << 8 | static_cast<unsigned char>(bytes[at + (big_endian ? 4 + i : 7 - i)]);
    }
    at += 8 + length;
  }
  return at == bytes.size() ? std::optional(count) : std::nullopt;
}

std::vector<Variable> read_variables(std::string_view bytes, const std::string& name, std::size_t most_values) {
  const auto damaged = [&](std::string_view how) {
    return Error(fmt::format("{}: the MATLAB file is damaged or cut short{}{}", name, how.empty() ? "" : ": ", how));
  };
  const bool is_hdf5 = bytes.starts_with("MATLAB 7.3");
  if (!is_hdf5 && !count_variables(bytes)) throw damaged("");
  const ScratchFile scratch;
  write_file(scratch.path(), bytes);
  complaint.clear();
  const File file(api().open(scratch.path().c_str(), MAT_ACC_RDONLY));
  if (!file) throw damaged(complaint);
  check_size(File(api().open(scratch.path().c_str(), MAT_ACC_RDONLY)), name, most_values);
  std::vector<Variable> variables;
  while (Variable variable{api().read_next(file.get())}) variables.push_back(std::move(variable));
  if (!complaint.empty()) {
    throw Error(
        fmt::format("{}: cannot read the MATLAB file: {}\n"
                    "  hint: save numeric vectors and cell arrays of text with save -v7, or use writetable",
                    name, complaint));
  }
  return variables;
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

std::string char_row(const matvar_t& variable, std::size_t row) {
  if (variable.data == nullptr || element_count(variable) == 0) return {};
  const std::size_t rows = variable.dims[0];
  std::u16string units;
  if (variable.data_type == MAT_T_UTF8) {
    units = to_utf16({static_cast<const char*>(variable.data), variable.nbytes});
  } else if (holds_all_elements(variable)) {
    for (std::size_t i = 0; i < element_count(variable); ++i) {
      units += visit_element(variable, i, [](auto element) { return static_cast<char16_t>(element); });
    }
  }
  std::u16string own;
  for (std::size_t i = row; i < units.size(); i += rows) own += units[i];
  return from_utf16(own);
}

}  // namespace hunch::matlab
