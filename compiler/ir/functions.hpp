// The kernels that the IR applies. Each is known by its family, which is a header of runtime/kernel, and its name.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/platform/maths.hpp"

namespace hunch::ir {

/// A flaw is a flag with the number that its message quotes. A record is a few numbers that only its kernels open.
enum class Sort : std::uint8_t { real, level, flag, flaw, record, nothing };

struct Record {
  std::string_view family, name;
  bool holds_numbers = true;  ///< Whether its type follows theirs.
};

struct Function {
  using Arguments = std::span<const double>;

  std::string_view family, name;
  int cost = 1;                           ///< Of one cell, roughly in multiplications.
  std::optional<Sort> sort = Sort::real;  ///< Of the result; if none, that of the first argument.
  const Record* record = nullptr;
  double (*fold)(Arguments) = nullptr;  ///< Its value at constants; of a flaw, whether it is one.
  bool total = false;                   ///< Whether finite arguments never give NaN.
  bool has_tangent = true;              ///< Whether derivatives pass through it.

  // Of a kernel that looks along axes.
  int lines = 0;         ///< How many of its operands, from the first, it reads along them; if 0, all.
  int reads = 0;         ///< The cells of each that it reads for one result; if 0, all.
  bool rereads = false;  ///< Whether it reads a cell more than once.
};

namespace records {
inline constexpr Record gamma_terms{"", "GammaTerms"};
inline constexpr Record stream{"", "Stream", false};
inline constexpr Record loss{"underflow", "Loss"};
inline constexpr Record total{"summary", "Total"};
inline constexpr Record average{"summary", "Average"};
inline constexpr Record last{"summary", "Last"};
inline constexpr Record latest{"summary", "Latest"};
inline constexpr Record lowest{"summary", "Lowest"};
inline constexpr Record highest{"summary", "Highest"};
inline constexpr Record correlation{"summary", "Correlation"};
inline constexpr Record slope{"summary", "Slope"};
}  // namespace records

namespace fn {

using A = Function::Arguments;
using Fold = double (*)(A);
using Name = std::string_view;

/// Gives a real, and never NaN.
constexpr Function total(Name family, Name name, int cost, Fold fold = nullptr) {
  return {.family = family, .name = name, .cost = cost, .fold = fold, .total = true};
}
constexpr Function partial(Name family, Name name, int cost, Fold fold = nullptr) {
  return {.family = family, .name = name, .cost = cost, .fold = fold};
}
/// Gives a real whose derivatives are zero, or not wanted.
constexpr Function flat(Name family, Name name, int cost, Fold fold = nullptr) {
  return {.family = family, .name = name, .cost = cost, .fold = fold, .has_tangent = false};
}
constexpr Function giving(Sort sort, Name family, Name name, int cost = 1, Fold fold = nullptr) {
  return {.family = family, .name = name, .cost = cost, .sort = sort, .fold = fold, .total = true};
}
constexpr Function effect(Name family, Name name) { return giving(Sort::nothing, family, name); }
constexpr Function rereading(Function function, int lines = 0, int reads = 0) {
  function.rereads = true;
  function.lines = lines;
  function.reads = reads;
  return function;
}
constexpr double truth(bool holds) { return holds ? 1 : 0; }
using enum Sort;

// Numbers.
inline constexpr Function add = total("", "add", 1, [](A a) { return a[0] + a[1]; });
inline constexpr Function subtract = total("", "subtract", 1, [](A a) { return a[0] - a[1]; });
inline constexpr Function multiply = total("", "multiply", 1, [](A a) { return a[0] * a[1]; });
inline constexpr Function divide = partial("", "divide", 5, [](A a) { return a[0] / a[1]; });
inline constexpr Function negate = total("", "negate", 1, [](A a) { return -a[0]; });
inline constexpr Function exp = partial("", "exp", 20, [](A a) { return std::exp(a[0]); });
inline constexpr Function log = partial("", "log", 20, [](A a) { return std::log(a[0]); });
inline constexpr Function sqrt = partial("", "sqrt", 8, [](A a) { return std::sqrt(a[0]); });
inline constexpr Function pow = partial("", "pow", 50);
inline constexpr Function square = total("", "square", 1, [](A a) { return a[0] * a[0]; });
inline constexpr Function abs = total("", "abs", 1, [](A a) { return std::abs(a[0]); });
inline constexpr Function floor = flat("", "floor", 1, [](A a) { return std::floor(a[0]); });
inline constexpr Function round = flat("", "round", 1, [](A a) { return std::round(a[0]); });
inline constexpr Function sigmoid = total("", "sigmoid", 25);
inline constexpr Function log_sigmoid = partial("", "log_sigmoid", 45);
inline constexpr Function logit = partial("", "logit", 25);
inline constexpr Function lgamma =
    partial("", "lgamma", 60, [](A a) { return a[0] > 0 ? system_lgamma(a[0]) : std::nan(""); });
inline constexpr Function digamma = partial("", "digamma", 50);
inline constexpr Function gamma_terms{"", "gamma_terms", 80, record, &records::gamma_terms};
inline constexpr Function min = total("", "min", 1, [](A a) { return a[0] <= a[1] || std::isnan(a[0]) ? a[0] : a[1]; });
inline constexpr Function max = total("", "max", 1, [](A a) { return a[0] >= a[1] || std::isnan(a[0]) ? a[0] : a[1]; });
/// The same value, in storage of its own.
inline constexpr Function copy{"", "copy", 1, std::nullopt};
/// The same value, into whose formula indexing does not reach: a table of a recursion, and the mean of a real state.
inline constexpr Function tabulated{"", "tabulated", 0, std::nullopt};
inline constexpr Function state_mean{"", "state_mean", 0, std::nullopt};
constexpr bool is_seal(const Function* function) { return function == &tabulated || function == &state_mean; }
inline constexpr Function primal{"", "primal", 0, real, nullptr, [](A a) { return a[0]; }, true, false};

// Flags. The last operand of `both`, and those of `either` and `any_of`, may be flaws, and then so is the result.
inline constexpr Function equal = giving(flag, "", "equal", 1, [](A a) { return truth(a[0] == a[1]); });
inline constexpr Function less = giving(flag, "", "less", 1, [](A a) { return truth(a[0] < a[1]); });
inline constexpr Function less_equal = giving(flag, "", "less_equal", 1, [](A a) { return truth(a[0] <= a[1]); });
inline constexpr Function both = giving(flag, "", "both", 1, [](A a) { return a[0] * a[1]; });
inline constexpr Function either = giving(flag, "", "either", 1, [](A a) { return truth(a[0] + a[1] > 0); });
inline constexpr Function logical_not = giving(flag, "", "not", 1, [](A a) { return 1 - a[0]; });
inline constexpr Function is_nan = giving(flag, "", "is_nan", 1, [](A a) { return truth(std::isnan(a[0])); });
inline constexpr Function is_finite = giving(flag, "", "is_finite", 1, [](A a) { return truth(std::isfinite(a[0])); });
inline constexpr Function or_missing = flat("", "or_missing", 1);
inline constexpr Function is_known = giving(flag, "", "is_known");

// Flaws.
constexpr double has_vanished(A a) { return truth(!(a[0] > 1e-250 && a[0] < HUGE_VAL)); }
constexpr double is_negative(A a) { return truth(a[0] < 0); }
inline constexpr Function quoting = giving(flaw, "", "flaw", 1, [](A a) { return a[0]; });
inline constexpr Function is_flawed = giving(flag, "", "is_flawed", 0);
inline constexpr Function quoted_in = flat("", "quoted_in", 0);
inline constexpr Function vanishes = giving(flag, "", "vanishes", 1, has_vanished);
inline constexpr Function bad_total = giving(flaw, "", "bad_total", 2, has_vanished);
/// Takes a site, a flaw or flag, and perhaps a condition. Its guards only spare work, and may be dropped.
inline constexpr Function check = effect("", "check");

// Levels are their indices.
inline constexpr Function number = total("", "position", 0, [](A a) { return a[0]; });
inline constexpr Function as_level = giving(level, "", "as_level", 1, [](A a) { return std::isnan(a[0]) ? 0 : a[0]; });
inline constexpr Function nearest_level = giving(level, "", "nearest_level", 4, [](A a) {
  return std::isnan(a[0]) ? 0 : std::fmin(std::fmax(std::round(a[0]), 0), a[1] - 1);
});
inline constexpr Function no_such_level =
    giving(flaw, "", "no_such_level", 3, [](A a) { return truth(!(std::abs(a[0] - a[1]) <= 1e-9)); });
inline constexpr Function pair = giving(level, "", "pair", 0, [](A a) { return a[0] * a[2] + a[1]; });
inline constexpr Function digit =
    giving(level, "", "digit", 0, [](A a) { return std::fmod(std::floor(a[0] / a[1]), a[2]); });
inline constexpr Function below = giving(level, "", "below", 0);

// Along axes. A fold takes the result so far and one more cell.
inline constexpr Function sum = total("", "sum", 1, add.fold);
/// Σ of a table times a row's data, for a block of rows at once. The passes make it.
inline constexpr Function sum_ahead = partial("", "sum_ahead", 2);
inline constexpr Function largest = total("", "largest", 1, max.fold);
inline constexpr Function smallest = total("", "smallest", 1, min.fold);
inline constexpr Function any_of = giving(flag, "", "any_of", 1, either.fold);
inline constexpr Function first_where = giving(level, "", "first_where");
inline constexpr Function argmax = rereading(giving(level, "", "argmax", 3));

namespace angle {
inline constexpr Function sin = partial("angle", "sin", 30, [](A a) { return std::sin(a[0]); });
inline constexpr Function cos = partial("angle", "cos", 30, [](A a) { return std::cos(a[0]); });
}  // namespace angle

namespace probit {
inline constexpr Function cdf = total("probit", "cdf", 50);
inline constexpr Function log_cdf = partial("probit", "log_cdf", 70);
}  // namespace probit

namespace mixture {
inline constexpr Function share = partial("mixture", "share", 25);
}  // namespace mixture

namespace race {
inline constexpr Function log_any_finishes = rereading(partial("race", "log_any_finishes", 60));
inline constexpr Function alone = partial("race", "alone", 60);
inline constexpr Function finishers{
    .family = "race", .name = "finishers", .cost = 100, .has_tangent = false, .lines = 1, .rereads = true};
}  // namespace race

namespace categorical {
inline constexpr Function bad_probability = giving(flaw, "categorical", "bad_probability", 3,
                                                   [](A a) { return truth(!(-1e-12 <= a[0] && a[0] <= 1 + 1e-12)); });
inline constexpr Function probability =
    total("categorical", "probability", 2, [](A a) { return a[0] < 0 ? 0 : (a[0] > 1 ? 1 : a[0]); });
inline constexpr Function negative_weight = giving(flaw, "categorical", "negative_weight", 2, is_negative);
inline constexpr Function bad_sum =
    giving(flaw, "categorical", "bad_sum", 3, [](A a) { return truth(!(std::abs(a[0] - 1) <= 1e-6)); });
/// The passes make it, of a quotient whose divisor has no other use.
inline constexpr Function normalized = rereading(partial("categorical", "normalized", 6));
inline constexpr Function draw{.family = "categorical", .name = "draw", .cost = 4, .sort = level, .lines = 1};
}  // namespace categorical

namespace bernoulli {
inline constexpr Function mass = total("bernoulli", "mass", 1, [](A a) { return a[0] == 1 ? a[1] : a[2]; });
inline constexpr Function sign = total("bernoulli", "sign", 0, [](A a) { return 2 * a[0] - 1; });
}  // namespace bernoulli

namespace softmax {
inline constexpr Function log_odds = total("softmax", "log_odds", 1, [](A a) { return a[1] - a[0]; });
inline constexpr Function bad_pair = giving(flag, "softmax", "bad_pair", 4, [](A a) {
  return truth(std::isnan(a[1] - a[0]) || !(a[0] < HUGE_VAL && a[1] < HUGE_VAL));
});
inline constexpr Function bad_largest =
    giving(flag, "softmax", "bad_largest", 1, [](A a) { return truth(!std::isfinite(a[0])); });
}  // namespace softmax

namespace gaussian {
inline constexpr Function bad_mean =
    giving(flaw, "gaussian", "bad_mean", 2, [](A a) { return truth(!std::isfinite(2 * a[0])); });
inline constexpr Function bad_sd = giving(flaw, "gaussian", "bad_sd", 2, [](A a) { return truth(!(0 <= a[0])); });
inline constexpr Function sharpness = partial("gaussian", "sharpness", 8);
inline constexpr Function closeness = rereading(partial("gaussian", "closeness", 5), 1);
}  // namespace gaussian

namespace moves {
inline constexpr Function point = total("moves", "point", 2, [](A a) { return truth(a[0] == a[1]); });
inline constexpr Function stay = total("moves", "stay", 2, [](A a) { return a[0] == a[1] ? a[2] : a[3]; });
inline constexpr Function walk = total("moves", "walk", 4);
}  // namespace moves

namespace filter {
inline constexpr Function predict = partial("filter", "predict", 2);
inline constexpr Function neighbours = rereading(total("filter", "neighbours", 1), 1, 2);
inline constexpr Function walk = rereading(partial("filter", "walk", 1), 1, 3);
inline constexpr Function stay = partial("filter", "stay", 3);
inline constexpr Function stay_or_leave = rereading(partial("filter", "stay_or_leave", 3));
inline constexpr Function others = rereading(partial("filter", "others", 3));
inline constexpr Function condition = partial("filter", "condition", 1);
inline constexpr Function scale = flat("filter", "scale", 1);
inline constexpr Function halvings = flat("filter", "halvings", 1);
inline constexpr Function tempered = partial("filter", "tempered", 4);
inline constexpr Function log_peak = total("filter", "log_peak", 2);
}  // namespace filter

namespace underflow {
inline constexpr Function refills = giving(flag, "underflow", "refills", 1, [](A a) { return truth(1e-40 < a[0]); });
inline constexpr Function watch{
    .family = "underflow", .name = "watch", .sort = record, .record = &records::loss, .has_tangent = false, .lines = 1};
inline constexpr Function matters = giving(flag, "underflow", "matters", 0);
inline constexpr Function lost_before = flat("underflow", "lost_before", 0);
inline constexpr Function lost_after = flat("underflow", "lost_after", 2);
inline constexpr Function is_too_much = giving(flag, "underflow", "is_too_much");
}  // namespace underflow

namespace smoother {
inline constexpr Function retrodict = partial("smoother", "retrodict", 2);
inline constexpr Function rescaled = partial("smoother", "rescaled", 2);
}  // namespace smoother

namespace viterbi {
inline constexpr Function best_step = total("viterbi", "best_step", 1);
inline constexpr Function is_best = giving(flag, "viterbi", "is_best", 2);
}  // namespace viterbi

namespace dirichlet {
inline constexpr Function bad_prior =
    giving(flaw, "dirichlet", "bad_prior", 3, [](A a) { return truth(!(0 <= a[0] && a[0] < HUGE_VAL)); });
inline constexpr Function negative_count = giving(flaw, "dirichlet", "negative_count", 2, is_negative);
inline constexpr Function learn = partial("dirichlet", "learn", 3);
inline constexpr Function learn_toward = partial("dirichlet", "learn_toward", 4);
inline constexpr Function divergence = partial("dirichlet", "divergence", 4);
inline constexpr Function lgamma_of = partial("dirichlet", "lgamma_of", 0);
inline constexpr Function is_large = giving(flag, "dirichlet", "is_large");
inline constexpr Function near_divergence = partial("dirichlet", "near_divergence", 200);
inline constexpr Function far_divergence = partial("dirichlet", "far_divergence", 200);
}  // namespace dirichlet

namespace surprise {
inline constexpr Function predictive = partial("surprise", "predictive", 26);
inline constexpr Function entropy = partial("surprise", "entropy", 21);
inline constexpr Function kl = partial("surprise", "kl", 46);
inline constexpr Function divergence = total("surprise", "divergence", 1);
inline constexpr Function correction = rereading(partial("surprise", "correction", 8));
inline constexpr Function gaussian_entropy = partial("surprise", "gaussian_entropy", 22);
inline constexpr Function gaussian_kl = partial("surprise", "gaussian_kl", 35);
}  // namespace surprise

namespace hgf {
inline constexpr Function forecast_variance = partial("hgf", "forecast_variance", 1);
inline constexpr Function binary_gain = partial("hgf", "binary_gain", 2);
inline constexpr Function binary_error = partial("hgf", "binary_error", 1);
inline constexpr Function real_error = partial("hgf", "real_error", 2);
inline constexpr Function volatility_error = partial("hgf", "volatility_error", 9);
inline constexpr Function child_gain = partial("hgf", "child_gain", 8);
inline constexpr Function child_error = partial("hgf", "child_error", 3);
inline constexpr Function shrinkage = partial("hgf", "shrinkage", 2);
inline constexpr Function bad_precision = giving(flaw, "hgf", "bad_precision", 3);
inline constexpr Function updated_mean = partial("hgf", "updated_mean", 2);
inline constexpr Function noise_gain = partial("hgf", "noise_gain", 4);
inline constexpr Function noise_error = partial("hgf", "noise_error", 2);
inline constexpr Function error_at = partial("hgf", "error_at", 27);
inline constexpr Function concave_precision = partial("hgf", "concave_precision", 10);
inline constexpr Function lambert_mode = partial("hgf", "lambert_mode", 250);
inline constexpr Function energy = partial("hgf", "energy", 80);
inline constexpr Function mixed_variance = partial("hgf", "mixed_variance", 16);
inline constexpr Function log_forecast = partial("hgf", "log_forecast", 30);
}  // namespace hgf

namespace adjoint {
inline constexpr Function times = partial("adjoint", "times", 3);
inline constexpr Function over = partial("adjoint", "over", 6);
inline constexpr Function power_by_base = partial("adjoint", "power_by_base", 10);
inline constexpr Function power_by_exponent = partial("adjoint", "power_by_exponent", 20);
}  // namespace adjoint

/// The passes make these. Their tangents are set, and not inferred.
namespace derivatives {
inline constexpr Function parameter = total("derivatives", "parameter", 1);
inline constexpr Function moved = flat("derivatives", "moved", 0);
/// Takes a value, a literal table, and the levels of the table's axes but the last.
inline constexpr Function routed = flat("derivatives", "routed", 1);
/// The same, never stored: a sum or an index needs less than all of it.
inline constexpr Function routed_when_read = flat("derivatives", "routed", 0);
}  // namespace derivatives

namespace summary {
inline constexpr Function add{
    .family = "summary", .name = "add", .cost = 4, .sort = std::nullopt, .has_tangent = false};
inline constexpr Function result = flat("summary", "result", 5);
inline constexpr Function exists = giving(flag, "summary", "exists");
}  // namespace summary

// What a program asks of its driver, and tells it.
namespace io {
inline constexpr Function starts_subject = giving(flag, "io", "starts_subject");
inline constexpr Function starts_sequence = giving(flag, "io", "starts_sequence");
inline constexpr Function in_first_episode = giving(flag, "io", "in_first_episode");
inline constexpr Function starts_episode = giving(flag, "io", "starts_episode");
inline constexpr Function ends_episode = giving(flag, "io", "ends_episode");
inline constexpr Function starts_sweep = giving(flag, "io", "starts_sweep");
inline constexpr Function ends_prefix = giving(flag, "io", "ends_prefix");
inline constexpr Function live = giving(flag, "io", "live");
inline constexpr Function rescales = giving(flag, "io", "rescales");
inline constexpr Function held_out = giving(flag, "io", "held_out");
inline constexpr Function has_column = giving(flag, "io", "has_column");
inline constexpr Function is_from_task = giving(flag, "io", "is_from_task");
inline constexpr Function is_from_model = giving(flag, "io", "is_from_model");
inline constexpr Function can_underflow = giving(flag, "io", "can_underflow");
inline constexpr Function time = total("io", "time", 0);
inline constexpr Function place = total("io", "place", 1);
inline constexpr Function fitted_rows = total("io", "fitted_rows", 1);
inline constexpr Function sweep_back = effect("io", "sweep_back");
inline constexpr Function tally = effect("io", "tally");
inline constexpr Function note_seen = effect("io", "note_seen");
inline constexpr Function refit = effect("io", "refit");

inline constexpr Function read = partial("", "read", 1);
inline constexpr Function parameter = total("", "parameter", 1);
inline constexpr Function stream{"", "stream", 1, record, &records::stream};
inline constexpr Function write = effect("", "write");
inline constexpr Function keep_computed = effect("", "keep_computed");
inline constexpr Function write_slope = effect("", "write_slope");
inline constexpr Function summarise = effect("", "summarise");
}  // namespace io

namespace score {
inline constexpr Function add = effect("score", "add");
inline constexpr Function add_log = effect("score", "add_log");
inline constexpr Function add_share = effect("score", "add_share");
inline constexpr Function add_logistic = effect("score", "add_logistic");
inline constexpr Function add_doublings = effect("score", "add_doublings");
}  // namespace score

namespace estimates {
inline constexpr Function table = total("estimates", "table", 1);
inline constexpr Function refitted_table = total("estimates", "refitted_table", 1);
inline constexpr Function last_table_of_episode = total("estimates", "last_table_of_episode", 1);
inline constexpr Function refiltered_joint = partial("estimates", "refiltered_joint", 1);
inline constexpr Function declare = effect("estimates", "declare");
inline constexpr Function count = effect("estimates", "count");
inline constexpr Function remember = effect("estimates", "remember");
inline constexpr Function keep_joint = effect("estimates", "keep_joint");
}  // namespace estimates

}  // namespace fn
}  // namespace hunch::ir
