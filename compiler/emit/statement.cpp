#include "compiler/emit/statement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>

namespace hunch::emit {
namespace {

using ir::Axes;
using ir::AxisId;
using ir::NodeId;
using ir::Op;
namespace fn = ir::fn;

class StatementWriter {
 public:
  StatementWriter(Text& text, const ir::Program& program, const Spelling& spelling, NodeId id, bool declares)
      : text_(text),
        program_(program),
        graph_(program.graph),
        spelling_(spelling),
        id_(id),
        node_(graph_[id]),
        declares_(declares),
        point_{node_.stage} {
    for (const AxisId axis : ir::unite(node_.axes, node_.op == Op::index ? Axes{} : node_.bound))
      point_.levels[axis] = {spelling.axis_name(axis)};
  }

  void write() {
    if (declares_ && !node_.axes.empty()) text_.line(fmt::format("{} {};", spelling_.type(id_), spelling_.name(id_)));
    switch (node_.op) {
      case Op::carried: return reset_slot();
      case Op::list: return list();
      case Op::reduce: return program_.placements[id_].storage == ir::Storage::block ? sum_block() : reduce();
      case Op::others: return others();
      case Op::accumulate: return accumulate();
      case Op::assign: return fill(cell_of(node_.args[0]), node_.args[1]);
      case Op::call: return each(node_.axes, spelling_.compute(id_, point_).text + ";");
      default:
        if (is_whole_array_function(graph_, node_)) {
          each(node_.axes, fmt::format("{} = {};", cell_of(id_), cell_of(node_.args[0])));
          return text_.line(fmt::format("{}_in_place({});", node_.function->spelling, spelling_.holder(id_, point_)));
        }
        if (spelling_.branches(id_) && !node_.axes.empty()) return branch(cell_of(id_), id_);
        return each(node_.axes, fmt::format("{} = {};", target(), spelling_.compute(id_, point_).text));
    }
  }

 private:
  [[nodiscard]] std::string cell_of(NodeId id) const { return spelling_.use(id, point_).text; }

  [[nodiscard]] std::string target() const {
    return declares_ && node_.axes.empty() ? fmt::format("const {} {}", spelling_.type(id_), spelling_.name(id_))
                                           : cell_of(id_);
  }

  /// Of one cell, roughly in instructions.
  [[nodiscard]] double weight_of(NodeId id) const {
    const ir::Node& node = graph_[id];
    if (id != id_ && !program_.is_inline(id)) return 0;
    double weight = (node.function != nullptr ? node.function->cost : 0) * (1 + std::popcount(node.tangents));
    for (const NodeId arg : node.args) weight += weight_of(arg);
    return weight;
  }

  /// `cells` are those of the loops within it. Arrays stay in registers only if their loops are unrolled early.
  [[nodiscard]] std::string loop(AxisId axis, double cells, bool downward = false) const {
    constexpr int most_unrolled = 16;
    // An estimator's few statements are all that it does, and they run for every iteration.
    const double heaviest_unrolled = program_.purposes == ir::only(kernel::Purpose::loglik) ? 160 : 64;
    const int size = graph_.axes[axis].size;
    const double weight = std::max(weight_of(id_), 1.0 + std::popcount(node_.tangents));
    const bool is_hot =
        node_.stage == ir::Stage::data || node_.stage == ir::Stage::row || node_.stage == ir::Stage::backward;
    const char* prefix =
        is_hot && size * cells <= most_unrolled && size * cells * weight <= heaviest_unrolled ? "HUNCH_UNROLL " : "";
    const std::string& name = spelling_.axis_name(axis);
    return downward ? fmt::format("{2}for (int {0} = {1}; {0} >= 0; --{0})", name, size - 1, prefix)
                    : fmt::format("{2}for (int {0} = 0; {0} < {1}; ++{0})", name, size, prefix);
  }

  void within(const Axes& axes, double cells, const std::function<void()>& body) {
    // A C++ compiler takes time that is exponential in the depth of a nest of short loops.
    constexpr std::size_t deepest_nest = 5;
    const auto nested = axes.size() > deepest_nest ? axes.end() - 2 : axes.begin();
    if (nested != axes.begin()) open_fused_loop({axes.begin(), nested});
    for (auto axis = nested; axis != axes.end(); ++axis)
      text_.open(loop(*axis, cells * graph_.cells({axis + 1, axes.end()})));
    body();
    for (auto axis = nested; axis != axes.end(); ++axis) text_.close();
    if (nested != axes.begin()) text_.close();
  }

  /// One loop that visits the levels of `axes` in the order of their nest.
  void open_fused_loop(const Axes& axes) {
    text_.open(fmt::format("for (unsigned fused = 0; fused < {:.0f}; ++fused)", graph_.cells(axes)));
    for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
      text_.line(fmt::format("const int {} = fused / {:.0f} % {};", spelling_.axis_name(*axis),
                             graph_.cells({axis + 1, axes.end()}), graph_.axes[*axis].size));
    }
  }

  void under(const std::string& head, const std::string& statement) {
    constexpr std::size_t short_line = 100;
    if (head.size() + statement.size() < short_line) return text_.line(head + " " + statement);
    text_.open(head);
    text_.line(statement);
    text_.close();
  }

  void each(const Axes& axes, const std::string& statement) {
    if (axes.empty()) return text_.line(statement);
    within({axes.begin(), axes.end() - 1}, graph_.axes[axes.back()].size,
           [&] { under(loop(axes.back(), 1), statement); });
  }

  /// Gives each cell of `destination` the value of a node.
  void fill(const std::string& destination, NodeId value) {
    if (program_.is_inline(value) && spelling_.branches(value) && !node_.axes.empty())
      return branch(destination, value);
    each(node_.axes, fmt::format("{} = {};", destination, cell_of(value)));
  }

  void branch(const std::string& destination, NodeId select) {
    const std::vector<NodeId>& args = graph_[select].args;
    text_.open(fmt::format("if ({})", cell_of(args[0])));
    fill(destination, args[1]);
    text_.otherwise();
    fill(destination, args[2]);
    text_.close();
  }

  void reset_slot() {
    if (!node_.args.empty()) {
      const std::string slot = cell_of(id_);
      const std::string resets = cell_of(node_.args[0]);
      const std::string start = cell_of(node_.args[1]);
      if (graph_[node_.args[0]].variation != ir::Variation::uniform) {
        each(node_.axes, fmt::format("{0} = select({1}, {2}, {0});", slot, resets, start));
      } else if (node_.axes.empty()) {
        under(fmt::format("if ({})", resets), fmt::format("{} = {};", slot, start));
      } else {
        text_.open(fmt::format("if ({})", resets));
        fill(slot, node_.args[1]);
        text_.close();
      }
    }
    if (program_.placements[id_].copy != ir::Storage::none) {
      text_.line(fmt::format("{} = {};", spelling_.holder(id_, {ir::Stage::late}), spelling_.name(id_)));
    }
  }

  void list() {
    const AxisId axis = node_.bound[0];
    const std::size_t at_once = program_.bulk.entries;
    const bool divided = node_.args.size() > at_once;
    for (std::size_t first = 0; first < node_.args.size(); first += at_once) {
      if (divided) text_.open("[&]() __attribute__((noinline))");
      for (std::size_t i = first; i < std::min(first + at_once, node_.args.size()); ++i) {
        point_.levels[axis] = {std::to_string(i)};
        each(ir::without(node_.axes, {axis}), fmt::format("{} = {};", cell_of(id_), cell_of(node_.args[i])));
      }
      if (divided) text_.close("}();");
    }
  }

  /// The reduction's value over no cells, and `running` once it has taken in one more.
  [[nodiscard]] std::pair<std::string, std::string> fold(const std::string& running) const {
    const NodeId body = node_.args[0];
    if (node_.function == &fn::sum) return {"-0.0", spelling_.plus(body, running, point_)};
    if (node_.function == &fn::largest) return {"-infinity", fmt::format("max({}, {})", running, cell_of(body))};
    if (node_.function == &fn::smallest) return {"infinity", fmt::format("min({}, {})", running, cell_of(body))};
    if (node_.function == &fn::any_of) {
      const Code flag = spelling_.use(body, point_);
      return {"false", running + " || " + (flag.precedence > fn::both.precedence ? flag.text : "(" + flag.text + ")")};
    }
    return {"0", fmt::format("select({}, {}, {})", cell_of(body), spelling_.axis_name(node_.bound[0]), running)};
  }

  void reduce() {
    const AxisId axis = node_.bound[0];
    if (node_.function == &fn::pick) {
      return each(node_.axes, fmt::format("{} = pick<{}>({}, [&]([[maybe_unused]] int {}) {{ return {}; }});", target(),
                                          graph_.axes[axis].size, cell_of(node_.args[1]), spelling_.axis_name(axis),
                                          cell_of(node_.args[0])));
    }
    const bool downward = node_.function == &fn::first_where;
    // A large array is read in the order in which it is stored.
    constexpr double beyond_nearest_cache = 4096;
    if (!downward && !node_.axes.empty() && axis < node_.axes.back() && node_.bound.size() == 1 &&
        graph_.cells(ir::unite(node_.axes, {axis})) >= beyond_nearest_cache && node_.tangents == 0) {
      const auto [start, step] = fold(cell_of(id_));
      each(node_.axes, fmt::format("{} = {};", cell_of(id_), start));
      return each(ir::unite(node_.axes, {axis}), fmt::format("{} = {};", cell_of(id_), step));
    }
    const bool in_place = node_.axes.empty() && program_.placements[id_].storage == ir::Storage::local;
    const std::string running = in_place ? spelling_.name(id_) : "running";
    const auto [start, step] = fold(running);
    const bool needs_scope = node_.axes.empty() && !in_place;
    if (needs_scope) text_.open("");
    within(node_.axes, graph_.cells(node_.bound), [&, &start = start, &step = step] {
      text_.line(
          fmt::format("{}{} = {};", in_place && !declares_ ? "" : spelling_.cell_type(id_) + " ", running, start));
      const std::string statement = fmt::format("{} = {};", running, step);
      downward ? under(loop(axis, 1, true), statement) : each(node_.bound, statement);
      if (!in_place) text_.line(cell_of(id_) + " = running;");
    });
    if (needs_scope) text_.close();
  }

  /// One term of the sum, for one row. The factor that the rows share is declared first.
  std::string step_of_block() {
    const ir::Node& term = graph_[node_.args[0]];
    for (const int side : {0, 1}) {
      if (!program_.is_inline(node_.args[0]) || term.function != &fn::multiply) break;
      if (graph_[term.args[side]].stage != ir::Stage::params) continue;
      text_.line(fmt::format("const auto shared = in_registers({});", cell_of(term.args[side])));
      const std::string own = cell_of(term.args[1 - side]);
      return fmt::format("mul_add({}, {}, running(ahead))", side == 0 ? "shared" : own, side == 0 ? own : "shared");
    }
    return fold("running(ahead)").second;
  }

  void sum_block() {
    const std::string rows = "HUNCH_UNROLL for (int ahead = 0; ahead < block_rows; ++ahead)";
    point_.ahead = true;
    text_.open("if (io.row_in_block() == 0)");
    constexpr double block = 32;
    within(node_.axes, block, [&] {
      text_.line(fmt::format("Array<{}, block_rows> running;", spelling_.cell_type(id_)));
      under(rows, "running(ahead) = -0.0;");
      within(node_.bound, block, [&] { under(rows, "running(ahead) = " + step_of_block() + ";"); });
      under(rows, cell_of(id_) + " = running(ahead);");
    });
    text_.close();
  }

  /// The levels below each, and then those above it.
  void others() {
    const AxisId axis = node_.bound[0];
    const Axes rest = ir::without(node_.axes, {axis});
    if (rest.empty()) text_.open("");
    within(rest, 2 * graph_.axes[axis].size, [&] {
      for (const bool downward : {false, true}) {
        text_.line(downward ? "running = 0.0;" : spelling_.cell_type(id_) + " running = 0.0;");
        text_.open(loop(axis, 1, downward));
        text_.line(fmt::format("{} {} running;", cell_of(id_), downward ? "+=" : "="));
        text_.line(fmt::format("running += {};", cell_of(node_.args[0])));
        text_.close();
      }
    });
    if (rest.empty()) text_.close();
  }

  void accumulate() {
    NodeId amount = node_.args[1];
    std::string where = "true";
    if (const ir::Node& choice = graph_[amount]; program_.is_inline(amount) && choice.op == Op::select) {
      if (const ir::Node& otherwise = graph_[choice.args[2]]; otherwise.op == Op::constant && otherwise.number == 0) {
        where = cell_of(choice.args[0]);
        amount = choice.args[1];
      }
    }
    std::string factors = cell_of(amount) + ", 1.0";
    if (program_.is_inline(amount) && graph_[amount].function == &fn::multiply)
      factors = cell_of(graph_[amount].args[0]) + ", " + cell_of(graph_[amount].args[1]);
    std::string call = fmt::format("add_product({}, {}, {}", spelling_.name(node_.args[0]), where, factors);
    for (std::size_t i = 2; i < node_.args.size(); ++i) call += ", " + cell_of(node_.args[i]);
    each(node_.axes, call + ");");
  }

  Text& text_;
  const ir::Program& program_;
  const ir::Graph& graph_;
  const Spelling& spelling_;
  NodeId id_;
  const ir::Node& node_;
  bool declares_;
  Point point_;
};

}  // namespace

void write_statement(Text& text, const ir::Program& program, const Spelling& spelling, NodeId id, bool declares) {
  StatementWriter(text, program, spelling, id, declares).write();
}

}  // namespace hunch::emit
