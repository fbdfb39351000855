// A model as a graph of its declarations.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/report/draw/page.hpp"

namespace hunch::report {

struct Diagram {
  enum class Kind : std::uint8_t { input, table, state, memory, observation, response, readout };

  struct Node {
    Kind kind = Kind::input;
    std::string name;
    std::string detail;               ///< Such as "3 levels".
    std::vector<std::string> params;  ///< Those that it mentions.
  };

  /// `to` mentions `from`.
  struct Edge {
    std::size_t from = 0, to = 0;
    bool lagged = false;  ///< Only as it was on an earlier row.
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

void add_diagram(Page& page, const std::string& model, const Diagram& diagram);

}  // namespace hunch::report
