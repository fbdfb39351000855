// Lays a directed graph out in layers, from the top down, after Sugiyama, Tagawa and Toda (1981).
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace hunch::report {

struct Layering {
  struct Place {
    double x = 0;  ///< Of the middle.
    int layer = 0;
  };

  std::vector<Place> nodes;
  /// For each link, from its start to its end: a place in each layer that it meets. None for a node's link to itself.
  std::vector<std::vector<Place>> routes;
  double width = 0;
  int layers = 0;
};

struct Link {
  std::size_t from = 0, to = 0;
};

/// A link points down unless, with those before it, it would close a cycle.
[[nodiscard]] Layering lay_out(std::span<const double> widths, std::span<const Link> links);

}  // namespace hunch::report
