#include "compiler/lower/hgf.hpp"

#include <fmt/format.h>

#include "compiler/lower/density.hpp"
#include "compiler/lower/filter.hpp"

namespace hunch::lower {
namespace {

constexpr const char* missing_hint = "say what happens then, with `if known(...) then ... else ...`";

/// The slope of a term that is affine in x.
Term slope_of(Term term, Term x, std::map<ir::NodeId, Term>& done) {
  if (term.id == x.id) return x.real(1);
  if (const auto found = done.find(term.id); found != done.end()) return found->second;
  if (!depends_on(term, x)) return x.real(0);
  const auto slope = [&](int i) { return slope_of(term.arg(i), x, done); };
  const ir::Node node = term.node();
  Term result;
  if (node.op == ir::Op::select) {
    result = select(term.arg(0), slope(1), slope(2));
  } else if (node.function == &fn::add || node.function == &fn::subtract) {
    result = node.function == &fn::add ? slope(0) + slope(1) : slope(0) - slope(1);
  } else if (node.function == &fn::negate) {
    result = -slope(0);
  } else if (node.function == &fn::multiply) {
    result = depends_on(term.arg(0), x) ? slope(0) * term.arg(1) : term.arg(0) * slope(1);
  } else if (node.function == &fn::divide) {
    result = slope(0) / term.arg(1);
  } else {
    throw std::logic_error("a volatility is not affine in its parent");
  }
  return done[term.id] = result;
}

}  // namespace

void Hgf::run() {
  lowering_.filter().anything_seen();
  for (int state = 0; state < std::ssize(lowering_.model.states); ++state) update(state);
}

Gaussian Hgf::previous(int state) {
  if (const auto found = previous_.find(state); found != previous_.end()) return found->second;
  const typed::State& declared = lowering_.model.states[state];
  const InDeclaration scope(lowering_, declared);
  const Term starts = lowering_.row.starts_sequence;
  const Density start = lower_density(lowering_, *declared.start);
  lowering_.checks.require(start.status, declared.start->span,
                           fmt::format("the start of the state '{}'", declared.name), missing_hint, {starts});
  const auto slot = [&](const char* role, Term value) {
    return carry(lowering_.graph, declared.name + role, Sort::real, {}, Stage::data, starts, value);
  };
  const Gaussian slots{slot("_mean", start.arguments[0]), slot("_variance", square(start.arguments[1]))};
  lowering_.later([=, this] {
    assign(slots.mean, belief(state).mean);
    assign(slots.variance, belief(state).variance);
  });
  return previous_[state] = slots;
}

Term Hgf::log_volatility(int state) {
  if (const auto found = log_volatilities_.find(state); found != log_volatilities_.end()) return found->second;
  const typed::State& declared = lowering_.model.states[state];
  Value v = lowering_.value(*declared.step);
  lowering_.checks.reject_nan(v, Value(v), *declared.step, {});
  lowering_.checks.require(v, declared.step->span, fmt::format("the step of the state '{}'", declared.name),
                           missing_hint, {});
  return log_volatilities_[state] = v.term;
}

Gaussian Hgf::forecast(int state) {
  const typed::State& declared = lowering_.model.states[state];
  const Gaussian before = previous(state);
  if (!declared.step) return before;
  const InDeclaration scope(lowering_, declared);
  const Term diffusion = named(exp(log_volatility(state)), declared.name + "_diffusion");
  return {before.mean,
          named(map(fn::hgf::forecast_variance, {before.variance, diffusion}), declared.name + "_forecast_variance")};
}

/// The variance of a real observation about its state; does not exist for a binary one.
Term Hgf::noise(int observation) {
  const Expr& right = *lowering_.model.observations[observation].distribution;
  return right.type.kind == typed::Type::Kind::density ? square(lower_density(lowering_, right).arguments[1]) : Term{};
}

Hgf::Message Hgf::from_observation(int observation) {
  const typed::Likelihood& declared = lowering_.model.observations[observation];
  const Evidence y = lowering_.filter().evidence(observation);
  const Term mean = previous(declared.real_state).mean;
  const InDeclaration scope(lowering_, declared);
  if (const Term variance = noise(observation); variance.exists()) {
    const Term precision = labelled(1 / variance, declared.name + "_precision");
    return {precision, map(fn::hgf::real_error, {y.subject, mean, precision}), y.seen};
  }
  const Term p = named(map(fn::sigmoid, {mean}), declared.name + "_forecast");
  return {map(fn::hgf::binary_gain, {p}), map(fn::hgf::binary_error, {map(fn::number, {y.subject}), p}), y.seen};
}

Hgf::Message Hgf::from_child(int child) {
  const typed::State& declared = lowering_.model.states[child];
  const Update below = update(child);
  const Gaussian expected = forecast(child);
  const InDeclaration scope(lowering_, declared);
  const Term v = log_volatility(child);
  std::map<ir::NodeId, Term> slopes;
  const Term kappa = slope_of(v, previous(declared.parent).mean, slopes);
  const Term w = named(exp(v) / expected.variance, declared.name + "_weight");
  const Term delta = named(
      map(fn::hgf::volatility_error, {below.belief.mean, below.belief.variance, expected.mean, expected.variance}),
      declared.name + "_volatility_error");
  return {map(fn::hgf::child_gain, {kappa, w, delta}), map(fn::hgf::child_error, {kappa, w, delta}), below.updated};
}

Hgf::Update Hgf::update(int state) {
  if (const auto found = updates_.find(state); found != updates_.end()) return found->second;
  const typed::Model& model = lowering_.model;
  const Gaussian expected = forecast(state);
  std::vector<Message> messages;
  for (int o = 0; o < std::ssize(model.observations); ++o) {
    if (model.observations[o].real_state == state) messages.push_back(from_observation(o));
  }
  for (int child = 0; child < std::ssize(model.states); ++child) {
    if (model.states[child].parent == state) messages.push_back(from_child(child));
  }

  const typed::State& declared = model.states[state];
  const InDeclaration scope(lowering_, declared);
  Message all{lowering_.real(0), lowering_.real(0), lowering_.flag(false)};
  for (const Message& message : messages) {
    all = {all.gain + select(message.sent, message.gain, 0), all.error + select(message.sent, message.error, 0),
           all.sent || message.sent};
  }
  const Term shrinkage = named(map(fn::hgf::shrinkage, {expected.variance, all.gain}), declared.name + "_shrinkage");
  const Term variance = named(expected.variance / shrinkage, declared.name + "_variance");
  const int site = lowering_.sites.error(
      "bad_precision", declared.span,
      fmt::format("the precision of the state '{}' is {{}}, which is not positive and finite", declared.name),
      "the Gaussian approximation fails when the volatility is too high; lower it, or narrow its parameter's bounds");
  lowering_.checks.raise(site, map(fn::hgf::bad_precision, {shrinkage, expected.variance}));
  const Term mean = map(fn::hgf::updated_mean, {expected.mean, variance, all.error});
  return updates_[state] = {{named(mean, declared.name + "_mean"), variance}, all.sent};
}

Value Hgf::log_evidence(const std::vector<int>& observations) {
  Value log_p{lowering_.real(0), lowering_.flag(false)};
  std::map<int, Gaussian> conditioned;
  for (const int o : observations) {
    const Evidence y = lowering_.filter().evidence(o);
    const int state = lowering_.model.observations[o].real_state;
    log_p.known = log_p.known || y.seen;
    const Term variance = state < 0 ? Term{} : noise(o);
    if (!variance.exists()) {
      log_p.term = log_p.term + y.log_factor;
      continue;
    }
    // Real observations of one state are correlated through it, so each is forecast given those before.
    Gaussian& x = conditioned.try_emplace(state, forecast(state)).first->second;
    const Gaussian expected{x.mean, x.variance + variance};
    log_p.term =
        log_p.term + select(y.seen, map(fn::hgf::log_forecast, {y.subject, expected.mean, expected.variance}), 0);
    const Term gain = x.variance / expected.variance;
    x = {select(y.seen, x.mean + gain * (y.subject - x.mean), x.mean), select(y.seen, gain * variance, x.variance)};
  }
  return log_p;
}

}  // namespace hunch::lower
