// Files that appear whole or not at all.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/platform/file.hpp"

namespace hunch {

/// Writes beside `path`, and takes its place at `commit`. Standard output (an empty path or "-"), devices and pipes
/// are written directly. Every failure is an Error that names its cause, but if the reader of standard output
/// closes it, the program ends quietly, by SIGPIPE.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  void open_draft();
  template <class Work>
  void attempt(Work work) const;

  std::string path_;
  bool is_standard_;
  std::string target_;  ///< The file to replace, past any links; empty if writing directly.
  std::string draft_;   ///< Empty while the draft has no name.
  std::optional<OpenFile> file_;
};

/// Says that a record will follow the file `path`. From when that file appears until `release_output`, other processes
/// wait to replace it, so that it never stands beside another job's record.
void claim_output(const std::string& path);
void release_output();

/// Whether `path` is, or would be, an ordinary file, and not standard output, a device or a pipe.
[[nodiscard]] bool is_ordinary_output(const std::string& path);
void write_file(const std::string& path, std::string_view bytes);

}  // namespace hunch
