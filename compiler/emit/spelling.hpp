// The C++ for a program's types and expressions.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "compiler/emit/naming.hpp"
#include "compiler/ir/program.hpp"

namespace hunch::emit {

struct Code {
  static constexpr int tightest = 9;
  std::string text;
  int precedence = tightest;
};

/// Where an expression is written: in which stage, and with what for the level of each axis.
struct Point {
  ir::Stage stage = ir::Stage::constant;
  std::map<ir::AxisId, Code> levels;
  std::vector<std::string> axes;  ///< The C++ axes that are in scope.
};

class Spelling {
 public:
  explicit Spelling(const ir::Program& program) : program_(program), graph_(program.graph), naming_(program) {}

  /// Where a statement stands.
  [[nodiscard]] Point point_of(ir::NodeId id) const;
  /// The same, inside a kernel that looks along some axes.
  [[nodiscard]] Point inside(Point point, const ir::Axes& axes) const;
  [[nodiscard]] const Naming& naming() const { return naming_; }
  /// Of one cell, and of the whole array.
  [[nodiscard]] std::string cell_type(ir::NodeId id) const;
  [[nodiscard]] std::string type(ir::NodeId id) const;
  /// "<Person, Intent>", or nothing.
  [[nodiscard]] static std::string axis_list(const ir::Axes& axes, const Point& point);

  /// A node: read if it is stored, and else computed.
  [[nodiscard]] Code use(ir::NodeId id, const Point& point) const;
  /// A node that is no slot, from its operands.
  [[nodiscard]] Code compute(ir::NodeId id, const Point& point) const;
  /// The variable that holds a stored node, as it is seen from a stage.
  [[nodiscard]] std::string holder(ir::NodeId id, ir::Stage stage) const;
  [[nodiscard]] std::string arguments(const std::vector<ir::NodeId>& args, const Point& point) const;

  /// Something for each axis of an array, in the order of its storage.
  template <class T>
  [[nodiscard]] std::vector<T> as_stored(ir::NodeId id, std::vector<T> by_axis) const {
    if (program_.placements[id].is_turned) std::rotate(by_axis.begin(), by_axis.end() - 1, by_axis.end());
    return by_axis;
  }

 private:
  [[nodiscard]] std::string subscript(ir::NodeId id, const Point& point) const;
  [[nodiscard]] Code apply(ir::NodeId id, const Point& point) const;
  [[nodiscard]] Code look_along(ir::NodeId id, const Point& outer) const;
  [[nodiscard]] Code ask_driver(ir::NodeId id, const Point& point) const;
  [[nodiscard]] Code move_derivatives(ir::NodeId id, const Point& point) const;
  [[nodiscard]] Code choose(ir::NodeId id, const Point& point) const;
  [[nodiscard]] bool is_plain_double(ir::NodeId id, bool& from_array) const;
  [[nodiscard]] double inline_work(ir::NodeId id) const;

  const ir::Program& program_;
  const ir::Graph& graph_;
  mutable Naming naming_;  ///< It names axes as they are met.
};

[[nodiscard]] Code bracketed(const Code& code, int precedence);
/// "for_readouts | for_summaries"
[[nodiscard]] std::string spell_purposes(ir::Purposes purposes);
[[nodiscard]] std::string spell_tracked(ir::Tangents tangents);
[[nodiscard]] const char* spell_listing(ir::Listing listing);

}  // namespace hunch::emit
