// Keeps a command's finished fits beside its -o FILE, for --resume.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/cli/command.hpp"
#include "runtime/jobs/journal.hpp"

namespace hunch::cli {

[[nodiscard]] Options resume_option();

class Resumable {
 public:
  /// With --resume, throws Error if what is kept there is another job's.
  Resumable(const Call& call, Job job);

  /// With --resume, if the output is already that of this very job and nothing else is asked for: its exit status.
  [[nodiscard]] std::optional<int> finished_before() const { return finished_before_; }

  /// As `fit_subjects`, with a progress bar. No two calls have the same `label`.
  [[nodiscard]] std::vector<Fit> fit(const std::string& label, const Model& model, std::span<const FitSubject> subjects,
                                     const FitOptions& options, int threads);
  /// What `work` gives, or gave before the job was interrupted.
  [[nodiscard]] std::vector<double> compute(const std::string& label, const std::function<std::vector<double>()>& work);
  /// Once the output is written: lets go of the kept fits.
  void finish();

 private:
  std::optional<Journal> journal_;
  bool resuming_;
  std::optional<int> finished_before_;
};

}  // namespace hunch::cli
