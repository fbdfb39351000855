#include "compiler/lower/factors.hpp"

#include <algorithm>

namespace hunch::lower {

using ir::Axes;
using ir::AxisId;
using ir::Graph;
using ir::Term;

namespace {

Axes axes_of(const Factors& factors) {
  Axes axes;
  for (const Factor& factor : factors) axes = ir::unite(std::move(axes), factor.axes());
  return axes;
}

bool known_before_the_row(Term term) { return available(term.node().stage, ir::Stage::episode); }

/// Multiplies first what is known earliest, and then what is smallest.
Term product_of(Graph& graph, Factors factors) {
  std::ranges::stable_sort(factors, {}, [&](const Factor& factor) {
    return std::pair(!known_before_the_row(factor.value), graph.cells(factor.value.axes()));
  });
  Term product = constant(graph, 1);
  for (const Factor& factor : factors) product = product * factor.value;
  return product;
}

/// Drops each distribution whose child nothing else mentions: it sums to 1.
void drop_barren(Factors& factors, const Axes& keep) {
  const auto is_barren = [&](const Factor& factor) {
    const auto mentions_child = [&](const Factor& other) { return ir::contains(other.axes(), factor.child); };
    return factor.child >= 0 && !ir::contains(keep, factor.child) &&
           std::ranges::count_if(factors, mentions_child) == 1;
  };
  for (auto barren = std::ranges::find_if(factors, is_barren); barren != factors.end();
       barren = std::ranges::find_if(factors, is_barren)) {
    factors.erase(barren);
  }
}

/// One step of elimination.
struct Elimination {
  AxisId axis = -1;
  Factors untouched, dense;
  std::optional<Band> band;  ///< Applied to the product of `dense`.
  double cost = 0;
  double cells = 0;  ///< Of the result.
};

Elimination plan_elimination(const Graph& graph, const Factors& factors, AxisId axis, double reads) {
  Elimination step{axis};
  for (const Factor& factor : factors)
    (ir::contains(factor.axes(), axis) ? step.dense : step.untouched).push_back(factor);
  const Axes touched = axes_of(step.dense);
  step.cost = graph.cells(touched);
  step.cells = step.cost / graph.axes[axis].size;
  // Work that need not be repeated on every row is worth a good deal more of it.
  if (std::ranges::all_of(step.dense, [](const Factor& factor) { return known_before_the_row(factor.value); })) {
    step.cost /= reads;
  }
  for (std::size_t i = 0; i < step.dense.size(); ++i) {
    const std::optional<Band> band = step.dense[i].band;
    if (!band || (band->from != axis && band->to != axis)) continue;
    Factors rest = step.dense;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
    if (ir::contains(axes_of(rest), band->from == axis ? band->to : band->from)) continue;
    step.band = band;
    step.dense = std::move(rest);
    step.cost /= graph.axes[axis].size;
    break;
  }
  return step;
}

Term eliminate(Graph& graph, const Elimination& step) {
  if (step.band) {
    const Term product = product_of(graph, step.dense);
    return step.axis == step.band->from ? step.band->forward(product) : step.band->backward(product);
  }
  const auto varies = [&](const Factor& factor) { return factor.value.has(step.axis); };
  for (std::size_t i = 0; step.dense.size() == 2 && std::ranges::all_of(step.dense, varies) && i < 2; ++i) {
    const Factor& move = step.dense[i];
    if (move.parent < 0 || (step.axis != move.parent && step.axis != move.child)) continue;
    return along(step.axis == move.parent ? ir::fn::filter::predict : ir::fn::smoother::retrodict, {step.axis},
                 {move.value, step.dense[1 - i].value});
  }
  return sum(product_of(graph, step.dense), {step.axis});
}

}  // namespace

Axes Factor::axes() const { return ir::unite(ir::unite(value.axes(), scope), child < 0 ? Axes{} : Axes{child}); }

Factors operator+(Factors a, const Factors& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

Factors primal(Factors factors) {
  for (Factor& factor : factors) {
    factor.value = ir::primal(factor.value);
    if (!factor.band) continue;
    for (Term* part : {&factor.band->same, &factor.band->other, &factor.band->near, &factor.band->free}) {
      if (part->exists()) *part = ir::primal(*part);
    }
  }
  return factors;
}

Term contract(Graph& graph, Factors factors, const Axes& keep, double reads) {
  // A factor that is flat along an axis lacks it, so the axes to be summed over are fixed before any is lost.
  drop_barren(factors, keep);
  Axes remaining = ir::without(axes_of(factors), keep);
  while (!remaining.empty()) {
    std::optional<Elimination> best;
    for (const AxisId axis : remaining) {
      Elimination step = plan_elimination(graph, factors, axis, std::max(reads, graph.reads_per_episode));
      if (!best || std::pair(step.cost, step.cells) < std::pair(best->cost, best->cells)) best = std::move(step);
    }
    const Term summed = eliminate(graph, *best);
    remaining = ir::without(std::move(remaining), {best->axis});
    factors = best->untouched + Factors{{summed}};
  }
  return product_of(graph, factors);
}

}  // namespace hunch::lower
