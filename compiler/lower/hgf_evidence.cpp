// The probability of a row's real observations of real states. They are jointly Gaussian, so each is forecast given
// those before it, as in a Kalman filter.
#include "compiler/lower/density.hpp"
#include "compiler/lower/filter.hpp"
#include "compiler/lower/hgf.hpp"

namespace hunch::lower {

Term Hgf::variance_of(const Expr& affine) {
  const Term a = lowering_.value(affine).term;
  Term variance = lowering_.real(0);
  for (const int state : lowering_.state_graph.mentions(affine).real) {
    const Slope by = slope(a, state);
    variance =
        variance + total_where(by.reached, square(by.value) * as_named(state, forecast(state).variance), naming(state));
  }
  return variance;
}

Term Hgf::log_evidence(const std::vector<int>& observations) {
  const Term zero = lowering_.real(0);
  // Given the observations so far: each state's move from its forecast, and the covariance. That is `independent` less
  // `explained`, whose second state has its second set of axes.
  std::map<int, Term> moves, independent;
  std::map<int, std::map<int, Term>> explained;
  Term log_p = zero;
  for (const int o : observations) {
    const typed::Likelihood& declared = model_.observations[o];
    if (declared.link.form != typed::Link::Form::normal) continue;
    const Evidence y = lowering_.filter().evidence(o);
    const InDeclaration scope(lowering_, declared);
    const Member normal = lower_member(lowering_, *declared.distribution);
    const Term noise = square(normal.arguments[1]);

    std::map<int, Term> slopes, covariances;
    for (const int state : lowering_.state_graph.mentions(*declared.link.affine).real) {
      const Term by = slopes[state] = slope(normal.arguments[0], state).or_zero();
      const Term own = by * independent.try_emplace(state, as_named(state, forecast(state).variance)).first->second;
      Term& with_y = covariances.try_emplace(state, zero).first->second;
      with_y = with_y + own;
      for (const auto& [other, between] : explained[state]) {
        Term& with_other = covariances.try_emplace(other, zero).first->second;
        with_other = with_other - rename(sum(by * between, naming(state)), naming(other, 1), naming(other));
      }
    }
    Gaussian expected{normal.arguments[0], noise};
    for (const auto& [state, by] : slopes) {
      if (moves.contains(state)) expected.mean = expected.mean + sum(by * moves[state], naming(state));
      expected.variance = sum(by * covariances[state], naming(state)) + expected.variance;
    }
    log_p = log_p + select(y.seen, map(fn::hgf::log_forecast, {y.subject, expected.mean, expected.variance}), 0);

    for (const auto& [state, with_y] : covariances) {
      const Term gain = select(y.seen, with_y / expected.variance, 0);
      Term& move = moves.try_emplace(state, zero).first->second;
      move = move + select(y.seen, gain * (y.subject - expected.mean), 0);
      // A lone number stays independent, and then nothing need be subtracted, which could cancel.
      if (covariances.size() == 1 && naming(state).empty() && explained[state].empty()) {
        independent[state] = select(y.seen, independent[state] / expected.variance * noise, independent[state]);
        continue;
      }
      for (const auto& [other, with_other] : covariances) {
        Term& between = explained[state].try_emplace(other, zero).first->second;
        between = between + select(y.seen, gain * rename(with_other, naming(other), naming(other, 1)), 0);
      }
    }
  }
  return log_p;
}

}  // namespace hunch::lower
