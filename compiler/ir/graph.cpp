#include "compiler/ir/graph.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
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

AxisId Graph::add_axis(std::string name, int size) {
  axes.push_back({std::move(name), size});
  return static_cast<AxisId>(axes.size()) - 1;
}

double Graph::cells(const Axes& of) const {
  double product = 1;
  for (const AxisId axis : of) product *= axes[axis].size;
  return product;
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

std::string print(const Graph& graph) {
  constexpr std::array ops{"constant", "axis",  "literal", "context", "read",   "carried", "final",  "map",
                           "select",   "index", "list",    "reduce",  "others", "call",    "assign", "accumulate"};
  constexpr std::array stages{"constant", "params", "data", "episode", "row", "backward", "late", "summary"};
  const auto named = [&](const Axes& axes) {
    std::vector<std::string> names;
    for (const AxisId axis : axes) names.push_back(graph.axes[axis].name);
    return fmt::format("[{}]", fmt::join(names, ", "));
  };
  std::string text;
  NodeId id = 0;
  for (const Node& node : graph.nodes) {
    std::string detail = node.function != nullptr ? std::string(node.function->spelling) : node.text;
    if (node.op == Op::constant) detail = fmt::format("{}", node.number);
    if (!node.bound.empty()) detail += named(node.bound);
    text +=
        fmt::format("%{} {}{} = {} {}({}) @{}\n", id++, node.name, named(node.axes), ops.at(static_cast<int>(node.op)),
                    detail, fmt::join(node.args, ", "), stages.at(static_cast<int>(node.stage)));
  }
  return text;
}

}  // namespace hunch::ir
