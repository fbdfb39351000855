// The No-U-Turn sampler (Hoffman and Gelman 2014), with multinomial sampling (Betancourt 2017).
#pragma once

#include <span>
#include <vector>

#include "runtime/sample/columns.hpp"
#include "runtime/sample/random.hpp"

namespace hunch::sample {

struct Position {
  Vector at, slope;
  double log_density = 0;
};

class Density {
 public:
  virtual ~Density() = default;

  /// Sets the log density, which is -inf at an impossible point, and the slope.
  virtual void evaluate(Position& position) = 0;
  /// For a density that computes more than it returns: the last point evaluated may become the next draw.
  virtual void shortlist() {}
  /// The last point shortlisted is the next draw, unless this is called again.
  virtual void choose() {}
};

struct Transition {
  double acceptance = 0;  ///< The mean over the possible points.
  int steps = 0;
  bool divergent = false;
  bool blocked = false;  ///< Whether it ended at an impossible point.
};

/// Right for any density, and fastest for one that is close to a standard normal: that part of the motion is a
/// rotation, which is made exactly (Shahbaba, Lan, Johnson and Neal 2014).
class Nuts {
 public:
  static constexpr int deepest = 9;

  /// Moves `position`, which has been evaluated. `steps` has a step size for each coordinate. The path doubles at most
  /// `depth` times.
  Transition move(Density& density, Position& position, std::span<const double> steps, Random& random,
                  int depth = deepest);

 private:
  struct End {
    Position position;
    Vector momentum;
  };
  /// The momenta of a stretch of the path, in the order in which it was built.
  struct Stretch {
    Vector sum, first, last;
  };

  [[nodiscard]] double leap(End& end, double direction);
  [[nodiscard]] bool build(End& end, double direction, int depth, Stretch& stretch);

  Vector kick_, cosine_, sine_;
  End back_, front_;
  Stretch whole_, added_;
  std::vector<Stretch> halves_{deepest};
  Position candidate_;

  // Of the transition under way.
  Density* density_ = nullptr;
  Random* random_ = nullptr;
  Transition result_;
  double first_energy_ = 0, added_weight_ = 0;
};

/// Finds the step size that gives a mean acceptance, by dual averaging.
class StepSize {
 public:
  StepSize(double first, double target);

  void learn(double acceptance);
  /// The one to try next.
  [[nodiscard]] double next() const;
  /// The one to keep.
  [[nodiscard]] double settled() const;

 private:
  double anchor_, target_, log_step_, log_average_;
  double shortfall_ = 0, count_ = 0;
};

}  // namespace hunch::sample
