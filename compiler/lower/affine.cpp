#include "compiler/lower/affine.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace hunch::lower {
namespace {

/// The level that a part of the conjunction `flag` says that `axis` has.
Term pinned_level(Term flag, AxisId axis) {
  if (flag.applies(fn::both)) {
    const Term found = pinned_level(flag.arg(0), axis);
    return found.exists() ? found : pinned_level(flag.arg(1), axis);
  }
  for (int side = 0; flag.applies(fn::equal) && side < 2; ++side) {
    const Term own = flag.arg(side);
    const Term other = flag.arg(1 - side);
    if (own.node().op == ir::Op::axis && own.has(axis) && !other.has(axis)) return other;
  }
  return {};
}

/// Indexes each part of a conjunction, so that an equality that has become true drops out.
Term index_flag(Term flag, const ir::Substitution& levels) {
  if (flag.applies(fn::both)) return index_flag(flag.arg(0), levels) && index_flag(flag.arg(1), levels);
  if (flag.applies(fn::equal)) return equal(index(flag.arg(0), levels), index(flag.arg(1), levels));
  return index(flag, levels);
}

void pin_axes(Term& flag, Term& value, Axes& axes) {
  std::erase_if(axes, [&](AxisId axis) {
    const Term level = pinned_level(flag, axis);
    if (!level.exists()) return false;
    flag = index_flag(flag, {{axis, level}});
    value = index(value, {{axis, level}});
    return true;
  });
}

class Slopes {
 public:
  Slopes(Term itself, const Terms& arrays) : none_{constant(*itself.graph, 0, Sort::flag), itself.real(0)} {
    for (const Term array : arrays) done_[array.id] = {itself, itself.real(1)};
  }

  Slope of(Term term) {
    if (const auto found = done_.find(term.id); found != done_.end()) return found->second;
    const Slope slope = find(term);
    return done_[term.id] = slope.reached.is(0) ? none_ : slope;
  }

 private:
  static Slope added(const Slope& a, const Slope& b) {
    if (a.reached.is(0) || b.reached.is(0)) return a.reached.is(0) ? b : a;
    if (a.reached.id == b.reached.id) return {a.reached, a.value + b.value};
    return {a.reached || b.reached, a.or_zero() + b.or_zero()};
  }

  static Slope chosen(Term flag, const Slope& yes, const Slope& no) {
    const Term value = yes.reached.is(0) ? no.value : no.reached.is(0) ? yes.value : select(flag, yes.value, no.value);
    return {select(flag, yes.reached, no.reached), value};
  }

  Slope find(Term term) {
    const ir::Node node = term.node();
    const bool is_leaf = node.op < ir::Op::map || node.function == &fn::state_mean || node.sort != Sort::real;
    if (is_leaf) return none_;
    std::vector<Slope> parts;
    for (const ir::NodeId arg : node.args) parts.push_back(of({term.graph, arg}));
    if (std::ranges::all_of(parts, [](const Slope& part) { return part.reached.is(0); })) return none_;

    if (node.op == ir::Op::select) return chosen(term.arg(0), parts[1], parts[2]);
    if (node.op == ir::Op::index) {
      ir::Substitution levels;
      for (int i = 0; i < std::ssize(node.bound); ++i) levels.emplace_back(node.bound[i], term.arg(i + 1));
      return {index_flag(parts[0].reached, levels), index(parts[0].value, levels)};
    }
    if (node.op == ir::Op::list) {
      Slope all = none_;
      for (int i = 0; i < std::ssize(parts); ++i)
        all = chosen(equal(level_at(*term.graph, node.bound[0]), constant(*term.graph, i, Sort::level)), parts[i], all);
      return all;
    }
    const Slope& first = parts[0];
    if (node.function == &fn::sum)
      return {holds_anywhere(first.reached, node.bound), total_where(first.reached, first.value, node.bound)};
    if (node.function == &fn::tabulated) return first;
    if (node.function == &fn::add) return added(first, parts[1]);
    if (node.function == &fn::subtract) return added(first, {parts[1].reached, -parts[1].value});
    if (node.function == &fn::negate) return {first.reached, -first.value};
    if (node.function == &fn::divide) return {first.reached, first.value / term.arg(1)};
    if (node.function != &fn::multiply) throw std::logic_error("a term is not affine in a real state");
    return first.reached.is(0) ? Slope{parts[1].reached, term.arg(0) * parts[1].value}
                               : Slope{first.reached, first.value * term.arg(1)};
  }

  Slope none_;
  std::map<ir::NodeId, Slope> done_;
};

}  // namespace

Slope slope_of(Term term, const Terms& arrays, const Axes& own, const Axes& entry) {
  Term itself = constant(*term.graph, 1, Sort::flag);
  for (std::size_t i = 0; i < own.size(); ++i)
    itself = itself && equal(level_at(*term.graph, own[i]), level_at(*term.graph, entry[i]));
  return Slopes(itself, arrays).of(term);
}

Term total_where(Term flag, Term value, Axes axes) {
  pin_axes(flag, value, axes);
  return sum(select(flag, value, 0), ir::unite(axes, {}));
}

Term holds_anywhere(Term flag, Axes axes) {
  Term unused = flag.real(0);
  pin_axes(flag, unused, axes);
  return any_of(flag, axes);
}

}  // namespace hunch::lower
