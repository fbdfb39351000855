// A graph, with what the passes have decided about each of its nodes.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <vector>

#include "compiler/ir/division.hpp"
#include "compiler/ir/graph.hpp"

namespace hunch::ir {

/// Whether `flag` is `holds` in some lane.
struct Test {
  NodeId flag = -1;
  bool holds = true;

  auto operator<=>(const Test&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Work under a guard may be skipped unless one of its tests passes.
struct Guard {
  Test test;
  Test or_else;         ///< If it has a flag, both flags are of the data stage.
  Purposes waived = 0;  ///< Those that do the work in any case.

  [[nodiscard]] bool is_simple() const { return or_else.flag < 0 && waived == 0; }
  [[nodiscard]] std::vector<Test> tests() const {
    return or_else.flag < 0 ? std::vector{test} : std::vector{test, or_else};
  }
  auto operator<=>(const Guard&) const = default;  // NOLINT(modernize-use-nullptr)
};

enum class Storage : std::uint8_t {
  none,      ///< Written out where it is used.
  local,     ///< On the stack, for one stage.
  member,    ///< In the workspace.
  block,     ///< In the workspace, for several rows that are computed together.
  row_data,  ///< With the row, and kept for as long as the data is the same.
  tape,      ///< With the row, until its episode has been swept.
};

/// The piece of a row in which tables learn from the episode that it ends.
inline constexpr int episode_end_piece = -1;

struct Placement {
  Purposes purposes = 0;  ///< Those that need the node.
  std::vector<Guard> guards;
  Storage storage = Storage::none;
  /// Of a slot, which is always a member: where later stages find what it was on each row.
  Storage copy = Storage::none;
  int piece = 0;           ///< Of a divided stage, from 1; or `episode_end_piece`.
  bool is_turned = false;  ///< Whether its last axis is stored first.
  bool is_pooled = false;  ///< Of counts: whether the lanes may share them.
};

struct Program {
  Graph graph;
  Purposes purposes = 0;  ///< Those that it serves.
  Division division;
  std::vector<Placement> placements;
  /// The stored nodes and the effects of each stage, in order.
  std::array<std::vector<NodeId>, stage_count> schedule;

  [[nodiscard]] bool is_live(NodeId id) const { return placements[id].purposes != 0; }
  [[nodiscard]] bool is_inline(NodeId id) const {
    return placements[id].storage == Storage::none && !graph[id].is_effect();
  }
  /// Whether a statement needs no comment: it reads an input or a parameter, or clears a slot.
  [[nodiscard]] bool is_plain(NodeId id) const;
  [[nodiscard]] NodeId size() const { return static_cast<NodeId>(graph.nodes.size()); }
  /// The stored nodes and the effects that a statement's operands name.
  [[nodiscard]] std::vector<NodeId> reads(NodeId statement) const;
  /// Those, and the flags of its guards.
  [[nodiscard]] std::vector<NodeId> needs(NodeId statement) const;
  /// The nodes that are written out for a purpose, which is about what the C++ compiler has to do.
  [[nodiscard]] long length_for(Purposes purpose) const;
  /// The purposes that have work in a stage.
  [[nodiscard]] Purposes users_of(Stage stage) const;
  /// The flag under which an `accumulate` adds, or -1 if it always does; and what it adds.
  [[nodiscard]] std::pair<NodeId, NodeId> split_count(const Node& count) const;
};

/// Whether a node is a costly function of so many cells that a lone run should put them in its lanes.
[[nodiscard]] bool is_whole_array_function(const Graph& graph, const Node& node);

/// Whether a node is a sum over so large an array that it should read it in the order in which it is stored.
[[nodiscard]] bool is_summed_in_order(const Graph& graph, const Node& node);

/// A line for each statement, with what the passes have decided.
[[nodiscard]] std::string print(const Program& program);

// The passes, in order.

/// Each node's stage, variation and tangents, to a fixed point through the slots.
void infer(Graph& graph);
/// Which purposes need each node.
void find_purposes(Program& program);
/// Lets parameters that reach different cells of an array share a tangent, wherever that saves `least_saving`
/// multiplications on a row. It runs the first two passes again.
void compress_tangents(Program& program, double least_saving);
/// The conditions without which nothing needs each node.
void find_guards(Program& program);
/// Which nodes are stored, and where.
void choose_storage(Program& program);
/// Makes a sum one that is computed for several rows at once, if that pays. It is part of choosing storage.
bool form_block(Program& program, NodeId id);
/// The order of the statements.
void schedule(Program& program);
/// Which statements go into functions of their own.
void divide(Program& program);
/// Stores the tables and counts that lanes share so that what a lane needs of them is a row.
void lay_out_rows(Program& program);

}  // namespace hunch::ir
