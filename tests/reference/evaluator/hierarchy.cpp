#include "tests/reference/evaluator/hierarchy.hpp"

#include <algorithm>
#include <cmath>

namespace hunch::reference {
namespace {

using Form = typed::Link::Form;
using Rule = typed::Update::Rule;

/// What an updated child tells its volatility parent, as functions of its log volatility.
struct Child {
  Real kappa, offset, v, previous_variance, squares;

  [[nodiscard]] Real at(Real mean) const { return offset + kappa * mean; }
  [[nodiscard]] Real total(Real x) const { return previous_variance + std::exp(x); }
  [[nodiscard]] Real w(Real x) const { return 1 / (1 + previous_variance * std::exp(-x)); }
  [[nodiscard]] Real delta(Real x) const { return squares / total(x) - 1; }
  [[nodiscard]] Real g(Real x) const { return kappa * kappa * w(x) * (w(x) + (2 * w(x) - 1) * delta(x)) / 2; }
  [[nodiscard]] Real e(Real x) const { return kappa * w(x) * delta(x) / 2; }
};

/// Newton's method on the logarithm of W.
Real lambert_w_of_exp(Real log) {
  Real u = log < 1 ? log : std::log(log);
  for (int i = 0; i < 30; ++i) u -= (std::exp(u) + u - log) / (std::exp(u) + 1);
  return std::exp(u);
}

/// A mean and a variance.
std::pair<Real, Real> unbounded(const Child& child, Real mean, Real s) {
  const Real kappa = child.kappa, here = child.at(mean);
  if (kappa == 0) return {mean, s};
  const auto c = [&](Real v) { return 1 / s + kappa * kappa * child.w(v) * (1 - child.w(v)) / 2; };
  const Real pi1 = c(here), m1 = mean + kappa * child.w(here) * child.delta(child.v) / (2 * pi1);
  const Real h = kappa * kappa * s / 2;
  const Real x = mean + (lambert_w_of_exp(std::log(child.squares * h) + h - here) - h) / kappa, there = child.at(x);
  const Real pi2 = 1 / s + child.g(there) > 0 ? 1 / s + child.g(there) : c(there);
  const Real m2 = x + (child.e(there) - (x - mean) / s) / pi2;
  if (!std::isfinite(m2) || !std::isfinite(pi2)) return {m1, 1 / pi1};
  const auto energy = [&](Real m) {
    const Real total = child.total(child.at(m));
    return -(std::log(total) + child.squares / total + (m - mean) * (m - mean) / s) / 2;
  };
  const Real r = 1 / (1 + std::exp(energy(m1) - energy(m2)));
  return {(1 - r) * m1 + r * m2, (1 - r) / pi1 + r / pi2 + r * (1 - r) * (m1 - m2) * (m1 - m2)};
}

class Update {
 public:
  explicit Update(const Hierarchy& row) : row_(row), belief_(row.forecast) {}

  Gaussians beliefs() {
    for (int cell = 0; cell < std::ssize(belief_.means); ++cell) is_updated(cell);
    belief_.require_finite();
    return belief_;
  }

 private:
  struct Messages {
    Vector gains, errors;

    void add(Real g, Real e) {
      gains.push_back(g);
      errors.push_back(e);
    }
  };

  bool is_updated(int cell) {
    if (!done_.contains(cell)) done_[cell] = update(cell);
    return done_[cell];
  }

  [[nodiscard]] Real move_of(int cell) const { return belief_.means[cell] - row_.forecast.means[cell]; }

  void hear(const Hierarchy::Outcome& outcome, int cell, Messages& messages) {
    Vector a;
    for (const Affine& entry : outcome.a) a.push_back(entry.value);
    const Real w = outcome.weight, noise = outcome.sd * outcome.sd;
    for (std::size_t k = 0, reached = 0; k < a.size(); ++k) {
      if (!outcome.a[k].slopes.contains(cell)) continue;
      if (++reached > 1 && outcome.form == Form::softmax) throw Failure("a state in two levels of a softmax");
      const Real kappa = outcome.a[k].slopes.at(cell);
      if (outcome.form == Form::normal) {
        messages.add(w * kappa * kappa / noise, w * kappa * (outcome.y[k] - a[k]) / noise);
        continue;
      }
      const Real p = std::exp(outcome.form == Form::softmax ? a[k] - log_sum_exp(a) : log_of_sigmoid(a[k]));
      messages.add(w * kappa * kappa * p * (1 - p), w * kappa * (outcome.y[k] - p));
    }
    if (!outcome.h.slopes.contains(cell)) return;
    Real spread = 0, error = outcome.y[0] - a[0];
    for (const auto& [below, slope] : outcome.a[0].slopes) {
      is_updated(below);
      spread += slope * slope * belief_.variances[below];
      error -= slope * move_of(below);
    }
    const Real kappa = 2 * outcome.h.slopes.at(cell), delta = (spread + error * error) / noise - 1;
    messages.add(w * kappa * kappa * (1 + delta) / 2, w * kappa * delta / 2);
  }

  bool update(int cell) {
    Messages messages;
    std::vector<Child> children;
    for (const Hierarchy::Outcome& outcome : row_.outcomes) hear(outcome, cell, messages);
    for (const auto& [child, v, drift] : row_.steps) {
      if (child != cell && drift.slopes.contains(cell) && is_updated(child)) {
        const Real kappa = drift.slopes.at(cell), s = row_.forecast.variances[child];
        messages.add(kappa * kappa / s, kappa * move_of(child) / s);
      }
      if (v.slopes.contains(cell) && is_updated(child)) {
        children.push_back({v.slopes.at(cell), v.offset, v.value, row_.before.variances[child],
                            belief_.variances[child] + move_of(child) * move_of(child)});
      }
    }
    for (const Child& child : children) messages.add(child.g(child.v), child.e(child.v));
    if (messages.gains.empty()) return false;

    const Real forecast = row_.forecast.means[cell], s = row_.forecast.variances[cell];
    Real &mean = belief_.means[cell], &variance = belief_.variances[cell];
    if (children.empty() || row_.rule == Rule::classic) {
      const Real precision = 1 / s + sum_of(messages.gains);
      if (!(precision > 0)) throw Failure("a precision that is not positive");
      variance = 1 / precision;
      mean = forecast + variance * sum_of(messages.errors);
    } else if (row_.rule == Rule::enhanced) {
      mean = forecast + s * sum_of(messages.errors);
      Real precision = 1 / s;
      for (const Child& child : children) precision += std::max(0.0L, child.g(child.at(mean)));
      variance = 1 / precision;
    } else {
      if (children.size() > 1) throw Failure("two updated children");
      std::tie(mean, variance) = unbounded(children[0], forecast, s);
    }
    return true;
  }

  const Hierarchy& row_;
  Gaussians belief_;
  std::map<int, bool> done_;
};

}  // namespace

void Gaussians::require_finite() const {
  const auto is_finite = [](Real x) { return std::isfinite(static_cast<double>(x)); };
  if (!std::ranges::all_of(means, is_finite) || !std::ranges::all_of(variances, is_finite))
    throw Failure("a mean or a variance that is not finite");
}

Gaussians updated(const Hierarchy& hierarchy) { return Update(hierarchy).beliefs(); }

}  // namespace hunch::reference
