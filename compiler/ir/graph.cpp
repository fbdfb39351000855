#include "compiler/ir/graph.hpp"

#include <algorithm>
#include <bit>

namespace hunch::ir {

Stage join(Stage a, Stage b) {
  const auto [early, late] = std::minmax(a, b);
  const bool sides_meet = (early == Stage::params && late == Stage::data) ||  //
                          (early == Stage::data && late == Stage::episode);
  return sides_meet ? Stage::row : late;
}

double rate_of(Stage stage) {
  constexpr double usual_rows = 200;
  if (stage == Stage::constant || stage == Stage::data) return 0;
  return stage == Stage::params || stage == Stage::summary ? 1 / usual_rows : 1;
}

NodeId Graph::intern(Node node) {
  const auto id = static_cast<NodeId>(nodes.size());
  if (node.op != Op::final) {
    for (const NodeId arg : node.args) node.stage = join(node.stage, nodes[arg].stage);
  }
  if (!node.is_effect()) {
    Key key{node.op,
            node.sort,
            node.args,
            node.axes,
            node.bound,
            node.function,
            std::bit_cast<std::uint64_t>(node.number),
            node.ref,
            node.text,
            node.stage,
            node.variation};
    const auto [found, added] = interned_.emplace(std::move(key), id);
    if (!added) return found->second;
  }
  node.origin = origin;
  nodes.push_back(std::move(node));
  return id;
}

AxisId Graph::add_axis(std::string name, int size, int domain) {
  axes.push_back({std::move(name), size, domain});
  return static_cast<AxisId>(axes.size()) - 1;
}

const Function& Graph::adopt(const Function& function, const std::string& name) {
  auto& [key, kept] = *adopted_.try_emplace({function.family, name}, function).first;
  kept.name = key.second;
  return kept;
}

double Graph::visits(const Node& node) const {
  if (node.op != Op::reduce) return cells(node.axes);
  return cells(node.axes) * (node.function->reads > 0 ? node.function->reads : cells(node.bound));
}

int Graph::derivatives_of(const Node& node) const {
  if (node.function == &fn::derivatives::moved || node.function == &fn::derivatives::routed_when_read) return 0;
  const bool scatters = node.function == &fn::sum && nodes[node.args[0]].function == &fn::derivatives::routed_when_read;
  return std::popcount(scatters ? nodes[node.args[0]].moved_from : node.tangents);
}

void Graph::restore_order() {
  std::vector<NodeId> new_ids(nodes.size(), -1);
  std::vector<Node> ordered;
  const auto place = [&](const auto& self, NodeId id) -> NodeId {
    if (id < 0) return id;
    if (new_ids[id] >= 0) return new_ids[id];
    for (NodeId& arg : nodes[id].args) arg = self(self, arg);
    for (NodeId& guard : nodes[id].guards) guard = self(self, guard);
    ordered.push_back(std::move(nodes[id]));
    return new_ids[id] = static_cast<NodeId>(ordered.size()) - 1;
  };
  const auto renumber = [&](NodeId& id) { id = place(place, id); };
  for (NodeId id = 0; id < std::ssize(nodes); ++id) place(place, id);
  for (Slot& slot : slots) {
    renumber(slot.node);
    std::ranges::for_each(slot.effects, renumber);
  }
  std::ranges::for_each(roots, renumber);
  renumber(sweep);
  renumber(ends_episode);
  nodes = std::move(ordered);
  indexed.clear();
  interned_.clear();
}

double Graph::cells(const Axes& of) const {
  double product = 1;
  for (const AxisId axis : of) product *= axes[axis].size;
  return product;
}

bool is_renaming(const Node& node, const Graph& graph) {
  return node.op == Op::index && node.axes.size() == graph[node.args[0]].axes.size() &&
         std::all_of(node.args.begin() + 1, node.args.end(), [&](NodeId level) { return graph[level].op == Op::axis; });
}

bool contains(const std::vector<int>& items, int item) { return std::ranges::find(items, item) != items.end(); }

Axes unite(Axes a, const Axes& b) {
  a.insert(a.end(), b.begin(), b.end());
  std::ranges::sort(a);
  a.erase(std::unique(a.begin(), a.end()), a.end());
  return a;
}

Axes without(Axes a, const Axes& b) {
  std::erase_if(a, [&](AxisId axis) { return contains(b, axis); });
  return a;
}

}  // namespace hunch::ir
