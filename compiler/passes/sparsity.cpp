#include "compiler/passes/sparsity.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "compiler/ir/evaluate.hpp"

namespace hunch::ir {
namespace {

// Beyond these, whatever reaches one cell is taken to reach them all.
constexpr double most_cells = 1024;
constexpr int most_rounds = 16;

class SparsityFinder {
 public:
  explicit SparsityFinder(const Program& program)
      : program_(program), graph_(program.graph), found_(graph_.nodes.size()) {}

  std::vector<Sparsity> find() {
    for (int round = 0; go_through(round < most_rounds); ++round) {
    }
    return std::move(found_);
  }

 private:
  /// True if a slot has changed.
  bool go_through(bool by_cell) {
    bool changed = false;
    const auto add_to_slot = [&](NodeId slot, const Sparsity& more) {
      const Sparsity both = united(found_[slot], more);
      if (both == found_[slot]) return;
      found_[slot] = by_cell ? both : uniform(both.all());
      changed = true;
    };
    for (NodeId id = 0; id < program_.size(); ++id) {
      const Node& node = graph_[id];
      if (node.tangents == 0 || (program_.placements[id].purposes & kernel::for_gradient) == 0) continue;
      if (node.op == Op::carried) {
        if (!node.args.empty()) add_to_slot(id, found_[node.args[1]]);
      } else if (node.op == Op::assign) {
        add_to_slot(node.args[0], found_[node.args[1]]);
      } else if (node.op == Op::accumulate) {
        add_to_slot(node.args[0], uniform(found_[node.args[1]].all()));
      } else {
        found_[id] = of_value(node);
      }
    }
    return changed;
  }

  [[nodiscard]] Sparsity of_value(const Node& node) const {
    if (node.op == Op::read) return of_parameter(node);
    if (node.op == Op::index) return of_index(node);
    if (node.op == Op::final) return found_[node.args[0]];
    Sparsity all;
    for (const NodeId arg : node.args) all = united(all, found_[arg]);
    Axes axes;
    for (const NodeId arg : node.args) axes = unite(std::move(axes), found_[arg].axes);
    if (node.op == Op::list) {
      return tabulated(unite(axes, node.bound), all,
                       [&](const Levels& at) { return cell(found_[node.args[at.at(node.bound[0])]], at); });
    }
    if (node.op == Op::select && graph_[node.args[0]].stage == Stage::constant) {
      return tabulated(unite(axes, graph_[node.args[0]].axes), all, [&](const Levels& at) {
        const std::optional<double> holds = constant_cell(graph_, node.args[0], at);
        return cell(holds ? found_[node.args[*holds != 0 ? 1 : 2]] : all, at);
      });
    }
    return merged(all, node.op == Op::call ? all.axes : node.bound);
  }

  [[nodiscard]] Sparsity of_parameter(const Node& node) const {
    const auto first = static_cast<std::size_t>(graph_[node.args[0]].number);
    return tabulated(node.axes, uniform(node.tangents), [&](const Levels& at) {
      return Tangents{1} << (first + position_of(graph_, node.bound, at)) % tangents_per_pass;
    });
  }

  [[nodiscard]] Sparsity of_index(const Node& node) const {
    const auto level_of = [&](AxisId axis) {
      return node.args[1 + (std::ranges::find(node.bound, axis) - node.bound.begin())];
    };
    Axes unknown = node.bound;
    std::erase_if(unknown, [&](AxisId axis) { return graph_[level_of(axis)].stage == Stage::constant; });
    const Sparsity array = merged(found_[node.args[0]], unknown);
    const Axes passing = without(array.axes, node.bound);
    const Axes known = without(array.axes, passing);
    Axes axes = passing;
    for (const AxisId axis : known) axes = unite(std::move(axes), graph_[level_of(axis)].axes);
    return tabulated(axes, array, [&](const Levels& at) {
      Levels source = at;
      for (const AxisId axis : known) {
        const double level = constant_cell(graph_, level_of(axis), at).value_or(-1);
        if (!(level >= 0 && level < graph_.axes[axis].size)) return array.all();
        source[axis] = static_cast<int>(level);
      }
      return cell(array, source);
    });
  }

  static Sparsity uniform(Tangents tangents) { return {{}, {tangents}}; }

  [[nodiscard]] Tangents cell(const Sparsity& sparsity, const Levels& at) const {
    return sparsity.cells[position_of(graph_, sparsity.axes, at)];
  }

  [[nodiscard]] Sparsity united(const Sparsity& a, const Sparsity& b) const {
    if (a.axes.empty() && b.axes.empty()) return uniform(a.all() | b.all());
    return tabulated(unite(a.axes, b.axes), uniform(a.all() | b.all()),
                     [&](const Levels& at) { return cell(a, at) | cell(b, at); });
  }

  /// What reaches any cell along some axes.
  [[nodiscard]] Sparsity merged(const Sparsity& sparsity, const Axes& along) const {
    const Axes rest = without(sparsity.axes, along);
    return rest == sparsity.axes ? sparsity : simplest(projected(sparsity, rest));
  }

  [[nodiscard]] Sparsity projected(const Sparsity& sparsity, const Axes& onto) const {
    Sparsity result{onto, std::vector<Tangents>(static_cast<std::size_t>(graph_.cells(onto)))};
    for_each_cell(graph_, sparsity.axes,
                  [&](const Levels& at) { result.cells[position_of(graph_, onto, at)] |= cell(sparsity, at); });
    return result;
  }

  /// Without the axes along which nothing changes.
  [[nodiscard]] Sparsity simplest(Sparsity sparsity) const {
    for (const AxisId axis : Axes(sparsity.axes)) {
      Sparsity rest = projected(sparsity, without(sparsity.axes, {axis}));
      bool is_same = true;
      for_each_cell(graph_, sparsity.axes,
                    [&](const Levels& at) { is_same = is_same && cell(rest, at) == cell(sparsity, at); });
      if (is_same) sparsity = std::move(rest);
    }
    return sparsity;
  }

  [[nodiscard]] Sparsity tabulated(const Axes& axes, const Sparsity& bound,
                                   const std::function<Tangents(const Levels&)>& reach) const {
    if (graph_.cells(axes) > most_cells) return uniform(bound.all());
    Sparsity result{axes, {}};
    for_each_cell(graph_, axes, [&](const Levels& at) { result.cells.push_back(reach(at)); });
    return simplest(std::move(result));
  }

  const Program& program_;
  const Graph& graph_;
  std::vector<Sparsity> found_;
};

}  // namespace

Tangents Sparsity::all() const { return std::reduce(cells.begin(), cells.end(), Tangents{0}, std::bit_or()); }

std::vector<Sparsity> find_sparsity(const Program& program) { return SparsityFinder(program).find(); }

}  // namespace hunch::ir
