// The built-in functions: how each is typed, what it becomes, and how it is written.
#include "compiler/check/typing/checker.hpp"

namespace hunch::check {

namespace {

std::map<std::string_view, Builtin> all_builtins() {
  using enum Builtin::Form;
  constexpr std::size_t any = 100;
  std::map<std::string_view, Builtin> table = {
      {"exp", {entrywise, Op::exp, 1, 1, "exp(x)"}},
      {"log", {entrywise, Op::log, 1, 1, "log(x)"}},
      {"sqrt", {entrywise, Op::sqrt, 1, 1, "sqrt(x)"}},
      {"abs", {entrywise, Op::abs, 1, 1, "abs(x)"}},
      {"floor", {entrywise, Op::floor, 1, 1, "floor(x)"}},
      {"round", {entrywise, Op::round, 1, 1, "round(x)"}},
      {"sigmoid", {entrywise, Op::sigmoid, 1, 1, "sigmoid(x)"}},
      {"logit", {entrywise, Op::logit, 1, 1, "logit(p)"}},
      {"lgamma", {entrywise, Op::lgamma, 1, 1, "lgamma(x)"}},
      {"digamma", {entrywise, Op::digamma, 1, 1, "digamma(x)"}},
      {"sin", {entrywise, Op::sin, 1, 1, "sin(x)"}},
      {"cos", {entrywise, Op::cos, 1, 1, "cos(x)"}},
      {"normal_cdf", {entrywise, Op::normal_cdf, 1, 1, "normal_cdf(x)"}},
      {"clamp", {entrywise, Op::clamp, 3, 3, "clamp(x, lo, hi)"}},
      {"min", {extreme, Op::min, 1, 2, "min(a, b)` or `min(v)"}},
      {"max", {extreme, Op::max, 1, 2, "max(a, b)` or `max(v)"}},
      {"sum", {reduction, Op::sum, 1, 1, "sum(v)"}},
      {"argmax", {reduction, Op::argmax, 1, 1, "argmax(v)"}},
      {"mean", {reduction, Op::mean, 1, 1, "mean(p)"}},
      {"variance", {reduction, Op::variance, 1, 1, "variance(p)"}},
      {"entropy", {reduction, Op::entropy, 1, 1, "entropy(p)"}},
      {"kl", {reduction, Op::kl, 2, 2, "kl(p, q)"}},
      {"normalize", {weights, Op::normalize, 1, 1, "normalize(v)"}},
      {"softmax", {weights, Op::softmax, 1, 1, "softmax(v)"}},
      {"point", {from_level, Op::point, 1, 1, "point(x)"}},
      {"stay", {from_level, Op::stay, 2, 2, "stay(x, p)"}},
      {"walk", {from_level, Op::walk, 2, 2, "walk(x, v)"}},
      {"bernoulli", {from_numbers, Op::bernoulli, 1, 1, "bernoulli(p)"}},
      {"gaussian", {from_numbers, Op::gaussian, 2, 2, "gaussian(mean, sd)"}},
      {"diffuse", {diffuse, Op::missing, 1, 2, "diffuse(v)` or `diffuse(v, drift)"}},
      {"shifted", {density, Op::shifted, 2, 2, "shifted(density, by)"}},
      {"race", {density, Op::race, 2, 2, "race([wald(drift[k], bound) for k in Domain], delay)"}},
      {"known", {known, Op::known, 1, 1, "known(x)"}},
      {"prev", {prev, Op::prev, 1, 2, "prev(x)` or `prev(x, n)"}},
      {"after", {after, Op::after, 1, 1, "after(T(a))"}},
      {"counts", {counts, Op::counts, 1, 1, "counts(T(a))"}},
      {"total", {aggregate, Op::total, 1, 1, "total(x)"}},
      {"average", {aggregate, Op::average, 1, 1, "average(x)"}},
      {"last", {aggregate, Op::last, 1, 1, "last(x)"}},
      {"lowest", {aggregate, Op::lowest, 1, 1, "lowest(x)"}},
      {"highest", {aggregate, Op::highest, 1, 1, "highest(x)"}},
      {"correlation", {aggregate, Op::correlation, 2, 2, "correlation(y, x)"}},
      {"slope", {aggregate, Op::slope, 2, 2, "slope(y, x)"}},
      {"forecast", {forecast, Op::forecast_states, 1, any, "forecast(x)"}},
      {"belief", {of_states, Op::belief, 1, any, "belief(x)"}},
      {"smoothed", {of_states, Op::smoothed, 1, any, "smoothed(x)"}},
      {"viterbi", {of_states, Op::viterbi, 1, 1, "viterbi(x)"}},
      {"commitment", {surprise, Op::commitment, 1, 1, "commitment(x)"}},
      {"bayesian_surprise", {surprise, Op::state_bayesian_surprise, 1, 1, "bayesian_surprise(x)"}},
      {"corrected_surprise", {surprise, Op::state_corrected_surprise, 1, 1, "corrected_surprise(x)"}},
      {"predictive_surprise", {of_likelihood, Op::predictive_surprise, 0, 1, "predictive_surprise()"}},
      {"score", {of_likelihood, Op::score, 1, 1, "score(r)"}},
  };
  for (const typed::Family& family : typed::families()) {
    const std::size_t count = family.arguments.size();
    Builtin& own =
        table.try_emplace(family.name, Builtin{density, Op::density, count, count, family.usage}).first->second;
    own.most = std::max(own.most, count);
  }
  return table;
}

}  // namespace

const std::map<std::string_view, Builtin>& builtins() {
  static const std::map<std::string_view, Builtin> table = all_builtins();
  return table;
}

}  // namespace hunch::check
