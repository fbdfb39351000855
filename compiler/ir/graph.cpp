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
