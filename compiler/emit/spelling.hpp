// The C++ for a program's names, types and expressions.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/emit/text.hpp"
#include "compiler/ir/program.hpp"

namespace hunch::emit {

struct Code {
  static constexpr int tightest = 9;
  std::string text;
  int precedence = tightest;
};

/// Where an expression is written: in which stage, and at which level of each axis.
struct Point {
  ir::Stage stage = ir::Stage::constant;
  std::map<ir::AxisId, Code> levels;
  bool ahead = false;  ///< Whether it is for the row `ahead` of a block.

  [[nodiscard]] Point at(ir::AxisId axis, Code level) const;
};

class Spelling {
 public:
  explicit Spelling(const ir::Program& program);

  /// In a very large program a stored node is a field of a part, and its name is part.field.
  [[nodiscard]] std::string name(ir::NodeId id) const;
  [[nodiscard]] const std::string& part(ir::NodeId id) const { return parts_[id]; }
  [[nodiscard]] const std::string& field(ir::NodeId id) const { return names_[id]; }
  [[nodiscard]] const std::string& axis_name(ir::AxisId axis) const { return axis_names_.at(axis); }
  /// Of one cell, and of the whole array.
  [[nodiscard]] std::string cell_type(ir::NodeId id) const;
  [[nodiscard]] std::string type(ir::NodeId id) const;

  /// One cell of a node: read if it is stored, and else computed.
  [[nodiscard]] Code use(ir::NodeId id, const Point& point) const;
  /// One cell of a map, select, index, read or call, from its operands.
  [[nodiscard]] Code compute(ir::NodeId id, const Point& point) const;
  /// The array that holds a stored node, as it is seen from there.
  [[nodiscard]] std::string holder(ir::NodeId id, const Point& point) const;
  [[nodiscard]] std::string subscript(ir::NodeId id, const Point& point) const;
  /// `addend` + one cell of a node, fused if it is a product.
  [[nodiscard]] std::string plus(ir::NodeId id, const std::string& addend, const Point& point) const;
  /// Whether a select takes one branch for all its cells and lanes.
  [[nodiscard]] bool branches(ir::NodeId id) const;

 private:
  void divide_into_parts(Names& names);
  [[nodiscard]] Code operand(ir::NodeId id, const Point& point, int precedence) const;
  [[nodiscard]] Code apply(ir::NodeId id, const Point& point) const;
  [[nodiscard]] Code choose(ir::NodeId id, const Point& point) const;
  [[nodiscard]] std::string arguments(const std::vector<ir::NodeId>& args, const Point& point) const;
  [[nodiscard]] bool is_inline_product(ir::NodeId id) const;
  [[nodiscard]] bool is_plain_double(ir::NodeId id, bool& from_array) const;

  const ir::Program& program_;
  const ir::Graph& graph_;
  std::vector<std::string> names_, parts_;
  std::map<ir::AxisId, std::string> axis_names_;
};

/// "for_readouts | for_summaries"
[[nodiscard]] std::string spell_purposes(ir::Purposes purposes);
[[nodiscard]] std::string spell_tracked(ir::Tangents tangents);

}  // namespace hunch::emit
