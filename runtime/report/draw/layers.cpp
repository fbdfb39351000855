#include "runtime/report/draw/layers.hpp"

#include <algorithm>

namespace hunch::report {
namespace {

using Neighbours = std::vector<std::vector<std::size_t>>;

bool reaches(const Neighbours& below, std::size_t from, std::size_t to) {
  std::vector<bool> seen(below.size());
  for (std::vector waiting{from}; !waiting.empty();) {
    const std::size_t node = waiting.back();
    waiting.pop_back();
    if (node == to) return true;
    if (!seen[node]) waiting.insert(waiting.end(), below[node].begin(), below[node].end());
    seen[node] = true;
  }
  return false;
}

/// Each node as high as it can be, and then as low, if that shortens more links than it stretches.
std::vector<int> choose_layers(const Neighbours& below) {
  std::vector<int> layers(below.size());
  std::vector<std::size_t> incoming(below.size());
  for (const auto& children : below) {
    for (const std::size_t child : children) ++incoming[child];
  }
  for (std::size_t round = 0; round < below.size(); ++round) {
    for (std::size_t node = 0; node < below.size(); ++node) {
      for (const std::size_t child : below[node]) layers[child] = std::max(layers[child], layers[node] + 1);
    }
  }
  for (std::size_t round = 0; round < below.size(); ++round) {
    for (std::size_t node = 0; node < below.size(); ++node) {
      if (below[node].size() <= incoming[node]) continue;
      layers[node] = layers[std::ranges::min(below[node], {}, [&](std::size_t child) { return layers[child]; })] - 1;
    }
  }
  return layers;
}

/// The nodes, with one more wherever a link passes through a layer.
class LayeredGraph {
 public:
  std::size_t add(int layer, double width) {
    rows_.resize(std::max<std::size_t>(rows_.size(), layer + 1));
    rows_[layer].push_back(places.size());
    places.push_back({0, layer});
    widths.push_back(width);
    beside_.emplace_back();
    return places.size() - 1;
  }

  void join(std::size_t first, std::size_t second) {
    beside_[first].push_back(second);
    beside_[second].push_back(first);
  }

  void arrange() {
    constexpr int sweeps = 24;
    for (auto& row : rows_) settle(row, 0, false);
    auto best_rows = rows_;
    long fewest = crossings();
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      const bool down = sweep % 2 == 0;
      for (std::size_t i = 0; i < rows_.size(); ++i)
        settle(rows_[down ? i : rows_.size() - 1 - i], down ? -1 : 1, true);
      if (const long count = crossings(); count < fewest) fewest = count, best_rows = rows_;
    }
    rows_ = best_rows;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (auto& row : rows_) settle(row, 0, false);
    }
  }

  std::vector<Layering::Place> places;
  std::vector<double> widths;

 private:
  [[nodiscard]] long crossings() const {
    long count = 0;
    for (const auto& row : rows_) {
      std::vector<double> ends;
      for (const std::size_t node : row) {
        const auto earlier = std::ssize(ends);
        for (const std::size_t other : beside_[node]) {
          if (places[other].layer < places[node].layer) continue;
          count += std::count_if(ends.begin(), ends.begin() + earlier, [&](double x) { return x > places[other].x; });
          ends.push_back(places[other].x);
        }
      }
    }
    return count;
  }

  /// Moves each node as near as it can to the mean of its neighbours: above (-1), below (1) or both (0).
  void settle(std::vector<std::size_t>& row, int side, bool reorder) {
    std::vector<double> wish(places.size());
    for (const std::size_t node : row) {
      double sum = 0, count = 0;
      for (const std::size_t other : beside_[node]) {
        if (side == 0 || places[other].layer == places[node].layer + side) sum += places[other].x, ++count;
      }
      wish[node] = count > 0 ? sum / count : places[node].x;
    }
    if (reorder) std::ranges::stable_sort(row, {}, [&](std::size_t node) { return wish[node]; });

    // Less the room that those before it need, the places may not decrease: pool adjacent violators.
    std::vector<double> offsets;
    std::vector<std::pair<double, double>> pools;  // The mean, and the count.
    double taken = 0;
    for (const std::size_t node : row) {
      offsets.push_back(taken + widths[node] / 2);
      taken += widths[node];
      std::pair pool{wish[node] - offsets.back(), 1.0};
      for (; !pools.empty() && pools.back().first > pool.first; pools.pop_back()) {
        const auto [mean, count] = pools.back();
        pool = {(mean * count + pool.first * pool.second) / (count + pool.second), count + pool.second};
      }
      pools.push_back(pool);
    }
    std::size_t i = 0;
    for (const auto& [mean, count] : pools) {
      for (const std::size_t end = i + static_cast<std::size_t>(count); i < end; ++i)
        places[row[i]].x = mean + offsets[i];
    }
  }

  Neighbours rows_, beside_;
};

}  // namespace

Layering lay_out(std::span<const double> widths, std::span<const Link> links) {
  constexpr double room_of_link = 22;
  Neighbours below(widths.size());
  for (const auto [from, to] : links) {
    if (!reaches(below, to, from)) {
      below[from].push_back(to);
    }
  }
  const std::vector<int> layers = choose_layers(below);
  LayeredGraph graph;
  for (std::size_t node = 0; node < widths.size(); ++node) graph.add(layers[node], widths[node]);
  Neighbours chains;
  for (const auto [from, to] : links) {
    std::vector<std::size_t>& chain = chains.emplace_back();
    if (from == to) continue;
    chain.push_back(from);
    const int step = layers[to] > layers[from] ? 1 : -1;
    for (int layer = layers[from] + step; layer != layers[to]; layer += step)
      chain.push_back(graph.add(layer, room_of_link));
    chain.push_back(to);
    for (std::size_t i = 1; i < chain.size(); ++i) graph.join(chain[i - 1], chain[i]);
  }
  graph.arrange();

  Layering layering;
  double left = graph.places.empty() ? 0 : graph.places.front().x;
  for (std::size_t node = 0; node < graph.places.size(); ++node)
    left = std::min(left, graph.places[node].x - graph.widths[node] / 2);
  for (std::size_t node = 0; node < graph.places.size(); ++node) {
    graph.places[node].x -= left;
    layering.width = std::max(layering.width, graph.places[node].x + graph.widths[node] / 2);
    layering.layers = std::max(layering.layers, graph.places[node].layer + 1);
  }
  layering.nodes.assign(graph.places.begin(), graph.places.begin() + std::ssize(widths));
  for (const auto& chain : chains) {
    auto& route = layering.routes.emplace_back();
    for (const std::size_t node : chain) route.push_back(graph.places[node]);
  }
  return layering;
}

}  // namespace hunch::report
