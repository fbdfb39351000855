// Estimates each subject's parameters. docs/fitting.md describes the method.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/dataset/series.hpp"
#include "runtime/model/model.hpp"

namespace hunch {

inline constexpr double not_available = std::numeric_limits<double>::quiet_NaN();

inline constexpr std::string_view warning_mark = "warning: ";
/// What is said of a run with kernel::Run::out_of_iterations.
inline constexpr std::string_view out_of_iterations_note =
    "'estimate' ran out of iterations before its tables converged; raise its 'iterations' or, if their number is "
    "meant, give it 'tolerance 0'";

/// From worst to best.
enum class FitStatus : std::uint8_t { failed, not_converged, flat, at_bound, ok };

[[nodiscard]] std::string_view status_name(FitStatus status);
[[nodiscard]] std::optional<FitStatus> parse_status(std::string_view name);

/// A Gaussian on each free parameter's log or logit scale.
struct GroupPrior {
  std::vector<double> mean, sd;
};

struct FitOptions {
  /// For each of ModelInfo::params, the value at which --set holds it. May be empty.
  std::vector<std::optional<double>> fixed;
  /// How many local searches; 0 for as many as the likelihood's shape calls for.
  long starts = 0;
  std::uint64_t seed = 1;
  /// Takes the place of the declared priors, and the estimates are then the mode on its scale.
  std::optional<GroupPrior> group;
  /// Whether the estimates are the mode on the log or logit scale under the declared priors.
  bool jacobian = false;
  /// Free parameters or sticks, by index, that the search of a face holds on a bound.
  std::map<int, double> on_bounds;

  [[nodiscard]] bool on_line() const { return group || jacobian; }
};

struct FitSubject {
  std::string name;  ///< With the seed, it chooses the starts.
  OwnedSeries series;
  /// Names a row, counted from 0, in messages. May be empty.
  std::function<std::string(long row)> where;
  /// To cross-validate: each row's fold, negative if it is never held out. May be empty.
  std::vector<int> folds;
  /// A further start, with a value for each of FreeParams. May be empty.
  std::vector<double> hint;
};

/// One model on one subject. What is not known is NaN.
struct Fit {
  FitStatus status = FitStatus::failed;
  long n_responses = 0;
  int n_params = 0;
  double loglik = not_available;
  double loglik_chance = not_available;
  double log_evidence = not_available;
  double loglik_heldout = not_available;
  std::vector<double> params;  ///< One for each of ModelInfo::params, the fixed ones too.
  std::vector<double> se;      ///< Likewise.
  std::vector<double> summaries;
  std::vector<kernel::Tally> tallies;  ///< One for each response; empty if no run got to the end.
  /// Whether the spread of a real response shrank as far as it could, which inflates `loglik`.
  bool collapsed = false;
  /// Why the status is what it is, or a number is missing. One that starts with `warning_mark` is shown as a warning.
  std::vector<std::string> notes;
  double n_optima = not_available;
  double runner_up = not_available;  ///< How far below the best the next optimum is.

  [[nodiscard]] double aic() const;
  [[nodiscard]] double bic() const;
};

/// Throws Error if the model has no response, or a prior has no mass within its bounds. Otherwise starts building the
/// entry points that fitting needs.
void prepare_to_fit(const Model& model, const FitOptions& options);

/// Fits one subject after another, on one thread. A result depends on the subject and the options alone.
class Fitter {
 public:
  Fitter(const Model& model, const FitOptions& options);
  Fitter(Fitter&&) noexcept;
  Fitter& operator=(Fitter&&) noexcept;
  ~Fitter();

  /// A subject that cannot be fitted gets the status `failed`, and a note that says why.
  [[nodiscard]] Fit fit(const FitSubject& subject);
  /// Fits with one fold unscored, and adds that fold's score to `fit.loglik_heldout`.
  void cross_validate(const FitSubject& subject, int fold, Fit& fit);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The subject's folds, after making the fit ready for `Fitter::cross_validate` on each.
[[nodiscard]] std::vector<int> begin_cross_validation(const FitSubject& subject, Fit& fit);

struct FitBatch {
  int threads = 1;
  /// By subject, the fits that are done already. May be empty.
  std::vector<std::optional<Fit>> finished;
  /// Told of each other subject as it finishes, in any order, by one thread at a time. May be empty.
  std::function<void(long subject, const Fit& fit)> report;
};

/// The fits, in the order of the subjects.
[[nodiscard]] std::vector<Fit> fit_subjects(const Model& model, std::span<const FitSubject> subjects,
                                            const FitOptions& options, const FitBatch& batch = {});

}  // namespace hunch
