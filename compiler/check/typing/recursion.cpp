// A let may call itself only in a way that is sure to end: its first argument steps one way along a range.
#include <cmath>

#include "compiler/check/typing/checker.hpp"

namespace hunch::check {
namespace {

bool is_range(const typed::Model& model, const Type& type) {
  if (!is_level(type)) return false;
  const typed::Domain& domain = model.domains[type.domains[0]];
  if (domain.labelled) return false;
  for (int i = 0; i < domain.size(); ++i) {
    if (domain.numbers[i] != std::floor(domain.numbers[0]) + i) return false;
  }
  return true;
}

bool is_number_of(const Expr& expr, int local) {
  return expr.op == Op::number_of && expr.args[0]->op == Op::local && expr.args[0]->ref == local;
}

}  // namespace

double Checker::recursion_step(const Expr& call) {
  typed::Let& let = model_.lets[call.ref];
  const typed::Local counter = model_.locals[let.arguments[0]];
  if (!is_range(model_, counter.type)) {
    fail(Code::recursion, call.span,
         fmt::format("'{}' calls itself, so its first argument must be a level of a range", let.name),
         fmt::format("count the steps that are left: `let {}(n: 0..20, ...)`", let.name));
  }
  const Expr& passed = call.args[0]->op == Op::level_of ? *call.args[0]->args[0] : *call.args[0];
  double step = 0;
  if ((passed.op == Op::add || passed.op == Op::subtract) && is_number_of(*passed.args[0], let.arguments[0]))
    step = constants_.evaluate(*passed.args[1]).value_or(Value{0})[0];
  if (!(step > 0 && step == std::floor(step) && std::isfinite(step))) {
    fail(Code::recursion, passed.span,
         fmt::format("'{}' calls itself with {}, so it might never end", let.name, quote(passed.span)),
         fmt::format("pass `{0} - 1` or `{0} + 1`, or another whole constant step{1}", counter.name,
                     let.arguments.size() > 1 ? "; the argument that counts has to be the first" : ""));
  }
  if (passed.op == Op::subtract) step = -step;
  if (recursion_steps_.try_emplace(call.ref, step).first->second * step < 0) {
    fail(Code::recursion, passed.span,
         fmt::format("'{}' calls itself with '{}' both raised and lowered, so it might never end", let.name,
                     counter.name),
         "let every call step the same way");
  }
  let.is_recursive = true;
  return step;
}

}  // namespace hunch::check
