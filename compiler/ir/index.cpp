// Indexing, which substitutes levels for axes.
#include <algorithm>
#include <map>
#include <set>

#include "compiler/ir/term.hpp"

namespace hunch::ir {
namespace {

Substitution substitution_of(Term term) {
  Substitution levels;
  const Axes bound = term.node().bound;
  for (int i = 0; i < std::ssize(bound); ++i) levels.emplace_back(bound[i], term.arg(i + 1));
  return levels;
}

bool is_cellwise(Term term) {
  return (term.node().op == Op::map && !fn::is_seal(term.node().function) && term.node().ref < 0) ||
         term.node().op == Op::select;
}

Term with_operands(const Node& node, const Terms& args) {
  if (node.op == Op::select) return select(args[0], args[1], args[2]);
  if (node.function == &fn::equal) return equal(args[0], args[1]);
  if (node.function == &fn::multiply) return args[0] * args[1];
  return map(*node.function, args, node.stage >= Stage::backward ? node.stage : Stage::constant);
}

Term index_operands(Term base, const Substitution& levels) {
  const Node node = base.node();
  Terms args;
  for (const NodeId arg : node.args) args.push_back(index({base.graph, arg}, levels));
  return with_operands(node, args);
}

Term compose(Term inner, const Substitution& outer) {
  Substitution levels = substitution_of(inner);
  for (auto& [axis, level] : levels) level = index(level, outer);
  for (const auto& entry : outer) {
    if (!contains(inner.node().bound, entry.first)) levels.push_back(entry);
  }
  return index(inner.arg(0), std::move(levels));
}

std::optional<Term> simplify_index(Term base, const Substitution& levels) {
  const Op op = base.node().op;
  if (op == Op::axis) return levels[0].second;
  if (op == Op::index) return compose(base, levels);
  // Arithmetic on levels costs nothing, and later passes look for it.
  const bool is_of_levels = base.node().sort != Sort::real || base.applies(fn::bernoulli::sign);
  if (is_cellwise(base) && is_of_levels && base.node().stage == Stage::constant) {
    return index_operands(base, levels);
  }
  if (!std::ranges::all_of(levels, [](const auto& entry) { return entry.second.constant().has_value(); })) {
    return std::nullopt;
  }
  if (is_cellwise(base)) return index_operands(base, levels);
  if (op == Op::list) {
    for (const auto& [axis, level] : levels) {
      if (axis == base.node().bound[0]) return index(base.arg(static_cast<int>(level.node().number)), levels);
    }
  }
  if (op == Op::literal && levels.size() == base.node().axes.size()) {
    const Term flat = index(position(*base.graph, base.axes()), levels);
    return base.real(base.graph->literals[base.node().ref][static_cast<std::size_t>(flat.node().number)]);
  }
  return std::nullopt;
}

class CellPicker {
 public:
  CellPicker(AxisId axis, Term level) : axis_(axis), level_(level) {}

  /// It is computed whole, with all that it is made from.
  void need(Term term) {
    for (std::vector<NodeId> waiting{term.id}; !waiting.empty();) {
      const Node& node = (*term.graph)[waiting.back()];
      const bool is_new = needed_.insert(waiting.back()).second;
      waiting.pop_back();
      if (is_new && node.stage == Stage::row) waiting.insert(waiting.end(), node.args.begin(), node.args.end());
    }
  }

  /// A total along the axis, for one, needs every cell of its terms.
  void need_what_all_cells_share(Term term) {
    if (!can_enter(term)) return need(term);
    if (!visited_.insert(term.id).second) return;
    for (int i = 0; i < std::ssize(term.node().args); ++i) need_what_all_cells_share(term.arg(i));
  }

  Term pick(Term term) {
    if (!can_enter(term) || needed_.contains(term.id)) return index(term, {{axis_, level_}});
    if (const auto found = picked_.find(term.id); found != picked_.end()) return found->second;
    Terms args;
    for (int i = 0; i < std::ssize(term.node().args); ++i) args.push_back(pick(term.arg(i)));
    const Node node = term.node();
    const Term cell = node.op == Op::reduce ? along(fn::sum, node.bound, args) : with_operands(node, args);
    return picked_[term.id] = node.name.empty() ? cell : labelled(cell, "own_" + node.name);
  }

 private:
  [[nodiscard]] bool can_enter(Term term) const {
    return term.has(axis_) && term.node().stage == Stage::row && (is_cellwise(term) || term.applies(fn::sum));
  }

  AxisId axis_;
  Term level_;
  std::set<NodeId> needed_, visited_;
  std::map<NodeId, Term> picked_;
};

}  // namespace

Term one_cell(Term array, AxisId axis, Term level, const Terms& others) {
  if (!level.axes().empty()) return index(array, {{axis, level}});
  CellPicker picker(axis, level);
  for (const Term other : others) picker.need(other);
  picker.need_what_all_cells_share(array);
  return picker.pick(array);
}

Term index(Term base, Substitution levels, Indexing indexing) {
  Graph& graph = *base.graph;
  std::erase_if(levels, [&](const auto& entry) {
    return !base.has(entry.first) || (entry.second.node().op == Op::axis && entry.second.has(entry.first));
  });
  if (levels.empty()) return base;
  std::ranges::sort(levels, {}, [](const auto& entry) { return entry.first; });

  Node node{.op = Op::index,
            .sort = base.node().sort,
            .args = {base.id},
            .record = base.node().record,
            .never_nan = base.node().never_nan};
  for (const auto& [axis, level] : levels) {
    node.bound.push_back(axis);
    node.args.push_back(level.id);
    node.axes = unite(std::move(node.axes), level.node().axes);
  }
  node.axes = unite(std::move(node.axes), without(base.axes(), node.bound));

  if (indexing == Indexing::of_the_array && is_cellwise(base)) return {&graph, graph.intern(std::move(node))};
  const auto key = std::tuple(base.id, node.bound, node.args);
  if (const auto done = graph.indexed.find(key); done != graph.indexed.end()) return {&graph, done->second};
  const auto simpler = simplify_index(base, levels);
  const NodeId id = simpler ? simpler->id : graph.intern(std::move(node));
  graph.indexed.emplace(key, id);
  return {&graph, id};
}

Term push_index(Term term) {
  if (term.node().op != Op::index || !is_cellwise(term.arg(0))) return term;
  return index_operands(term.arg(0), substitution_of(term));
}

Term rename(Term base, const Axes& from, const Axes& to) {
  Substitution levels;
  for (std::size_t i = 0; i < from.size(); ++i) levels.emplace_back(from[i], level_at(*base.graph, to[i]));
  return index(base, std::move(levels));
}

}  // namespace hunch::ir
