// Parameters that never reach the same cell of an array share one tangent there: that of the first of them. Where the
// sharing changes between an operand and its user, a kernel of runtime/kernel/axes/derivatives.hpp moves the tangents.
#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <tuple>

#include "compiler/ir/term.hpp"
#include "compiler/passes/sparsity.hpp"

namespace hunch::ir {
namespace {

Tangents bit(int n) { return Tangents{1} << n; }

std::vector<int> bits_of(Tangents set) {
  std::vector<int> bits;
  for (; set != 0; set &= set - 1) bits.push_back(std::countr_zero(set));
  return bits;
}

/// For each parameter that shares another's tangent, that other.
using Sharing = std::map<int, int>;

int tangent_of(const Sharing& sharing, int param) { return sharing.contains(param) ? sharing.at(param) : param; }

/// A greedy colouring.
Sharing sharing_for(const Sparsity& sparsity) {
  Sharing sharing;
  std::map<int, Tangents> sharers;
  for (const int param : bits_of(sparsity.axes.empty() ? 0 : sparsity.all())) {
    Tangents met = 0;
    for (const Tangents cell : sparsity.cells) met |= (cell & bit(param)) != 0 ? cell : 0;
    const auto free = std::ranges::find_if(sharers, [&](const auto& entry) { return (entry.second & met) == 0; });
    if (free != sharers.end()) sharing[param] = free->first;
    sharers[tangent_of(sharing, param)] |= bit(param);
  }
  return sharing;
}

/// Where the tangents of an operand's cells go. What a cell lacks is zero, and what the user lacks is never read.
struct Routes {
  std::map<int, Tangents> targets;        ///< Of each tangent, in any cell.
  std::vector<std::map<int, int>> cells;  ///< The target of each of a cell's tangents.
  Tangents from = 0, to = 0;

  [[nodiscard]] bool is_same_in_all_cells() const {
    return std::ranges::all_of(targets, [](const auto& entry) { return std::has_single_bit(entry.second); });
  }
  [[nodiscard]] bool keeps_order() const {
    return std::ranges::equal(targets, bits_of(to), [](const auto& entry, int n) { return entry.second == bit(n); });
  }
};

class Compressor {
 public:
  explicit Compressor(Program& program)
      : graph_(program.graph),
        size_(program.size()),
        sparsity_(find_sparsity(program)),
        sharing_(size_),
        spared_(size_) {
    for (NodeId id = 0; id < size_; ++id) {
      if (graph_[id].tangents != 0 && (program.placements[id].purposes & kernel::for_gradient) != 0)
        active_.push_back(id);
    }
  }

  /// False if nothing has changed.
  bool run(double least_saving) {
    for (const NodeId id : active_) {
      if (graph_[id].is_effect()) continue;
      if (can_share(id)) sharing_[id] = sharing_for(sparsity_[id]);
      spared_[id] = std::popcount(graph_[id].tangents) - std::popcount(own_tangents(id));
    }
    keep_what_pays(least_saving);
    if (std::ranges::all_of(spared_, [](int spared) { return spared == 0; })) return false;
    for (const NodeId id : active_) {
      for (const std::size_t i : operands_of(id)) {
        const NodeId moved = moved_for(id, graph_[id].args[i]);
        graph_.nodes[id].args[i] = moved;
      }
    }
    for (NodeId id = 0; id < size_; ++id) {
      Node& node = graph_.nodes[id];
      if (node.op != Op::read) node.tangents = 0;
      if (node.op != Op::read || sharing_[id].empty()) continue;
      node.function = &fn::derivatives::parameter;
      node.tangents = own_tangents(id);
    }
    graph_.restore_order();
    return true;
  }

 private:
  /// No kernel moves a record's tangents.
  [[nodiscard]] bool can_share(NodeId id) const {
    const auto is_record = [&](NodeId other) { return graph_[other].sort == Sort::record; };
    return !is_record(id) && std::ranges::none_of(graph_[id].args, is_record);
  }

  [[nodiscard]] Tangents own_tangents(NodeId id) const {
    Tangents own = sparsity_[id].all();
    for (const auto& [param, other] : sharing_[id]) own &= ~bit(param);
    return own;
  }

  /// The node whose tangents a user's operands have to fit.
  [[nodiscard]] NodeId receiver(NodeId user) const {
    return graph_[user].op == Op::assign || graph_[user].op == Op::accumulate ? graph_[user].args[0] : user;
  }

  /// The places of the arguments whose derivatives it needs.
  [[nodiscard]] std::vector<std::size_t> operands_of(NodeId id) const {
    const Node& node = graph_[id];
    std::vector<std::size_t> places;
    if (node.op == Op::final || (node.op == Op::call && node.function->family != "score")) return places;
    for (std::size_t i = receiver(id) == id ? 0 : 1; i < node.args.size(); ++i) {
      const Node& operand = graph_[node.args[i]];
      if (operand.tangents != 0 && operand.sort == Sort::real) places.push_back(i);
    }
    return places;
  }

  /// Nodes that would spare tangents, and feed each other, do so together or not at all.
  void keep_what_pays(double least_saving) {
    std::vector<NodeId> leaders(size_);
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader = [&](NodeId id) {
      while (leaders[id] != id) id = leaders[id] = leaders[leaders[id]];
      return id;
    };
    std::vector<double> savings(size_);
    for (const NodeId id : active_) {
      const Node& node = graph_[id];
      const double cells = graph_.visits(node) * rate_of(node.stage);
      if (node.op >= Op::map && node.op != Op::index) savings[id] += spared_[id] * cells;
      if (node.op == Op::final) leaders[leader(id)] = leader(node.args[0]);
      for (const std::size_t i : operands_of(id)) {
        const NodeId operand = node.args[i];
        if (spared_[operand] == 0) continue;
        if (node.function == &fn::sum) savings[operand] += spared_[operand] * cells;
        if (spared_[receiver(id)] > 0) {
          leaders[leader(operand)] = leader(receiver(id));
        } else if (node.function != &fn::sum && node.op != Op::index) {
          const Node& array = graph_[operand];
          savings[operand] -= std::popcount(array.tangents) * graph_.cells(array.axes) * rate_of(array.stage);
        }
      }
    }
    std::vector<double> totals(size_);
    for (const NodeId id : active_) totals[leader(id)] += savings[id];
    for (const NodeId id : active_) {
      if (totals[leader(id)] >= least_saving) continue;
      sharing_[id].clear();
      spared_[id] = 0;
    }
  }

  [[nodiscard]] Routes routes_between(NodeId operand, NodeId user) const {
    Routes routes;
    const Tangents wanted = sparsity_[user].all();
    for (const Tangents cell : sparsity_[operand].cells) {
      std::map<int, int>& own = routes.cells.emplace_back();
      for (const int param : bits_of(cell & wanted)) {
        const int from = tangent_of(sharing_[operand], param);
        const int to = tangent_of(sharing_[user], param);
        own[from] = to;
        routes.targets[from] |= bit(to);
        routes.from |= bit(from);
        routes.to |= bit(to);
      }
    }
    return routes;
  }

  /// The operand, with its tangents where the user has them.
  NodeId moved_for(NodeId user, NodeId operand) {
    const NodeId target = receiver(user);
    if (spared_[operand] == 0 && spared_[target] == 0) return operand;
    const Routes routes = routes_between(operand, target);
    if (routes.keeps_order() && routes.from == routes.to && routes.from == own_tangents(operand)) return operand;
    const bool when_read = graph_[user].function == &fn::sum || graph_[user].op == Op::index;
    const auto [found, is_new] = moved_.try_emplace({operand, routes.cells, when_read});
    if (!is_new) return found->second;

    const Node source = graph_[operand];
    Node node{.op = Op::map, .axes = source.axes, .args = {operand}, .tangents = routes.to, .moved_from = routes.from};
    node.origin = graph_.origin = source.origin;
    node.function = routes.from == 0       ? &fn::primal
                    : routes.keeps_order() ? &fn::derivatives::moved
                    : when_read            ? &fn::derivatives::routed_when_read
                                           : &fn::derivatives::routed;
    if (!routes.keeps_order()) {
      const Axes axes = routes.is_same_in_all_cells() ? Axes{} : sparsity_[operand].axes;
      node.args.push_back(labelled(table_of(routes, axes),
                                   (source.name.empty() ? graph_.origins[source.origin].name : source.name) + "_routes")
                              .id);
      for (const AxisId axis : axes) node.args.push_back(level_at(graph_, axis).id);
    }
    graph_.nodes.push_back(std::move(node));
    return found->second = static_cast<NodeId>(graph_.nodes.size()) - 1;
  }

  /// For each cell over `axes` and each of its tangents, where that goes; or -1.
  Term table_of(const Routes& routes, Axes axes) {
    std::vector<double> table;
    for (std::size_t cell = 0; cell < (axes.empty() ? 1 : routes.cells.size()); ++cell) {
      for (const auto& [from, targets] : routes.targets) {
        const std::map<int, int>& own = routes.cells[cell];
        table.push_back(std::has_single_bit(targets) ? std::countr_zero(targets)
                        : own.contains(from)         ? own.at(from)
                                                     : -1);
      }
    }
    const int columns = std::popcount(routes.from);
    if (!column_axes_.contains(columns))
      column_axes_[columns] = graph_.add_axis("tangent_of_" + std::to_string(columns), columns);
    axes.push_back(column_axes_.at(columns));
    return literal(graph_, axes, std::move(table));
  }

  Graph& graph_;
  NodeId size_;                 ///< Before any are added.
  std::vector<NodeId> active_;  ///< Those that have tangents in the gradient.
  std::vector<Sparsity> sparsity_;
  std::vector<Sharing> sharing_;
  std::vector<int> spared_;  ///< How many tangents fewer each node has.
  std::map<std::tuple<NodeId, std::vector<std::map<int, int>>, bool>, NodeId> moved_;
  std::map<int, AxisId> column_axes_;
};

}  // namespace

void compress_tangents(Program& program, double least_saving) {
  if (!Compressor(program).run(least_saving)) return;
  infer(program.graph);
  find_purposes(program);
}

}  // namespace hunch::ir
