// What each operation gives for constant arguments.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "compiler/model/constants.hpp"

namespace hunch::check {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// By ψ(x) = ψ(x + 1) - 1/x up to 20, and then the asymptotic series.
double digamma_of(double x) {
  if (!(x > 0)) return not_a_number;
  double shift = 0;
  while (x < 20) shift -= 1 / x++;
  const double r = 1 / (x * x);
  return shift + std::log(x) - 0.5 / x - r * (1.0 / 12 - r * (1.0 / 120 - r * (1.0 / 252 - r * (1.0 / 240 - r / 132))));
}

double entrywise(Op op, double a, double b, double c) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return not_a_number;
  switch (op) {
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
    case Op::digamma: return digamma_of(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::normal_cdf: return std::erfc(-a / std::numbers::sqrt2) / 2;
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::clamp: return std::min(std::max(a, b), c);
    case Op::equal: return a == b ? 1 : 0;
    case Op::not_equal: return a != b ? 1 : 0;
    case Op::less: return a < b ? 1 : 0;
    case Op::less_equal: return a <= b ? 1 : 0;
    case Op::greater: return a > b ? 1 : 0;
    case Op::greater_equal: return a >= b ? 1 : 0;
    case Op::logical_not: return 1 - a;
    default: return a;
  }
}

std::optional<Value> map_entries(const Expr& expr, std::size_t size, const std::vector<Value>& args) {
  Value result(size);
  for (std::size_t i = 0; i < size; ++i) {
    const auto arg = [&](std::size_t k) { return k < args.size() ? args[k][args[k].size() == 1 ? 0 : i] : 0.0; };
    result[i] = entrywise(expr.op, arg(0), arg(1), arg(2));
  }
  if (is_level(expr.type) && std::isnan(result[0])) return std::nullopt;
  return result;
}

double sum_of(const Value& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

bool is_distribution(const Value& p) { return std::ranges::min(p) >= 0 && sums_to_one(sum_of(p)); }

Value normalised(Value weights) {
  const double total = sum_of(weights);
  for (double& weight : weights) weight = weight < 0 ? not_a_number : weight / total;
  return weights;
}

Value softmax_of(Value logs) {
  const double top = std::ranges::max(logs);
  for (double& entry : logs) entry = std::exp(entry - top);
  return normalised(std::move(logs));
}

/// Nothing where the answer is a limit, which the compiled model takes.
std::optional<Value> gaussian_of(Value numbers, double mean, double sd) {
  if (sd < 0) return Value(numbers.size(), not_a_number);
  for (double& x : numbers) x = -0.5 * ((x - mean) / sd) * ((x - mean) / sd);
  if (sd == 0 || std::isinf(std::ranges::max(numbers))) return std::nullopt;
  return softmax_of(std::move(numbers));
}

Value around_level(Op op, std::size_t size, std::size_t level, double p) {
  Value result(size, op == Op::stay ? (1 - p) / static_cast<double>(size - 1) : 0.0);
  result[level] = op == Op::stay ? p : 1;
  if (op != Op::walk) return result;
  for (const std::size_t neighbour : {level - 1, level + 1}) {
    if (neighbour >= size) continue;
    result[neighbour] = p / 2;
    result[level] -= p / 2;
  }
  return result;
}

double reduce(Op op, const Value& numbers, const Value& p, const Value& q) {
  const auto expectation = [&](auto term) {
    double total = 0;
    for (std::size_t i = 0; i < p.size(); ++i) total += p[i] == 0 ? 0 : p[i] * term(i);
    return total;
  };
  const auto mean = [&] { return expectation([&](std::size_t i) { return numbers[i]; }); };
  const double top = std::ranges::max(p);
  switch (op) {
    case Op::sum: return sum_of(p);
    case Op::smallest: return std::ranges::min(p);
    case Op::largest: return top;
    case Op::mean: return mean();
    case Op::variance: return expectation([&, m = mean()](std::size_t i) { return std::pow(numbers[i] - m, 2); });
    case Op::entropy: return expectation([&](std::size_t i) { return -std::log(p[i]); });
    case Op::kl: return expectation([&](std::size_t i) { return std::log(p[i] / q[i]); });
    default: {
      const double least = std::isinf(top) ? top : top - 1e-12 * std::abs(top);
      return static_cast<double>(std::ranges::find_if(p, [&](double x) { return x >= least; }) - p.begin());
    }
  }
}

}  // namespace

std::optional<Value> apply(const typed::Model& model, const Expr& expr, const std::vector<Value>& args) {
  const auto size = static_cast<std::size_t>(cells_of(model, expr.type));
  const auto domain = [&](const Expr& of) -> const typed::Domain& { return model.domains[of.type.domains[0]]; };
  const auto level = [&](std::size_t k) { return static_cast<std::size_t>(args[k][0]); };
  if (expr.op >= Op::fill && expr.op <= Op::logical_not) return map_entries(expr, size, args);
  if (expr.op >= Op::sum && expr.op <= Op::kl) {
    if (std::ranges::any_of(args[0], [](double x) { return std::isnan(x); })) return std::nullopt;
    if (expr.op >= Op::mean && !std::ranges::all_of(args, is_distribution)) return Value{not_a_number};
    return Value{reduce(expr.op, domain(*expr.args[0]).numbers, args[0], args.back())};
  }
  Value result;
  switch (expr.op) {
    case Op::number_of: return Value{domain(*expr.args[0]).numbers[level(0)]};
    case Op::level_of: {
      const std::optional<int> found = level_numbered(domain(expr), args[0][0]);
      return found ? std::optional(Value{static_cast<double>(*found)}) : std::nullopt;
    }
    case Op::tuple:
      result = {0};
      for (std::size_t k = 0; k < args.size(); ++k) result[0] = result[0] * domain(*expr.args[k]).size() + args[k][0];
      return result;
    case Op::list:
      for (const Value& entry : args) result.insert(result.end(), entry.begin(), entry.end());
      return result;
    case Op::index: return Value(args[0].data() + level(1) * size, args[0].data() + (level(1) + 1) * size);
    case Op::normalize: return normalised(args[0]);
    case Op::softmax: return softmax_of(args[0]);
    case Op::uniform: return Value(size, 1 / static_cast<double>(size));
    case Op::bernoulli: return Value{1 - args[0][0], args[0][0]};
    case Op::gaussian: return gaussian_of(domain(expr).numbers, args[0][0], args[1][0]);
    case Op::point:
    case Op::stay:
    case Op::walk: return around_level(expr.op, size, level(0), args.back()[0]);
    default: return std::nullopt;
  }
}

}  // namespace hunch::check
