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
  /// Axes of one domain, with one name, differ only where they meet in a statement. Negative if it is like no other.
  int domain = -1;
};

/// When a value can first be computed. The parameters and the episode on one side, and the data on the other, meet
/// in `row`.
enum class Stage : std::uint8_t {
  constant,     ///< Once.
  params,       ///< Once for each set of parameters.
  data,         ///< On each row, from the data alone.
  episode,      ///< Before each episode.
  row,          ///< On each row.
  backward,     ///< On each row, from the episode's last to its first.
  after_sweep,  ///< On each row, once its episode has been swept backward.
  // Reverse mode takes the episodes from the last to the first, and does these three for each.
  reverse_end,    ///< On its last row: the adjoints of what its sweep gave.
  reverse_sweep,  ///< From its first row to its last: those of the backward stage.
  reverse_row,    ///< From its last row to its first: those of the row.
  summary,        ///< After a subject's last row.
};
inline constexpr int stage_count = 11;

[[nodiscard]] constexpr bool is_reverse(Stage stage) {
  return stage >= Stage::reverse_end && stage <= Stage::reverse_row;
}

[[nodiscard]] Stage join(Stage a, Stage b);
[[nodiscard]] inline bool available(Stage value, Stage at) { return join(value, at) == at; }

/// How often a stage's work is done, roughly, for each row.
[[nodiscard]] double rate_of(Stage stage);

/// Whether lanes may differ in a value: never, if they differ in their data, or in any case.
enum class Variation : std::uint8_t { uniform, by_data, by_run };

using kernel::only;
using kernel::Purposes;
inline constexpr Purposes every_purpose = only(kernel::Purpose::simulate) * 2 - 1;

/// A set of parameters. The nth has bit n % 64; further passes take those beyond the first 64.
using Tangents = std::uint64_t;
inline constexpr int tangents_per_pass = 64;

/// The lists by which a program and its driver know things.
enum class Listing : std::uint8_t { site, column, param, input, response, output, draw, table };

enum class Op : std::uint8_t {
  constant,  ///< `number`; of a record, all zeros.
  symbol,    ///< The place `number` in the Listing `ref`, under the name `text`.
  axis,      ///< The level at each point of its one axis.
  literal,   ///< Graph::literals[ref]
  context,   ///< function(args), something that the driver knows about the row at every stage.
  read,      ///< The driver's function(args), with a cell for each point of the axes `bound`, in their order.
  carried,   ///< Graph::slots[ref], as the last row left it. With args, it is set to args[1] on rows where args[0].
  final,     ///< The slot args[0], as it stands at this node's stage; args[1], if there, must happen first.
  map,       ///< function(args), cell by cell; or, if `ref` is not negative, its derivative by args[ref].
  select,    ///< args[1] where args[0], else args[2]. What only one branch needs may be skipped.
  index,     ///< args[0], with the level args[1 + i] put for the axis bound[i].
  list,      ///< args[i] at level i of the axis bound[0].
  reduce,    ///< function(args), which looks along the axes `bound` and lacks them.
  whole,     ///< function(args), which looks along the axis bound[0] and makes all its levels at once.

  // Effects.
  call,        ///< The driver's function(args), over the axes `bound` in their order.
  assign,      ///< The slot args[0] becomes args[1], once the stage has no more use for it.
  accumulate,  ///< For each cell, adds args[1] to the slot args[0] at the levels args[2...].
};

struct Node {
  Op op = Op::constant;
  Sort sort = Sort::real;
  Axes axes;
  std::vector<NodeId> args;  ///< An effect among them is no operand: it only has to happen first.
  Axes bound;
  const Function* function = nullptr;
  const Record* record = nullptr;
  double number = 0;
  int ref = -1;
  std::string text;

  // Lower bounds; infer() finds what carried values add to them.
  Stage stage = Stage::constant;
  Variation variation = Variation::uniform;
  Tangents tangents = 0;
  Tangents moved_from = 0;  ///< Of one of fn::derivatives: the operand's tangents that it passes on as its own.

  bool never_nan = false;  ///< Whether it is surely not NaN, where it is not missing.
  bool rare = false;       ///< Of a flag: whether it so seldom holds that any work is worth a branch on it.
  std::string name;        ///< The modeller's, or the role that it plays.
  bool is_shown = false;   ///< Whether it is worth a statement of its own, where that costs nothing.
  int origin = -1;         ///< Into Graph::origins.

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
  Span span;              ///< May be empty.
  std::string note;       ///< What is being done, if the declaration does not say it.
  bool is_plain = false;  ///< Whether the code says all that a comment would.
};

struct Graph {
  std::vector<Axis> axes;
  std::vector<Node> nodes;  ///< Each after its arguments.
  std::vector<std::vector<double>> literals;
  std::vector<Slot> slots;
  std::vector<NodeId> roots;  ///< The effects that no slot owns.
  NodeId sweep = -1;          ///< The effect that runs the backward stage.
  bool has_episodes = false;
  NodeId ends_episode = -1;  ///< The flag under which tables learn, if they do so by episodes.
  bool reverses = false;     ///< Whether it gives the gradient in reverse mode, sweeping back over the whole subject.
  bool estimates = false;    ///< Whether it is an E-step, whose driver keeps what each row hands to its neighbour.
  bool pools_lanes = false;  ///< Whether its lanes are the sequences of one fit, which share tables and counts.
  std::vector<Origin> origins;
  int origin = -1;  ///< Given to new nodes.
  /// A guess at how often an episode's beliefs are read, which is how often work done before it would pay.
  double reads_per_episode = 8;

  /// The node's id. Equal nodes are one, unless they are effects.
  NodeId intern(Node node);
  AxisId add_axis(std::string name, int size, int domain = -1);
  /// A kernel that is not in functions.hpp. It lasts as long as the graph.
  const Function& adopt(const Function& function, const std::string& name);
  [[nodiscard]] double cells(const Axes& of) const;
  /// The cells of an operand that a node looks at.
  [[nodiscard]] double visits(const Node& node) const;
  /// The derivatives that a node computes on each of those visits.
  [[nodiscard]] int derivatives_of(const Node& node) const;
  /// Puts each node after its arguments again, once later ones have been given to it. That changes their ids.
  void restore_order();
  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes[id]; }

  /// What `index` gave, so that shared subexpressions are rewritten once.
  std::map<std::tuple<NodeId, Axes, std::vector<NodeId>>, NodeId> indexed;

 private:
  using Key = std::tuple<Op, Sort, std::vector<NodeId>, Axes, Axes, const Function*, std::uint64_t, int, std::string,
                         Stage, Variation>;
  std::map<Key, NodeId> interned_;
  std::map<std::pair<std::string_view, std::string>, Function> adopted_;
};

/// Whether a node is another, over other axes.
[[nodiscard]] bool is_renaming(const Node& node, const Graph& graph);

[[nodiscard]] bool contains(const std::vector<int>& items, int item);
[[nodiscard]] Axes unite(Axes a, const Axes& b);
[[nodiscard]] Axes without(Axes a, const Axes& b);

}  // namespace hunch::ir
