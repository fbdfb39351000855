#include "runtime/report/draw/diagram.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "runtime/report/draw/layers.hpp"
#include "runtime/report/draw/words.hpp"

namespace hunch::report {
namespace {

constexpr std::size_t most_nodes = 80, most_edges = 300;
constexpr double node_height = 52, layer_pitch = 98, node_gap = 44, widest_node = 230;

/// Kinds differ in outline as well as in colour, and each node names its kind.
struct Look {
  const char* word;
  const char* fill;
  Pen pen;
  double corner;
};

Look look_of(Diagram::Kind kind) {
  switch (kind) {
    case Diagram::Kind::input: return {"input", "#f0f0f0", {colour::grey}, 0};
    case Diagram::Kind::table: return {"table", "#fdf0d2", {"#b07a00", 1.2}, 0};
    case Diagram::Kind::state: return {"state", "#ffffff", {colour::blue, 2}, node_height / 2};
    case Diagram::Kind::memory: return {"memory", "#ffffff", {colour::green, 2}, 8};
    case Diagram::Kind::observation: return {"observed", "#cfe6f4", {colour::blue, 2}, node_height / 2};
    case Diagram::Kind::response: return {"response", "#fbdfc9", {colour::vermilion, 2.6}, 8};
    case Diagram::Kind::readout: break;
  }
  return {"readout", "#ffffff", {colour::grey, 1, "2 2"}, 8};
}

std::string kind_line(const Diagram::Node& node) {
  return look_of(node.kind).word + (node.detail.empty() ? "" : ", " + node.detail);
}

std::string param_line(const Diagram::Node& node) { return fmt::format("{}", fmt::join(node.params, ", ")); }

double node_width(const Diagram::Node& node) {
  const double text =
      std::max({text_width(node.name, 14), text_width(kind_line(node), 10), text_width(param_line(node), 10)});
  return std::clamp(text + 30, 90.0, widest_node);
}

void draw_node(Svg& svg, const Diagram::Node& node, const Box& box) {
  const Look look = look_of(node.kind);
  svg.rectangle(box, look.fill, look.pen, look.corner);
  const double x = box.centre().x;
  const double y = box.centre().y - (node.params.empty() ? 7 : 13);
  const double room = box.width - 24;
  svg.text({x, y}, node.name, {.align = Align::centre, .size = 13, .bold = true, .room = room});
  svg.text({x, y + 15}, kind_line(node), {.align = Align::centre, .size = 10, .colour = "#555555", .room = room});
  svg.text({x, y + 28}, param_line(node), {.align = Align::centre, .size = 10, .colour = "#00558a", .room = room});
}

Pen edge_pen(const Diagram::Edge& edge) { return {"#444444", 1.2, edge.lagged ? "5 3" : ""}; }

void draw_loop(Svg& svg, const Box& box, const Diagram::Edge& edge) {
  const Point side{box.right(), box.centre().y};
  svg.path(fmt::format("M{}c26 -16 28 26 6 17", spelt({side.x - 1, side.y - 8})), edge_pen(edge));
  svg.path(fmt::format("M{}l8.5 -1.2l-2.2 6.6z", spelt({side.x - 1, side.y + 7})), {""}, "#444444");
}

double top_of(int layer) { return 12 + layer_pitch * layer; }

/// Where each edge meets its two nodes: spread along their sides, in the order of where the edges go next.
std::vector<std::array<double, 2>> spread_ends(const std::vector<Diagram::Edge>& edges, const Layering& layering,
                                               const std::vector<Box>& boxes) {
  std::vector<std::array<double, 2>> ends(edges.size());
  for (std::size_t side = 0; side < 2 * boxes.size(); ++side) {
    const std::size_t node = side / 2;
    std::vector<std::tuple<double, std::size_t, std::size_t>> met;
    for (std::size_t e = 0; e < edges.size(); ++e) {
      const auto& route = layering.routes[e];
      if (route.empty() || (edges[e].from != node && edges[e].to != node)) continue;
      const Layering::Place next = edges[e].from == node ? route[1] : route[route.size() - 2];
      if ((next.layer > layering.nodes[node].layer) == (side % 2 == 1))
        met.emplace_back(next.x, e, edges[e].from == node ? 0 : 1);
    }
    std::ranges::sort(met);
    const auto count = static_cast<double>(met.size());
    const double pitch = std::min(22.0, (boxes[node].width - 36) / count);
    double x = boxes[node].centre().x - pitch * (count - 1) / 2;
    for (const auto& [toward, edge, end] : met) ends[edge].at(end) = std::exchange(x, x + pitch);
  }
  return ends;
}

void draw_edge(Svg& svg, std::vector<Layering::Place> route, const std::array<double, 2>& ends, const Pen& pen) {
  route.front().x = ends[0];
  route.back().x = ends[1];
  const double way = route.back().layer > route.front().layer ? 1 : -1;
  const auto side = [&](const Layering::Place& place, double sign) {
    return Point{place.x, top_of(place.layer) + node_height * (1 + sign * way) / 2};
  };
  std::string steps = "M" + spelt(side(route.front(), 1));
  for (std::size_t i = 1; i < route.size(); ++i) {
    const Point from = side(route[i - 1], 1);
    Point to = side(route[i], -1);
    if (i + 1 == route.size()) to.y -= 8 * way;
    const double middle = (from.y + to.y) / 2;
    steps += fmt::format("C{} {} {}", spelt({from.x, middle}), spelt({to.x, middle}), spelt(to));
    if (i + 1 < route.size()) steps += "L" + spelt(side(route[i], 1));
  }
  svg.path(steps, pen);
  svg.path(fmt::format("M{}l-3.5 {}h7z", spelt(side(route.back(), -1)), -9 * way), {""}, pen.colour);
}

}  // namespace

void add_diagram(Page& page, const std::string& model, const Diagram& diagram) {
  if (diagram.nodes.empty()) return;
  if (diagram.nodes.size() > most_nodes || diagram.edges.size() > most_edges) {
    return page.paragraph(fmt::format("With {} parts and {} links, the model is too large to draw.",
                                      diagram.nodes.size(), diagram.edges.size()));
  }
  // So that responses sink to the bottom, and a cycle is broken where it passes to a later row.
  std::vector<Diagram::Edge> edges = diagram.edges;
  std::ranges::stable_sort(edges, {}, [&](const Diagram::Edge& edge) {
    const auto responds = [&](std::size_t node) { return diagram.nodes[node].kind == Diagram::Kind::response; };
    return std::pair(responds(edge.from), edge.lagged && !responds(edge.to));
  });
  std::vector<Link> links(edges.size());
  std::ranges::transform(edges, links.begin(), [](const Diagram::Edge& edge) { return Link{edge.from, edge.to}; });
  std::vector<double> widths;
  widths.reserve(diagram.nodes.size());
  for (const Diagram::Node& node : diagram.nodes) widths.push_back(node_width(node) + node_gap);
  const Layering layering = lay_out(widths, links);

  Svg svg;
  svg.width = layering.width + 8;
  svg.height = top_of(layering.layers - 1) + node_height + 12;
  std::vector<Box> boxes;
  for (std::size_t node = 0; node < widths.size(); ++node) {
    const double width = widths[node] - node_gap;
    boxes.push_back({layering.nodes[node].x - width / 2, top_of(layering.nodes[node].layer), width, node_height});
    draw_node(svg, diagram.nodes[node], boxes.back());
  }
  const auto ends = spread_ends(edges, layering, boxes);
  for (std::size_t e = 0; e < edges.size(); ++e) {
    if (edges[e].from == edges[e].to) {
      draw_loop(svg, boxes[edges[e].to], edges[e]);
    } else {
      draw_edge(svg, layering.routes[e], ends[e], edge_pen(edges[e]));
    }
  }
  page.figure(model + "-graph", svg, "The graph of " + model,
              "An arrow leads to each declaration from what it mentions, directly or through a let; it is dashed for "
              "an earlier row, or a forecast from earlier rows. Parameters are in blue. What the observer infers and "
              "learns flows back "
              "against the arrows.");
}

}  // namespace hunch::report
