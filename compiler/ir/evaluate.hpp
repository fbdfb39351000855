// What can be known of a term before anything runs.
#pragma once

#include <functional>
#include <map>

#include "compiler/ir/term.hpp"

namespace hunch::ir {

/// A level for each of some axes.
using Levels = std::map<AxisId, int>;

/// Calls `visit` for each cell of some axes, with the last varying fastest.
void for_each_cell(const Graph& graph, const Axes& axes, const std::function<void(const Levels&)>& visit);

/// Where a cell is among those.
[[nodiscard]] std::size_t position_of(const Graph& graph, const Axes& axes, const Levels& at);

/// None if it is not a constant, or if that would take long to find out.
[[nodiscard]] std::optional<double> constant_cell(const Graph& graph, NodeId id, const Levels& at);

/// Whether each of its cells is a constant that passes the test. False too if that would take long to find out.
[[nodiscard]] bool holds_of_every_cell(Term term, const std::function<bool(double)>& test);

/// Whether a flag or flaw never holds.
[[nodiscard]] bool surely_false(Term term);

/// Whether each cell is well above zero.
[[nodiscard]] bool surely_positive(Term term);

}  // namespace hunch::ir
