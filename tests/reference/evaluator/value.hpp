// Values of the reference evaluator, and the built-in functions that need nothing but their arguments.
#pragma once

#include <stdexcept>
#include <vector>

#include "compiler/model/model.hpp"

namespace hunch::reference {

using Real = long double;
using Vector = std::vector<Real>;

/// What the language calls an error at run time.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One weighted part of a mixture of densities.
struct Density {
  std::string_view family;
  Real first, second;
  Real weight = 1;
};

struct Value {
  /// A number, a level's index, a vector's entries with the last domain fastest, or a Gaussian's mean and variance.
  Vector cells;
  /// Logarithms that are known without rounding: of a distribution's entries, or of 1 - p and p for a sigmoid p.
  Vector logs;
  std::vector<Density> densities;

  [[nodiscard]] bool missing() const { return cells.empty() && densities.empty(); }
  [[nodiscard]] Real number() const { return cells.at(0); }
  [[nodiscard]] int level() const { return static_cast<int>(cells.at(0)); }
};

inline Value scalar(Real x) { return {{x}}; }

int cell_count(const typed::Model& model, const typed::Type& type);

Real sum_of(const Vector& v);
Vector normalised(Vector weights);
Real log_sum_exp(const Vector& logs);
int first_largest(const Vector& v);
void require_distribution(const Vector& p);

/// The log probability of a level, or the log density of a number.
Real log_probability(const Value& distribution, Real outcome);

/// Of two distributions over levels or, if `gaussian`, of two Gaussians.
Real kl_between(const Vector& p, const Vector& q, bool gaussian);
Real entropy_of(const Vector& p, bool gaussian);

/// Cells where `from` is zero are left out.
Real dirichlet_kl(const Vector& from, const Vector& to);

/// Applies a built-in function or operator to arguments of which none is missing.
Value apply(const typed::Model& model, const typed::Expr& expr, const std::vector<Value>& args);

}  // namespace hunch::reference
