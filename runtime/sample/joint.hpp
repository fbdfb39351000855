// The density of the group and all the units together, in standardised coordinates.
#pragma once

#include "runtime/sample/dense.hpp"
#include "runtime/sample/frame.hpp"
#include "runtime/sample/nuts.hpp"

namespace hunch::sample {

/// The group's moving numbers are `centre` + `root` y.
struct GroupScale {
  Indices moving;
  Vector centre;
  Matrix root;  ///< Lower triangular.
};

struct Scales {
  GroupScale group;
  std::vector<StandIns> tiers;
};

/// A position has the group's y, and then each tier's u.
class Joint final : public Density {
 public:
  /// All three must outlive it.
  Joint(const Hierarchy& hierarchy, Likelihoods& likelihoods, const Scales& scales);

  /// The position of a state, at no cost in likelihoods. `choose` then writes to that state.
  void begin(State& state, Position& position);
  void evaluate(Position& position) override;
  void shortlist() override { shortlisted_ = trial_; }
  void choose() override { std::swap(*state_, shortlisted_); }

  /// By the group's own numbers, at the last position.
  [[nodiscard]] const Vector& group_slopes() const { return group_slopes_; }
  [[nodiscard]] Frame& last_frame() { return frames_.back(); }

 private:
  /// Starts `group_slopes_` afresh.
  [[nodiscard]] double log_prior(const Vector& group);
  void finish(const State& state, Position& position);

  const Hierarchy* hierarchy_;
  Likelihoods* likelihoods_;
  const Scales* scales_;
  std::vector<Frame> frames_;
  State* state_ = nullptr;
  State trial_, shortlisted_;
  Vector group_slopes_, densities_;
  Columns upper_slopes_;
};

}  // namespace hunch::sample
