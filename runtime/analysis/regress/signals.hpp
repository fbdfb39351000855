// Where `regress` takes each subject's signals from: a range of the data's columns, or a file for each subject.
#pragma once

#include <string>
#include <vector>

#include "runtime/data/dataset/dataset.hpp"
#include "runtime/data/formats/signals.hpp"
#include "runtime/data/output/record.hpp"

namespace hunch {

struct SignalLayout {
  std::vector<std::string> names;  ///< The headers or, from files, "1", "2" and so on.
  /// Both empty, unless the signals are each channel's times in turn: by the array's shape, or by headers like Cz_100.
  std::vector<std::string> channels, times;
  bool from_files = false;
};

class SignalSource {
 public:
  /// `range` is FIRST:LAST, or one header. The data must outlive the source. Both throw Error.
  [[nodiscard]] static SignalSource of_columns(const Dataset& data, const std::string& range);
  [[nodiscard]] static SignalSource of_files(const Dataset& data, const std::vector<std::string>& paths);

  /// Throws Error unless there is a row for each of the subject's, of the same shape as the last subject's.
  [[nodiscard]] Signals read(long subject, int threads);
  /// Known once a subject is read.
  [[nodiscard]] const SignalLayout& layout() const { return layout_; }
  /// Those that have been read.
  [[nodiscard]] const std::vector<Record::File>& files() const { return read_; }
  /// The files that name no subject.
  [[nodiscard]] const std::vector<std::string>& unused() const { return unused_; }

 private:
  explicit SignalSource(const Dataset& data) : data_(&data) {}
  [[nodiscard]] Signals read_file(long subject);

  const Dataset* data_;
  SignalLayout layout_;
  std::vector<int> columns_;
  std::vector<std::string> paths_, unused_;
  std::vector<long> shape_;
  std::vector<Record::File> read_;
};

}  // namespace hunch
