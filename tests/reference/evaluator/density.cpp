#include "tests/reference/evaluator/density.hpp"

#include <algorithm>
#include <boost/math/special_functions/bessel.hpp>
#include <cmath>

namespace hunch::reference {
namespace {

using typed::Op;

Real bell(Real z) { return std::exp(-z * z / 2) / std::sqrt(2 * pi); }
Real log_normal(Real x, Real mean, Real sd) {
  return -std::pow((x - mean) / sd, 2) / 2 - std::log(sd * std::sqrt(2 * pi));
}

bool is_valid(std::string_view family, const Vector& a) {
  if (family == "normal" || family == "lognormal" || family == "wald") return a[1] > 0;
  if (family == "beta" || family == "gamma") return a[0] > 0 && a[1] > 0 && (a.size() == 2 || a[2] < a[3]);
  if (family == "uniform") return a[0] < a[1];
  if (family == "student") return a[0] > 0 && a[2] > 0;
  if (family == "exgaussian") return a[1] > 0 && a[2] > 0;
  if (family == "von_mises") return a[1] >= 0;
  if (family == "wiener") return a[1] > 0 && 0 < a[2] && a[2] < 1 && a.back() >= (a.size() == 5 ? 0 : never);
  if (family == "ballistic") return a[1] > 0 && 0 < a[2] && a[2] <= a[3];
  if (family == "race") return true;
  throw std::logic_error("the reference evaluator lacks the density " + std::string(family));
}

void require_valid(const Density& d) {
  const auto is_finite = [](Real x) { return std::isfinite(static_cast<double>(x)); };
  if (!std::ranges::all_of(d.arguments, is_finite) || !is_finite(d.shift) || !is_valid(d.family, d.arguments))
    throw Failure("invalid density");
  if (d.ends && !(d.ends->first < d.ends->second)) throw Failure("invalid ends");
  if (std::isnan(d.weight)) throw Failure("invalid weights");
  if (!d.choice.empty()) require_distribution(d.choice);
  for (const Density& runner : d.runners) require_valid(runner);
}

Real log_of_real(std::string_view family, const Vector& args, Real x) {
  const Real a = args[0], b = args[1], c = args.back();
  if (family == "normal") return log_normal(x, a, b);
  if (family == "lognormal") return x > 0 ? log_normal(std::log(x), a, b) - std::log(x) : never;
  if (family == "beta" && args.size() == 4)
    return log_of_real(family, {a, b}, (x - args[2]) / (c - args[2])) - std::log(c - args[2]);
  if (family == "beta") {
    if (x < 0 || x > 1) return never;
    return times_log(a - 1, x) + times_log(b - 1, 1 - x) + std::lgamma(a + b) - std::lgamma(a) - std::lgamma(b);
  }
  if (family == "gamma") return x < 0 ? never : a * std::log(b) + times_log(a - 1, x) - b * x - std::lgamma(a);
  if (family == "uniform") return x < a || x > b ? never : -std::log(b - a);
  if (family == "student") {
    return std::lgamma((a + 1) / 2) - std::lgamma(a / 2) - std::log(c * std::sqrt(a * pi)) -
           (a + 1) / 2 * std::log1p(std::pow((x - b) / c, 2) / a);
  }
  if (family == "exgaussian") return b * b / (2 * c * c) - (x - a) / c + std::log(normal_cdf((x - a) / b - b / c) / c);
  return b * std::cos(x - a) - std::log(2 * pi * boost::math::cyl_bessel_i(0, b));
}

/// The drift and the start, as the first level sees them.
std::pair<Real, Real> facing(const Vector& args, int level) {
  return level == 0 ? std::pair{args[0], args[2]} : std::pair{-args[0], 1 - args[2]};
}

Real log_of_wiener(const Vector& args, Real time, int level) {
  const auto [v, w] = facing(args, level);
  const Real a = args[1], t = time - args[3], eta = args.size() == 5 ? args[4] : 0, u = t / (a * a);
  if (t <= 0) return never;
  // Each series has its first exponential taken out.
  Real series = 0;
  for (int k = -12; k <= 12; ++k) {
    if (u < 0.5) series += (w + 2 * k) * std::exp((w * w - (w + 2 * k) * (w + 2 * k)) / (2 * u));
    if (u >= 0.5 && k > 0) series += k * std::exp((1 - k * k) * pi * pi * u / 2) * std::sin(k * pi * w);
  }
  const Real log_f = u < 0.5 ? std::log(series / std::sqrt(2 * pi * u * u * u)) - w * w / (2 * u)
                             : std::log(pi * series) - pi * pi * u / 2;
  const Real spread = 1 + eta * eta * t;
  return log_f + (std::pow(eta * a * w, 2) - 2 * v * a * w - v * v * t) / (2 * spread) -
         std::log(a * a * std::sqrt(spread));
}

struct Runner {
  Real density, survival, finishes;
};

Runner runner_at(const Density& runner, Real t) {
  const Real v = runner.arguments[0], b = runner.arguments.back();
  if (runner.family == "lognormal")
    return {std::exp(log_of_real("lognormal", {v, b}, t)), normal_cdf((v - std::log(t)) / b), 1};
  if (runner.family == "wald") {
    const Real root = std::sqrt(t);
    return {b / (t * root) * bell((b - v * t) / root),
            normal_cdf((b - v * t) / root) - std::exp(2 * v * b) * normal_cdf(-(b + v * t) / root),
            v < 0 ? std::exp(2 * v * b) : 1};
  }
  const Real sd = runner.arguments[1], range = runner.arguments[2];
  const Real z1 = (b - range - t * v) / (t * sd), z2 = (b - t * v) / (t * sd);
  const Real between = z1 > 0 ? normal_cdf(-z1) - normal_cdf(-z2) : normal_cdf(z2) - normal_cdf(z1);
  const auto psi = [](Real z) { return z * normal_cdf(z) + bell(z); };
  return {(v * between + sd * (bell(z1) - bell(z2))) / range, t * sd * (psi(z2) - psi(z1)) / range, normal_cdf(v / sd)};
}

Real log_of_race(const std::vector<Density>& runners, Real t, int level) {
  if (t <= 0) return never;
  Real total = 0, somebody = 0;
  for (int k = 0; k < std::ssize(runners); ++k) {
    const Runner runner = runner_at(runners[k], t);
    total += std::log(k == level ? runner.density : runner.survival);
    somebody += (1 - somebody) * runner.finishes;
  }
  return total - std::log(somebody);
}

bool is_near(Real x, Real end) { return std::abs(x - end) <= 1e-9; }

Real log_mass(const Density& d, Real x) {
  if (!d.ends || !(is_near(x, d.ends->first) || is_near(x, d.ends->second))) return never;
  const bool is_low = is_near(x, d.ends->first);
  Real end = (is_low ? d.ends->first : d.ends->second) - d.shift;
  if (d.family == "lognormal") end = end > 0 ? std::log(end) : never;
  return std::log(normal_cdf((is_low ? 1 : -1) * (end - d.arguments[0]) / d.arguments[1]));
}

Real log_of_term(const Density& d, Real x, int level, bool at_end) {
  const Real chosen = d.choice.empty() ? 0 : std::log(d.choice[level]);
  if (at_end) return chosen + log_mass(d, x);
  if (d.family == "wiener") return log_of_wiener(d.arguments, x, level);
  if (d.family == "race") return log_of_race(d.runners, x - d.shift, level);
  return chosen + log_of_real(d.family, d.arguments, x - d.shift);
}

Value mixed(const std::vector<Value>& args) {
  Vector weights;
  for (std::size_t i = 0; i < args.size(); i += 2) weights.push_back(args[i].number());
  Value mixture;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    for (const Density& term : args[2 * i + 1].densities)
      mixture.densities.emplace_back(term).weight *= is_distribution(weights) ? weights[i] : std::nanl("");
  }
  return mixture;
}

}  // namespace

Real normal_cdf(Real z) { return std::erfc(-z / std::sqrt(2.0L)) / 2; }

Real log_density(const Value& right, Real x, int level, bool at_end) {
  Vector terms;
  for (const Density& term : right.densities) {
    require_valid(term);
    terms.push_back(term.weight == 0 ? never : std::log(term.weight) + log_of_term(term, x, level, at_end));
  }
  return log_sum_exp(terms);
}

bool is_at_end(const Value& right, Real x) {
  bool found = false;
  for (const Density& term : right.densities) {
    if (!term.ends) continue;
    const auto [lo, hi] = *term.ends;
    if (is_near(x, lo) || is_near(x, hi)) {
      found = true;
    } else if (x < lo || x > hi) {
      throw Failure("a cell beyond an end");
    }
  }
  return found;
}

std::optional<Real> log_chance(const Value& right, int level) {
  const auto gives_it = [](const Density& d) {
    return !d.choice.empty() || (d.family == "wiener" && d.arguments.size() == 4);
  };
  if (!std::ranges::all_of(right.densities, gives_it)) return std::nullopt;
  Real chance = 0;
  for (const Density& term : right.densities) {
    require_valid(term);
    if (!term.choice.empty()) {
      chance += term.weight * term.choice[level];
      continue;
    }
    const auto [v, w] = facing(term.arguments, 1 - level);
    const Real rate = -2 * v * term.arguments[1];
    chance += term.weight * (v == 0 ? w : std::expm1(rate * w) / std::expm1(rate));
  }
  return std::log(chance);
}

Value density_of(const typed::Expr& expr, const std::vector<Value>& args) {
  if (expr.op == Op::mixture || expr.op == Op::mixture_for) return mixed(args);
  if (expr.op == Op::race)
    return {.densities = {{.family = "race", .shift = args[1].number(), .runners = args[0].densities}}};
  if (expr.op == Op::density) {
    Density member{expr.family()->name};
    for (const Value& arg : args) member.arguments.push_back(arg.number());
    return {.densities = {member}};
  }
  Value result = args[expr.op == Op::independent ? 1 : 0];
  for (Density& term : result.densities) {
    if (expr.op == Op::shifted) term.shift += args[1].number();
    if (expr.op == Op::clamped) term.ends = {args[1].number(), args[2].number()};
    if (expr.op == Op::independent) term.choice = args[0].cells;
  }
  return result;
}

}  // namespace hunch::reference
