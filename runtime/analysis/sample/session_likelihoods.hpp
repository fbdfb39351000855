// A compiled model on all of a study's sessions at once, as the sampler sees it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/analysis/sample/group_model.hpp"

namespace hunch {

/// Each counts the evaluations of one session.
struct Evaluations {
  double all = 0;
  double impossible = 0;
  double differenced = 0;  ///< Where the gradient was not finite, and finite differences took its place.
};

/// For one thread.
class SessionLikelihoods final : public sample::Likelihoods {
 public:
  /// The model must outlive it.
  explicit SessionLikelihoods(const GroupModel& model);

  void evaluate(const sample::Columns& values, std::span<const char> wanted, sample::Scores& scores) override;

  Evaluations counts;

 private:
  void choose_runs(std::span<const char> wanted);
  [[nodiscard]] double difference(const kernel::Run& run, const SampledParam& param, double z);

  const GroupModel* model_;
  std::optional<Evaluator> evaluator_;
  std::vector<kernel::Run> runs_;
  std::vector<std::size_t> sessions_;       ///< Of each run.
  std::vector<double> params_, gradients_;  ///< A row for each session.
  std::vector<double> placed_;              ///< With a simplex: `params_` before its sticks are broken.
  sample::Columns stretches_;               ///< The derivative of each parameter by its z.
};

/// Starts building the entry point that sampling needs.
void prepare_to_sample(const GroupModel& model);
/// The first row that makes the declared values impossible, and why.
[[nodiscard]] std::string why_impossible(const GroupModel& model, std::size_t session);

}  // namespace hunch
