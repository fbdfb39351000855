// The IR: one acyclic graph for one row, plus the values carried between rows. Each node is an array over named axes,
// and operands broadcast along the axes that they lack.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/diagnostics/source.hpp"
#include "compiler/ir/functions.hpp"
#include "runtime/kernel/interface.hpp"

namespace hunch::ir {

using NodeId = int;
using AxisId = int;
using Axes = std::vector<AxisId>;  ///< Of a node: ascending, which is also the order of its storage.

struct Axis {
  std::string name;
  int size = 0;
};

/// When a value can first be computed. The parameters and the episode on one side, and the data on the other, meet
/// in `row`.
enum class Stage : std::uint8_t {
  constant,  ///< Once.
  params,    ///< Once for each set of parameters.
  data,      ///< On each row, from the data alone.
  episode,   ///< Before each episode.
  row,       ///< On each row.
  backward,  ///< On each row, from the episode's last to its first.
  late,      ///< On each row, once its episode has been swept backward.
  summary,   ///< After a subject's last row.
};
inline constexpr int stage_count = 8;

[[nodiscard]] Stage join(Stage a, Stage b);
[[nodiscard]] inline bool available(Stage value, Stage at) { return join(value, at) == at; }

/// Whether lanes may differ in a value: never, if they differ in their data, or in any case.
enum class Variation : std::uint8_t { uniform, by_data, by_run };

using kernel::only;
using kernel::Purposes;
inline constexpr Purposes every_purpose = only(kernel::Purpose::simulate) * 2 - 1;

/// A set of parameters. The nth has bit n % 64; further passes take those beyond the first 64.
using Tangents = std::uint64_t;
inline constexpr int tangents_per_pass = 64;

enum class Op : std::uint8_t {
  constant,  ///< `number`
  axis,      ///< The level at each point of its one axis.
  literal,   ///< Graph::literals[ref]
  context,   ///< `text`, something that the kernel knows about the row at every stage.
  read,      ///< text(args)
  carried,   ///< Graph::slots[ref], as the last row left it. With args, it is set to args[1] on rows where args[0].
  final,     ///< The slot args[0], as it stands at this node's stage; args[1], if there, must happen first.
  map,       ///< function(args), cell by cell.
  select,    ///< args[1] where args[0], else args[2]. What only one branch needs may be skipped.
  index,     ///< args[0], with the level args[1 + i] put for the axis bound[i].
  list,      ///< args[i] at level i of the axis bound[0].
  reduce,    ///< function, over the axes `bound` of args[0].
  others,    ///< At each level of bound[0], the sum of args[0] over the other levels.

  // Effects.
  call,        ///< text(args), for each cell.
  assign,      ///< The slot args[0] becomes args[1], when the stage's other work is done.
  accumulate,  ///< For each cell, adds args[1] to the slot args[0] at the levels args[2...].
};

struct Node {
  Op op = Op::constant;
  Sort sort = Sort::real;
  Axes axes;
  std::vector<NodeId> args;  ///< An effect among them is no operand: it only has to happen first.
  Axes bound;
  const Function* function = nullptr;
  double number = 0;
  int ref = -1;
  std::string text;

  // Lower bounds; infer() finds what carried values add to them.
  Stage stage = Stage::constant;
  Variation variation = Variation::uniform;
  Tangents tangents = 0;

  bool tame = false;  ///< Whether it is surely not NaN, where it is not missing.
  bool rare = false;  ///< Of a flag: whether it so seldom holds that any work is worth a branch on it.
  std::string name;   ///< The modeller's, or the role that it plays.
  int origin = -1;    ///< Into Graph::origins.

  // Of an effect.
  std::vector<NodeId> guards;  ///< It happens only if each of these flags holds in some lane.
  Purposes purposes = every_purpose;

  [[nodiscard]] bool is_effect() const { return op >= Op::call; }
};

/// A value carried from row to row. Its effects happen only if something reads it.
struct Slot {
  NodeId node = -1;
  std::vector<NodeId> effects;
};

/// The declaration for which a node was made.
struct Origin {
  std::string name;
  Span span;         ///< May be empty.
  std::string note;  ///< What is being done, if the declaration does not say it.
};

struct Graph {
  std::vector<Axis> axes;
  std::vector<Node> nodes;  ///< Each after its arguments.
  std::vector<std::vector<double>> literals;
  std::vector<Slot> slots;
  std::vector<NodeId> roots;  ///< The effects that no slot owns.
  NodeId sweep = -1;          ///< The effect that runs the backward stage.
  std::vector<Origin> origins;
  int origin = -1;  ///< Given to new nodes.
  /// A guess at how often an episode's beliefs are read, which is how often work done before it would pay.
  double reads_per_episode = 8;

  /// The node's id. Equal nodes are one, unless they are effects.
  NodeId intern(Node node);
  AxisId add_axis(std::string name, int size);
  [[nodiscard]] double cells(const Axes& of) const;
  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes[id]; }

  /// What `index` gave, so that shared subexpressions are rewritten once.
  std::map<std::tuple<NodeId, Axes, std::vector<NodeId>>, NodeId> indexed;

 private:
  using Key = std::tuple<Op, Sort, std::vector<NodeId>, Axes, Axes, const Function*, std::uint64_t, int, std::string,
                         Stage, Variation>;
  std::map<Key, NodeId> interned_;
};

[[nodiscard]] bool contains(const std::vector<int>& items, int item);
[[nodiscard]] Axes unite(Axes a, const Axes& b);
[[nodiscard]] Axes without(Axes a, const Axes& b);

/// One line for each node, for debugging and tests.
[[nodiscard]] std::string print(const Graph& graph);

}  // namespace hunch::ir
