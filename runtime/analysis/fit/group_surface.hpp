// The marginal likelihood of a group near its present prior, with each subject's likelihood taken as Gaussian.
#pragma once

#include <span>
#include <vector>

#include "runtime/analysis/fit/quadrature.hpp"

namespace hunch {

/// Each stand-in has the posterior mean and variance that the subject has under the present prior, so the slope there
/// is the true marginal likelihood's, and only the length of a step is approximate.
///
/// A point has each mean's shift, in present sds, and then the log of each sd's ratio to the present one. The cost is
/// minus the log marginal likelihood, up to a constant. The box is as far as the stand-ins are trusted.
class GroupSurface final : public optimise::Objective {
 public:
  /// `members` were integrated under `prior`.
  GroupSurface(GroupPrior prior, std::span<const Moments> members);

  [[nodiscard]] const optimise::Box& box() const override { return box_; }
  void evaluate(std::span<optimise::Point* const> points) override;
  [[nodiscard]] optimise::Vector reach(const optimise::Vector& at) const override;

  struct Step {
    optimise::Vector from, by;
    double gain = 0;
    bool cut_short = false;  ///< By the box.
  };
  /// From an estimate of the group, whose sds may be below the present ones, to the lowest cost.
  [[nodiscard]] Step best_step(const GroupPrior& estimate);
  /// The nearest point under whose prior the members can be integrated. Under a much smaller sd their data would move
  /// their moments by less than the integrals' error, so such an sd is only ever reached through the stand-ins.
  [[nodiscard]] optimise::Vector measurable(optimise::Vector at) const;
  [[nodiscard]] GroupPrior prior_at(const optimise::Vector& at) const;
  /// What a member's moments would be under that prior.
  [[nodiscard]] Moments moments_at(std::size_t member, const optimise::Vector& at) const;

  /// For each parameter, whether an sd of 0 is as likely as the present one.
  [[nodiscard]] std::vector<bool> vanished_spreads();

  /// Variances that come of not knowing the group's means and sds (Kass and Steffey 1989).
  struct Doubt {
    Eigen::VectorXd of_means;
    std::vector<Eigen::VectorXd> of_members;
  };
  [[nodiscard]] Doubt doubt() const;

 private:
  /// In units in which the present prior is N(0, I). The likelihood is exp(mᵀd − dᵀ L d / 2), where d = z − m.
  struct StandIn {
    Eigen::VectorXd mean;        ///< m
    Eigen::MatrixXd precision;   ///< L, with no negative curvature.
    Eigen::MatrixXd covariance;  ///< (L + I)⁻¹
    Eigen::MatrixXd excess;      ///< What that lacks, where the posterior is wider than the prior.
    double log_integral = 0;     ///< Under the present prior.
  };

  /// In those units.
  [[nodiscard]] static Moments posterior_at(const StandIn& member, const optimise::Vector& at);

  GroupPrior prior_;
  std::vector<StandIn> members_;
  optimise::Vector least_measurable_;  ///< For each sd, as the log of a ratio.
  optimise::Box box_;
};

}  // namespace hunch
