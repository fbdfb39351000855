// The fits that a job has finished, kept in a file as they come so that a kill loses none.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/analysis/fit/fit.hpp"
#include "runtime/data/output/record.hpp"
#include "runtime/platform/file.hpp"

namespace hunch {

/// The file is a line with its version and then entries, each with a length and a checksum: first the job, and then
/// the fits. An entry that a kill cut short is dropped. Every failure is an Error that names its cause.
class Journal {
 public:
  /// Opens or makes the file, and keeps other processes from it.
  explicit Journal(std::string path);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  /// Leaves the file only if it holds a fit.
  ~Journal();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] long size() const { return std::ssize(fits_); }
  [[nodiscard]] std::optional<Fit> find(const std::string& key) const;
  [[nodiscard]] std::optional<std::vector<double>> find_numbers(const std::string& key) const;

  /// Forgets every fit.
  void restart(const Job& job);
  void add(const std::string& key, const Fit& fit);
  /// For finished work that is not a fit.
  void add_numbers(const std::string& key, const std::vector<double>& numbers);

 private:
  void load();
  void add_bytes(const std::string& key, std::string bytes);
  void cut_to(std::size_t bytes);
  void append(const std::string& bytes);
  template <class Work>
  void attempt(const char* action, Work work) const;

  std::string path_;
  std::optional<OpenFile> file_;
  Job job_;
  std::map<std::string, std::string> fits_;  ///< Each as it is stored.
};

}  // namespace hunch
