// The scalar functions and reductions that the IR applies. Each is spelt as runtime/kernel defines it.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace hunch::ir {

enum class Sort : std::uint8_t { real, level, flag, gamma_terms, nothing };

enum class Notation : std::uint8_t { call, infix, prefix, member, bare };

struct Function {
  using Arguments = std::span<const double>;

  std::string_view spelling;
  std::optional<Sort> sort = Sort::real;  ///< Of the result; if none, that of the first argument.
  int cost = 1;                           ///< Roughly in multiplications.
  double (*fold)(Arguments) = nullptr;    ///< Its value at constants.
  Notation notation = Notation::call;
  int precedence = 0;       ///< As in C++: the higher, the tighter.
  bool total = false;       ///< Whether finite arguments never give NaN.
  bool has_tangent = true;  ///< Whether derivatives pass through it.
};

namespace fn {

using A = Function::Arguments;

constexpr Function infix(std::string_view spelling, Sort sort, int precedence, double (*fold)(A)) {
  return {spelling, sort, 1, fold, Notation::infix, precedence, true};
}
constexpr Function total(std::string_view spelling, int cost, double (*fold)(A) = nullptr, Sort sort = Sort::real) {
  return {spelling, sort, cost, fold, Notation::call, 0, true};
}
constexpr Function partial(std::string_view spelling, int cost, double (*fold)(A) = nullptr) {
  return {spelling, Sort::real, cost, fold};
}
constexpr Function flat(std::string_view spelling, double (*fold)(A) = nullptr) {
  return {spelling, Sort::real, 1, fold, Notation::call, 0, false, false};
}
constexpr double truth(bool holds) { return holds ? 1 : 0; }

inline constexpr Function add = infix("+", Sort::real, 5, [](A a) { return a[0] + a[1]; });
inline constexpr Function subtract = infix("-", Sort::real, 5, [](A a) { return a[0] - a[1]; });
inline constexpr Function multiply = infix("*", Sort::real, 6, [](A a) { return a[0] * a[1]; });
inline constexpr Function divide{"/", Sort::real, 5, [](A a) { return a[0] / a[1]; }, Notation::infix, 6};
inline constexpr Function negate{"-", Sort::real, 1, [](A a) { return -a[0]; }, Notation::prefix, 7, true};

inline constexpr Function equal = infix("==", Sort::flag, 3, [](A a) { return truth(a[0] == a[1]); });
inline constexpr Function less = infix("<", Sort::flag, 3, [](A a) { return truth(a[0] < a[1]); });
inline constexpr Function less_equal = infix("<=", Sort::flag, 3, [](A a) { return truth(a[0] <= a[1]); });
inline constexpr Function both = infix("&&", Sort::flag, 2, [](A a) { return a[0] * a[1]; });
inline constexpr Function either = infix("||", Sort::flag, 1, [](A a) { return truth(a[0] + a[1] > 0); });
inline constexpr Function logical_not{"!", Sort::flag, 1, [](A a) { return 1 - a[0]; }, Notation::prefix, 7, true};
inline constexpr Function is_nan = total(
    "is_nan", 1, [](A a) { return truth(std::isnan(a[0])); }, Sort::flag);
inline constexpr Function is_finite = total(
    "is_finite", 1, [](A a) { return truth(std::isfinite(a[0])); }, Sort::flag);

inline constexpr Function exp = partial("exp", 20, [](A a) { return std::exp(a[0]); });
inline constexpr Function log = partial("log", 20, [](A a) { return std::log(a[0]); });
inline constexpr Function log1p = partial("log1p", 20);
inline constexpr Function sqrt = partial("sqrt", 8, [](A a) { return std::sqrt(a[0]); });
inline constexpr Function pow = partial("pow", 50);
inline constexpr Function square = total("square", 1, [](A a) { return a[0] * a[0]; });
inline constexpr Function abs = total("abs", 1, [](A a) { return std::abs(a[0]); });
inline constexpr Function floor = flat("floor", [](A a) { return std::floor(a[0]); });
inline constexpr Function round = flat("round", [](A a) { return std::round(a[0]); });
inline constexpr Function sigmoid = total("sigmoid", 25);
inline constexpr Function log_sigmoid = partial("log_sigmoid", 45);
inline constexpr Function logit = partial("logit", 25);
inline constexpr Function lgamma = partial("lgamma", 60, [](A a) {
  int sign = 0;
  return a[0] > 0 ? ::lgamma_r(a[0], &sign) : std::nan("");
});
inline constexpr Function digamma = partial("digamma", 50);
inline constexpr Function min = total("min", 1);
inline constexpr Function max = total("max", 1);
inline constexpr Function xlogy = partial("xlogy", 20);

/// The same value, in storage of its own.
inline constexpr Function copy{"", std::nullopt, 1, nullptr, Notation::bare};
inline constexpr Function primal{"value", Sort::real, 0, [](A a) { return a[0]; }, Notation::call, 0, true, false};

// Levels are their indices.
inline constexpr Function number = total("number", 0, [](A a) { return a[0]; });
inline constexpr Function as_level = total("as_level", 1, nullptr, Sort::level);
inline constexpr Function pair = total(
    "pair", 0, [](A a) { return a[0] * a[2] + a[1]; }, Sort::level);
inline constexpr Function offset = {"+", Sort::level, 0, [](A a) { return a[0] + a[1]; }, Notation::infix, 5, true};
inline constexpr Function digit = total(
    "digit", 0, [](A a) { return std::fmod(std::floor(a[0] / a[1]), a[2]); }, Sort::level);
inline constexpr Function below = total("below", 0, nullptr, Sort::level);
inline constexpr Function above = total("above", 0, nullptr, Sort::level);

inline constexpr Function walk = total("filter::walk", 4);
inline constexpr Function vanishes = total("filter::vanishes", 1, nullptr, Sort::flag);
inline constexpr Function probability = total("probability", 2, [](A a) { return std::fmin(std::fmax(a[0], 0), 1); });
inline constexpr Function binary_scale = flat("binary_scale");
inline constexpr Function binary_exponent = flat("binary_exponent");
inline constexpr Function cap = total("cap", 1);
inline constexpr Function gamma_terms = total("gamma_terms", 80, nullptr, Sort::gamma_terms);
inline constexpr Function its_lgamma{"lgamma", Sort::real, 0, nullptr, Notation::member};
inline constexpr Function its_digamma{"digamma", Sort::real, 0, nullptr, Notation::member};
inline constexpr Function near_divergence = partial("lgamma_divergence", 200);
inline constexpr Function far_divergence = partial("dirichlet::far_divergence", 200);
inline constexpr Function relative_entropy = partial("surprise::relative_entropy", 45);

// Reductions.
inline constexpr Function sum = total("sum", 1);
inline constexpr Function largest = total("largest", 1);
inline constexpr Function smallest = total("smallest", 1);
inline constexpr Function any_of = total("any_of", 1, nullptr, Sort::flag);
inline constexpr Function first_where = total("first_where", 1, nullptr, Sort::level);
inline constexpr Function pick = total("pick", 2, nullptr, Sort::level);  ///< Its second argument is a uniform draw.

}  // namespace fn
}  // namespace hunch::ir
