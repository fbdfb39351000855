// Simulates whole studies from a known group, and analyses each as `hunch sample` would.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/analysis/recover/power.hpp"
#include "runtime/analysis/recover/simulated_series.hpp"
#include "runtime/analysis/sample/sampling.hpp"

namespace hunch {

/// Two halves of the subjects, which differ on the scale of z.
struct PlannedEffect {
  std::string name;
  std::vector<std::string> params;  ///< If there are none, all that vary.
  std::optional<double> size;       ///< Without one, each study draws it from its prior.
};

struct StudyPlan {
  std::vector<PlannedEffect> effects;
  GroupOptions group;
  ChainOptions chains;
  /// Draws, or a table with `parameter` and `mean`, which give the means and sds. If null, each study draws them.
  const TextTable* posterior = nullptr;
};

/// Every combination of the effects' halves has two subjects.
[[nodiscard]] double fewest_subjects(const std::vector<PlannedEffect>& effects);

/// One model's studies of one size. Safe to use from several threads.
class StudySimulator {
 public:
  /// The simulator must outlive it. Throws, before any long work, what GroupModel throws, and Error if the posterior
  /// lacks a mean or an sd.
  StudySimulator(const Simulator& simulator, const std::vector<std::string>& replay, const StudyPlan& plan,
                 long subjects);

  /// With the designs in place of data.
  [[nodiscard]] const GroupModel& planned() const { return planned_; }
  /// Depends on the seed and the study's number alone. A smaller study's subjects are the first of a larger one's.
  [[nodiscard]] std::vector<double> run(long study) const;
  /// The rows that the numbers of `run` stand for.
  void append_findings(long study, const std::vector<double>& numbers, std::vector<Finding>& findings) const;

 private:
  struct Drawn {
    Study study;
    std::vector<double> truths;  ///< For each row of the table.
    long redrawn = 0;
  };

  void take_posterior(const TextTable& table);
  [[nodiscard]] Drawn draw(long study) const;
  /// Gives the message if no values that were tried could be simulated.
  [[nodiscard]] std::optional<std::string> draw_subjects(long study, std::uint64_t key, const sample::Vector& group,
                                                         Drawn& drawn) const;

  const Simulator* simulator_;
  SimulatedSeries handover_;
  ChainOptions chains_;
  std::vector<long> designs_;  ///< Of each subject.
  GroupModel planned_;
  std::vector<std::optional<double>> given_;  ///< For each row of the table: its true value, unless that is drawn.
};

}  // namespace hunch
