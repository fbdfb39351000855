// Finds the best values of the free parameters for one subject.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/analysis/fit/posterior.hpp"

namespace hunch {

struct Estimate {
  optimise::Minimum best;               ///< Polished. Means nothing if no parameter is free.
  std::vector<optimise::Point> rivals;  ///< The other minima, best first.
  std::vector<double> params;           ///< One for each of ModelInfo::params, with the bounds that were reached.
  Likelihood::Account account;          ///< At `params`.
  std::vector<Bound> steep_bounds;      ///< Those on which there may be something better.
  std::vector<optimise::Point> optima;  ///< The other minima that a ridge parts from it, even at its cost, best first.
  optimise::Indices stepped;            ///< The axes along which the likelihood jumps, near its best values.
};

class Estimator;

/// A better estimate, with some parameters held exactly on their bounds.
struct Face {
  std::unique_ptr<Estimator> estimator;
  Estimate estimate;
};

/// For one thread, and one subject at a time.
class Estimator {
 public:
  Estimator(const Model& model, const FitOptions& options);
  Estimator(const Estimator&) = delete;
  Estimator& operator=(const Estimator&) = delete;

  /// As Likelihood::use.
  void use(const FitSubject& subject, const OwnedSeries& series);
  /// Nothing if no possible values were found. `hint` is a further start, or empty.
  [[nodiscard]] std::optional<Estimate> search(std::span<const double> hint, optimise::Draws& draws);
  /// A prior probability of exactly 0 never yields to evidence, and one of 1e-10 may, so a search that stops just short
  /// of a bound can know nothing of it. This searches the steep bounds themselves, and keeps the best while it gains.
  [[nodiscard]] std::optional<Face> search_faces(const Estimate& inside, optimise::Draws& draws) const;

  [[nodiscard]] const FreeParams& free() const { return likelihood_.free(); }
  [[nodiscard]] Likelihood& likelihood() { return likelihood_; }
  [[nodiscard]] const Posterior& posterior() const { return posterior_; }

 private:
  [[nodiscard]] optimise::Indices step_suspects() const;
  [[nodiscard]] optimise::Point wake_sticks(optimise::Point point);
  void take_bounds(Estimate& estimate);
  [[nodiscard]] double score(const Estimate& estimate) const;

  Model model_;
  FitOptions options_;
  Likelihood likelihood_;
  Posterior posterior_;
  const FitSubject* subject_ = nullptr;
};

}  // namespace hunch
