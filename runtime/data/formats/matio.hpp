// MATLAB files through matio: what the reader of tables, the reader of signals and the writer share.
#pragma once

#include <matio.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/platform/shared_library.hpp"

namespace hunch::matlab {

struct Api {
  SharedLibrary library{HUNCH_MATIO_LIBRARY, ".mat"};
  HUNCH_LOADED(log_to, Mat_LogInitFunc);
  HUNCH_LOADED(open, Mat_Open);
  HUNCH_LOADED(create, Mat_CreateVer);
  HUNCH_LOADED(close, Mat_Close);
  HUNCH_LOADED(read_next, Mat_VarReadNext);
  HUNCH_LOADED(read_next_shape, Mat_VarReadNextInfo);
  HUNCH_LOADED(make, Mat_VarCreate);
  HUNCH_LOADED(write, Mat_VarWrite);
  HUNCH_LOADED(free, Mat_VarFree);
  HUNCH_LOADED(set_cell, Mat_VarSetCell);
  HUNCH_LOADED(cell, Mat_VarGetCell);
  HUNCH_LOADED(field_count, Mat_VarGetNumberOfFields);
  HUNCH_LOADED(field_names, Mat_VarGetStructFieldnames);
  HUNCH_LOADED(field, Mat_VarGetStructFieldByIndex);
};

/// Throws Error if matio is not installed.
[[nodiscard]] const Api& api();

struct Release {
  void operator()(matvar_t* variable) const { api().free(variable); }
  void operator()(mat_t* file) const { api().close(file); }
};
using Variable = std::unique_ptr<matvar_t, Release>;
using File = std::unique_ptr<mat_t, Release>;

/// matio works only on named files.
class ScratchFile {
 public:
  ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// How many variables a version 5 file holds, or nothing if it is cut short, which matio does not always notice.
[[nodiscard]] std::optional<std::size_t> count_variables(std::string_view bytes);

struct Workspace {
  std::vector<Variable> variables;
  std::vector<std::string> unread;  ///< The names of those that matio cannot read, such as function handles.
};

/// Throws Error, which calls the file `name`, also if its variables have over `most_values` elements.
[[nodiscard]] Workspace read_workspace(std::string_view bytes, const std::string& name, std::size_t most_values);

[[nodiscard]] std::size_t element_count(const matvar_t& variable);
/// Whether it is a full array of real numbers or logicals.
[[nodiscard]] bool is_numeric(const matvar_t& variable);
[[nodiscard]] double number_at(const matvar_t& variable, std::size_t index);
/// The shortest text that gives back the element, in its own precision.
[[nodiscard]] std::string number_text(const matvar_t& variable, std::size_t index);
/// The rows of a char array, in UTF-8.
[[nodiscard]] std::vector<std::string> char_rows(const matvar_t& variable);
/// Whether it is a string, a table or the like, whose insides only MATLAB can read.
[[nodiscard]] bool is_object(const matvar_t& variable);

}  // namespace hunch::matlab
