// Simulates subjects with known parameters, and fits every model to them.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/common/settings.hpp"
#include "runtime/analysis/fit/fit_table.hpp"
#include "runtime/analysis/fit/prior.hpp"
#include "runtime/analysis/recover/recovery.hpp"
#include "runtime/analysis/recover/simulated_series.hpp"

namespace hunch {

/// What one model generated, and how each model fitted it.
struct Generation {
  Model generator;
  std::vector<Member> cohort;
  std::vector<std::vector<double>> truths;  ///< By member: one for each of ModelInfo::params.
  long redrawn = 0;                         ///< How many draws of parameters could not be simulated.
  std::vector<ModelFits> fits;
};

/// Fits the model with that index to the subjects, as `fit_subjects` does.
using FitAll = std::function<ModelFits(std::size_t model, std::span<const FitSubject> subjects)>;

/// One of several models, as the source of the data that all are fitted to.
class Generator {
 public:
  /// `all` must outlive it. Throws Error, before any long work, if a parameter has no proper prior to be drawn from or
  /// a model cannot read what this one draws.
  Generator(std::span<const Simulator> all, std::size_t own, const ParamOptions& settings,
            const std::vector<std::string>& replay);

  [[nodiscard]] const SubjectParams& params() const { return params_; }
  /// For standard error: the free parameters that --params lacks, which are drawn.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// A member's parameters and rows depend on the seed, its name and its design alone.
  [[nodiscard]] Generation recover(std::vector<Member> cohort, int threads, const FitAll& fit) const;

 private:
  struct Drawn {
    std::vector<double> params;
    std::vector<double> lines;
    long redrawn = 0;
  };

  [[nodiscard]] Drawn draw(Evaluator& evaluator, const Member& member) const;

  const Simulator* simulator_;
  SubjectParams params_;
  FreeParams drawn_;
  std::vector<Prior> priors_;  ///< Of those that are drawn.
  std::vector<SimulatedSeries> handovers_;
};

/// Writes to a file, or to standard output if `path` is empty.
void write_generations(std::span<const Generation> generations, const Dataset& designs, const std::string& path);
[[nodiscard]] std::vector<Refit> refits_of(std::span<const Generation> generations);

}  // namespace hunch
