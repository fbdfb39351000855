#include "tests/reference/evaluator/value.hpp"

#include <algorithm>
#include <boost/math/special_functions/digamma.hpp>
#include <cmath>
#include <numeric>

#include "tests/reference/evaluator/density.hpp"

namespace hunch::reference {
namespace {

using typed::Op;

Real entry_of(Op op, Real a, Real b, Real c) {
  switch (op) {
    case Op::fill: return a;
    case Op::negate: return -a;
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::power: return std::pow(a, b);
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::sqrt: return std::sqrt(a);
    case Op::abs: return std::abs(a);
    case Op::floor: return std::floor(a);
    case Op::round: return std::round(a);
    case Op::sigmoid: return 1 / (1 + std::exp(-a));
    case Op::logit: return std::log(a / (1 - a));
    case Op::lgamma: return std::lgamma(a);
    case Op::digamma: return boost::math::digamma(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::normal_cdf: return normal_cdf(a);
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::clamp: return std::min(std::max(a, b), c);
    case Op::equal: return a == b;
    case Op::not_equal: return a != b;
    case Op::less: return a < b;
    case Op::less_equal: return a <= b;
    case Op::greater: return a > b;
    case Op::greater_equal: return a >= b;
    case Op::logical_not: return a == 0;
    default: throw std::logic_error("not a function of entries");
  }
}

Value entry_by_entry(Op op, int size, const std::vector<Value>& args) {
  Value result;
  for (int i = 0; i < size; ++i) {
    const auto at = [&](std::size_t k) { return k < args.size() ? args[k].cells[i % args[k].cells.size()] : 0; };
    result.cells.push_back(entry_of(op, at(0), at(1), at(2)));
  }
  if (op == Op::sigmoid && size == 1)
    result.logs = {log_of_sigmoid(-args[0].number()), log_of_sigmoid(args[0].number())};
  if (op == Op::normal_cdf && size == 1)
    result.logs = {std::log(normal_cdf(-args[0].number())), std::log(result.number())};
  return result;
}

Value from_log_weights(Vector logs) {
  Value result;
  const Real total = log_sum_exp(logs);
  for (Real& x : logs) result.cells.push_back(std::exp(x -= total));
  result.logs = logs;
  return result;
}

Value distribution_over(const typed::Domain& domain, Op op, const std::vector<Value>& args) {
  const int size = domain.size();
  const Real second = args.size() > 1 ? args[1].number() : 0;
  Vector cells(size);
  switch (op) {
    case Op::uniform: return {Vector(size, 1.0L / size)};
    case Op::point: cells[args[0].level()] = 1; break;
    case Op::bernoulli:
      if (args[0].logs.size() == 2) return from_log_weights(args[0].logs);
      return {{1 - args[0].number(), args[0].number()}};
    case Op::gaussian:
      for (int i = 0; i < size; ++i) cells[i] = -std::pow((domain.numbers[i] - args[0].number()) / second, 2) / 2;
      return from_log_weights(cells);
    case Op::stay:
      cells.assign(size, (1 - second) / (size - 1));
      cells[args[0].level()] = second;
      break;
    default:
      cells[args[0].level()] = 1 - second;
      for (const int move : {-1, 1}) cells[std::clamp(args[0].level() + move, 0, size - 1)] += second / 2;
  }
  return {cells};
}

Real moment(const typed::Model& model, const typed::Expr& expr, const Vector& p) {
  const typed::Type& type = expr.args[0]->type;
  const std::vector<double>& numbers = model.domains[type.domains[0]].numbers;
  const Real mean = std::inner_product(p.begin(), p.end(), numbers.begin(), 0.0L);
  Real variance = 0;
  for (std::size_t i = 0; i < p.size(); ++i) variance += p[i] * (numbers[i] - mean) * (numbers[i] - mean);
  return expr.op == Op::mean ? mean : variance;
}

Value of_gaussians(Op op, const std::vector<Value>& args) {
  Value result;
  for (std::size_t i = 0; i < args[0].cells.size(); i += 2) {
    const Vector p{args[0].cells[i], args[0].cells[i + 1]}, q{args.back().cells[i], args.back().cells[i + 1]};
    result.cells.push_back(op == Op::kl        ? kl_between(p, q, true)
                           : op == Op::entropy ? entropy_of(p, true)
                                               : p[op == Op::mean ? 0 : 1]);
  }
  return result;
}

int level_numbered(const typed::Domain& domain, Real number) {
  const auto found = std::ranges::find_if(domain.numbers, [&](Real x) { return std::abs(x - number) <= 1e-9; });
  if (found == domain.numbers.end()) throw Failure("a number that is no level's");
  return static_cast<int>(found - domain.numbers.begin());
}

}  // namespace

int cell_count(const typed::Model& model, const typed::Type& type) {
  int count = 1;
  if (type.kind != typed::Type::Kind::real) return count;
  for (const typed::DomainId domain : type.domains) count *= model.domains[domain].size();
  return count;
}

Real times_log(Real x, Real y) { return x == 0 ? 0 : x * std::log(y); }

Real log_of_sigmoid(Real x) { return std::min(x, 0.0L) - std::log1p(std::exp(-std::abs(x))); }

Real sum_of(const Vector& v) { return std::accumulate(v.begin(), v.end(), 0.0L); }

Vector normalised(Vector weights) {
  const Real total = sum_of(weights);
  if (!(total > 0)) throw Failure("weights that sum to zero");
  for (Real& weight : weights) weight /= total;
  return weights;
}

Real log_sum_exp(const Vector& logs) {
  const Real top = *std::max_element(logs.begin(), logs.end());
  if (std::isinf(top)) return top;
  Real total = 0;
  for (const Real x : logs) total += std::exp(x - top);
  return top + std::log(total);
}

int first_largest(const Vector& v) {
  const Real top = *std::max_element(v.begin(), v.end());
  const auto tied = [&](Real x) { return x == top || x >= top - 1e-12L * std::abs(top); };
  return static_cast<int>(std::find_if(v.begin(), v.end(), tied) - v.begin());
}

bool is_distribution(const Vector& p) { return std::ranges::min(p) >= 0 && std::abs(sum_of(p) - 1) <= 1e-6; }

void require_distribution(const Vector& p) {
  if (!is_distribution(p)) throw Failure("invalid distribution");
}

Real log_probability(const Value& distribution, Real outcome) {
  if (distribution.densities.empty()) {
    require_distribution(distribution.cells);
    const auto level = static_cast<std::size_t>(outcome);
    return distribution.logs.empty() ? std::log(distribution.cells[level]) : distribution.logs[level];
  }
  return log_density(distribution, outcome, 0, is_at_end(distribution, outcome));
}

Real kl_between(const Vector& p, const Vector& q, bool gaussian) {
  Real total = 0;
  for (std::size_t i = 0; i < p.size(); i += gaussian ? 2 : 1) {
    total += gaussian ? (std::log(q[i + 1] / p[i + 1]) + (p[i + 1] + std::pow(p[i] - q[i], 2)) / q[i + 1] - 1) / 2
                      : times_log(p[i], p[i] / q[i]);
  }
  return total;
}

Real entropy_of(const Vector& p, bool gaussian) {
  Real total = 0;
  for (std::size_t i = 0; i < p.size(); i += gaussian ? 2 : 1)
    total += gaussian ? (std::log(2 * pi * p[i + 1]) + 1) / 2 : -times_log(p[i], p[i]);
  return total;
}

Real dirichlet_kl(const Vector& from, const Vector& to) {
  const auto divergence = [](Real a, Real b) {
    const Real h = b - a;
    if (std::min(a, b) < 1000) return std::lgamma(b) - std::lgamma(a) - h * boost::math::digamma(a);
    // The same by Stirling's series, whose leading terms cancel on paper.
    const auto rest = [](Real x) { return 1 / (12 * x) - 1 / (360 * x * x * x); };
    const Real slope_of_rest = 1 / (120 * a * a * a * a) - 1 / (12 * a * a);
    return (b - 0.5L) * std::log1p(h / a) - h + h / (2 * a) + rest(b) - rest(a) - h * slope_of_rest;
  };
  Real total = 0, from_sum = 0, to_sum = 0;
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (from[i] == 0) continue;
    total += divergence(from[i], to[i]);
    from_sum += from[i];
    to_sum += to[i];
  }
  return total - divergence(from_sum, to_sum);
}

Value apply(const typed::Model& model, const typed::Expr& expr, const std::vector<Value>& args) {
  const auto domain_of = [&](const typed::Expr& of) -> const typed::Domain& {
    return model.domains[of.type.domains[0]];
  };
  if (!args.empty() && expr.args[0]->type.kind == typed::Type::Kind::gaussian) return of_gaussians(expr.op, args);
  if (expr.op >= Op::density) return density_of(expr, args);
  const Vector a = args.empty() ? Vector{} : args[0].cells;
  switch (expr.op) {
    case Op::number_of: return scalar(domain_of(*expr.args[0]).numbers[args[0].level()]);
    case Op::level_of: return scalar(level_numbered(domain_of(expr), a[0]));
    case Op::tuple: {
      int level = 0;
      for (std::size_t i = 0; i < args.size(); ++i) level = level * domain_of(*expr.args[i]).size() + args[i].level();
      return scalar(level);
    }
    case Op::list:
    case Op::comprehension: {
      Value all;
      for (const Value& item : args) {
        all.cells.insert(all.cells.end(), item.cells.begin(), item.cells.end());
        all.densities.insert(all.densities.end(), item.densities.begin(), item.densities.end());
      }
      return all;
    }
    case Op::index: {
      const int size = cell_count(model, expr.type);
      return {Vector(a.begin() + args[1].level() * size, a.begin() + (args[1].level() + 1) * size)};
    }
    case Op::sum: return scalar(sum_of(a));
    case Op::smallest: return scalar(*std::min_element(a.begin(), a.end()));
    case Op::largest: return scalar(*std::max_element(a.begin(), a.end()));
    case Op::argmax: return scalar(first_largest(a));
    case Op::mean:
    case Op::variance: return scalar(moment(model, expr, a));
    case Op::entropy: return scalar(entropy_of(a, false));
    case Op::kl: return scalar(kl_between(a, args[1].cells, false));
    case Op::normalize: return {normalised(a)};
    case Op::softmax: return from_log_weights(a);
    case Op::uniform:
    case Op::point:
    case Op::bernoulli:
    case Op::gaussian:
    case Op::stay:
    case Op::walk: return distribution_over(domain_of(expr), expr.op, args);
    default: return entry_by_entry(expr.op, cell_count(model, expr.type), args);
  }
}

}  // namespace hunch::reference
