// Values of the reference evaluator, and the built-in functions that need nothing but their arguments.
#pragma once

#include <limits>
#include <numbers>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "compiler/model/model.hpp"

namespace hunch::reference {

using Real = long double;
using Vector = std::vector<Real>;

inline constexpr Real never = -std::numeric_limits<Real>::infinity();
inline constexpr Real pi = std::numbers::pi_v<Real>;

/// What the language calls an error at run time.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One term of a mixture of densities, or a runner. Whether it is valid matters only once it is used.
struct Density {
  std::string_view family;
  Vector arguments;
  Real weight = 1;  ///< NaN if the weights of a mixture that holds it are no distribution.
  Real shift = 0;   ///< Or the delay of a race.
  std::optional<std::pair<Real, Real>> ends;
  Vector choice;  ///< The p of (p, d).
  std::vector<Density> runners;
};

struct Value {
  /// A number, a level's index, a vector's entries with the last domain fastest, or each Gaussian's mean and variance.
  Vector cells;
  /// Logarithms that are known without rounding: of a distribution's entries, or of 1 - p and p for a sigmoid or Φ.
  Vector logs;
  std::vector<Density> densities;
  std::string fault;  ///< Of an argument that could not be computed. It counts only if the argument is used.

  [[nodiscard]] bool missing() const { return cells.empty() && densities.empty(); }
  [[nodiscard]] Real number() const { return cells.at(0); }
  [[nodiscard]] int level() const { return static_cast<int>(cells.at(0)); }
};

inline Value scalar(Real x) { return {{x}}; }

int cell_count(const typed::Model& model, const typed::Type& type);

Real times_log(Real x, Real y);
Real log_of_sigmoid(Real x);
Real sum_of(const Vector& v);
Vector normalised(Vector weights);
Real log_sum_exp(const Vector& logs);
int first_largest(const Vector& v);
bool is_distribution(const Vector& p);
void require_distribution(const Vector& p);

/// The log probability of a level, or the log density of a number.
Real log_probability(const Value& distribution, Real outcome);

/// Of two distributions over levels or, if `gaussian`, summed over two lists of Gaussians.
Real kl_between(const Vector& p, const Vector& q, bool gaussian);
Real entropy_of(const Vector& p, bool gaussian);

/// Cells where `from` is zero are left out.
Real dirichlet_kl(const Vector& from, const Vector& to);

/// Applies a built-in function or operator to arguments of which none is missing.
Value apply(const typed::Model& model, const typed::Expr& expr, const std::vector<Value>& args);

}  // namespace hunch::reference
