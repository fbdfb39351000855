// --report and --figures, which every analysis has.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "runtime/cli/command.hpp"
#include "runtime/data/dataset/dataset.hpp"
#include "runtime/report/draw/traces.hpp"

namespace hunch::cli {

/// As it would be typed, without the program's folder.
[[nodiscard]] std::string show_command(std::span<const std::string> words);

[[nodiscard]] Options report_options();
/// --show and --plot, for the reports that draw rows.
[[nodiscard]] Options trace_options();
/// Throws UsageError if they are given in vain, or if --plot names what none of the models has.
[[nodiscard]] report::TraceChoice read_trace_choice(const Call& call, std::span<const Model> models);

class Reporter {
 public:
  /// Make it before long work: it refuses a place that cannot be written.
  explicit Reporter(const Call& call);

  [[nodiscard]] bool wanted() const { return file_ || folder_; }
  /// A page that shows the command, the size of the data, which may be null, and the models' source.
  [[nodiscard]] report::Page page(std::span<const ModelInfo* const> models, const Dataset* data) const;
  [[nodiscard]] report::Page page(std::span<const Model> models, const Dataset* data) const;
  void write(const report::Page& page) const;

 private:
  std::vector<std::string> words_;
  std::optional<std::string> file_, folder_;
};

}  // namespace hunch::cli
