// The constructors of distributions over a finite domain.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/lower/formulas.hpp"
#include "compiler/lower/lowering.hpp"

namespace hunch::lower {
namespace {

class Constructor {
 public:
  Constructor(Lowering& lowering, const Expr& expr, const Context& context)
      : lowering_(lowering),
        expr_(expr),
        context_(context),
        axis_(lowering.axis(expr.type.domains[0], context.depth)),
        size_(lowering.graph.axes[axis_].size),
        level_(level_at(lowering.graph, axis_)) {}

  Value build() {
    switch (expr_.op) {
      case Op::normalize: return normalize();
      case Op::softmax: return softmax();
      case Op::bernoulli: return bernoulli();
      case Op::gaussian: return gaussian();
      case Op::stay: return stay();
      case Op::walk: return walk();
      case Op::point: {
        const Value x = operand(0);
        return derived(indicator(equal(level_, x.term)), {&x});
      }
      default: return certain(lowering_.real(1.0 / size_));
    }
  }

 private:
  Value operand(int i) { return lowering_.value(*expr_.args[i], context_); }
  [[nodiscard]] std::string quoted(int i) const { return quote(expr_.args[i]->span); }

  /// An operand that must lie in [0, 1], but for rounding.
  Value probability(int i) {
    constexpr double rounding = 1e-12;
    Value p = operand(i);
    const int site =
        lowering_.sites.unless_underflow(expr_.args[i]->span, quoted(i) + " is {}, which is not a probability",
                                         "keep it between 0 and 1, by the parameters' bounds or with sigmoid(...)");
    p.fail_if(site, !(-rounding <= p.term && p.term <= 1 + rounding), {}, p.term);
    p.term = map(fn::probability, {p.term});
    return p;
  }

  /// From weights whose largest is 1.
  Value from_log_weights(Term log_weights, std::initializer_list<const Value*> operands) {
    const std::string name = lowering_.graph.origins[lowering_.graph.origin].name;
    const Term weights = named(exp(log_weights), name + "_weights");
    const Term total = named(sum(weights, {axis_}), name + "_total");
    Value p = derived(weights / total, operands);
    p.log = log_weights - log(total);
    return p;
  }

  Value from_logit(Term z, const Value& operand) {
    Value p = logistic(z, level_);
    p.known = operand.known;
    p.inherit(operand);
    return p;
  }

  Value normalize() {
    const Value v = operand(0);
    const Term total = sum(v.term, {axis_});
    Value p = derived(v.term / total, {&v});
    Sites& sites = lowering_.sites;
    p.fail_if(sites.error(expr_.span, quoted(0) + " has the negative weight {}", "for log weights, use softmax(...)"),
              v.term < 0, {axis_}, v.term);
    p.fail_if(
        sites.unless_underflow(expr_.span, "the weights " + quoted(0) + " sum to {}, so they cannot be normalised",
                               "at least one weight must be positive, and all finite"),
        vanishes(total), {}, total);
    return p;
  }

  Value softmax() {
    const Value v = operand(0);
    const int site =
        lowering_.sites.unless_underflow(expr_.span, "the softmax of " + quoted(0) + " is not a number (NaN)",
                                         "no entry may be NaN, and the largest must be finite");
    if (size_ == 2) {
      const auto at = [&](int level) { return index(v.term, {{axis_, lowering_.level(level)}}); };
      const Term z = at(1) - at(0);
      Value p = from_logit(z, v);
      p.fail_if(site, is_nan(z) || !(at(0) < infinity && at(1) < infinity));
      return p;
    }
    const Term top = largest(primal(v.term), {axis_});
    Value p = from_log_weights(v.term - top, {&v});
    p.fail_if(site, !is_finite(top));
    return p;
  }

  Value bernoulli() {
    const Value given = operand(0);
    if (given.term.applies(fn::sigmoid)) {
      Value z = given;
      z.term = given.term.arg(0);
      Value p = from_logit(z.term, given);
      lowering_.checks.reject_nan(p, z, *expr_.args[0], {});
      return p;
    }
    const Value p = probability(0);
    return derived(select(as_flag(level_), p.term, 1 - p.term), {&p});
  }

  Value gaussian() {
    const Value mean = operand(0);
    const Value sd = operand(1);
    // Measured from the nearest level, whose weight is then 1 however small the deviation is.
    // (x - mean)^2 is taken less (within - mean)^2, which would swamp it if the mean were far outside the domain.
    const auto [lowest, highest] = std::ranges::minmax(lowering_.model.domains[expr_.type.domains[0]].numbers);
    const Term within =
        map(fn::min, {map(fn::max, {primal(mean.term), lowering_.real(lowest)}), lowering_.real(highest)});
    const Term x = lowering_.number_of(level_, expr_.type.domains[0]);
    const Term distance = (x - within) * (x - (2 * mean.term - within));
    const Term nearest = smallest(primal(distance), {axis_});
    constexpr double narrowest = 1e-100;
    const Term sharpness = 0.5 / square(select(sd.term < narrowest, narrowest, sd.term));
    Value p = from_log_weights((nearest - distance) * sharpness, {&mean, &sd});
    Sites& sites = lowering_.sites;
    p.fail_if(sites.unless_underflow(expr_.args[0]->span, "the mean " + quoted(0) + " is {}", "a mean must be finite"),
              !is_finite(2 * mean.term), {}, mean.term);
    p.fail_if(sites.error(expr_.args[1]->span, "the standard deviation " + quoted(1) + " is {}",
                          "it must not be negative; give the parameter a lower bound"),
              !(0 <= sd.term), {}, sd.term);
    return p;
  }

  Value stay() {
    const Value x = operand(0);
    Value p = probability(1);
    if (size_ > 1)
      return derived(select(equal(level_, x.term), p.term, (1 - p.term) / p.term.real(size_ - 1)), {&x, &p});
    Value alone = derived(p.term, {&x, &p});
    lowering_.checks.expect_distribution(alone, expr_.span, axis_);
    return alone;
  }

  Value walk() {
    const Value x = operand(0);
    const Value v = probability(1);
    return derived(map(fn::walk, {level_, x.term, v.term, lowering_.level(size_)}), {&x, &v});
  }

  Lowering& lowering_;
  const Expr& expr_;
  const Context& context_;
  AxisId axis_;
  int size_;
  Term level_;
};

}  // namespace

Value lower_distribution(Lowering& lowering, const Expr& expr, const Context& context) {
  Value p = Constructor(lowering, expr, context).build();
  p.is_distribution = true;
  return p;
}

}  // namespace hunch::lower
