#include "compiler/emit/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "compiler/emit/text.hpp"
#include "runtime/model/model.hpp"

namespace hunch::emit {

using ir::Node;
using ir::NodeId;
using ir::Op;
using ir::Sort;
using ir::Storage;
using ir::Variation;
namespace fn = ir::fn;

namespace {

/// As in C++: the higher, the tighter.
enum Precedence : int { either = 1, both, comparison, additive = 5, multiplicative, prefix };

struct Operator {
  const ir::Function* function;
  std::string_view sign;
  int precedence;
};

constexpr std::array<Operator, 11> operators{{{&fn::either, "||", either},
                                              {&fn::both, "&&", both},
                                              {&fn::equal, "==", comparison},
                                              {&fn::less, "<", comparison},
                                              {&fn::less_equal, "<=", comparison},
                                              {&fn::add, "+", additive},
                                              {&fn::subtract, "-", additive},
                                              {&fn::multiply, "*", multiplicative},
                                              {&fn::divide, "/", multiplicative},
                                              {&fn::negate, "-", prefix},
                                              {&fn::logical_not, "!", prefix}}};

std::string qualified(std::string_view family, std::string_view name) {
  return fmt::format("{}{}{}", family, family.empty() ? "" : "::", name);
}

std::string spell_function(const ir::Function& function) { return qualified(function.family, function.name); }

std::string spell_tangents(ir::Tangents tangents) {
  constexpr ir::Tangents long_in_binary = 1U << 12U;
  return tangents < long_in_binary ? fmt::format("{:#b}", tangents) : fmt::format("{:#x}", tangents);
}

Code spell_constant(const Node& node) {
  if (node.sort == Sort::flag) return {node.number != 0 ? "true" : "false"};
  if (node.sort == Sort::level) return {fmt::format("{:.0f}", node.number)};
  const std::string text = spell_number(node.number);
  return {text, text.starts_with('-') ? prefix : Code::tightest};
}

Code spell_infix(const Operator& infix, const Code& left, const Code& right) {
  // Compilers ask for brackets around && within ||.
  const int binding = infix.precedence == either ? both + 1 : infix.precedence + 1;
  const bool chains = left.precedence == infix.precedence && infix.precedence != comparison;
  return {fmt::format("{} {} {}", chains ? left.text : bracketed(left, binding).text, infix.sign,
                      bracketed(right, binding).text),
          infix.precedence};
}

}  // namespace

Code bracketed(const Code& code, int precedence) {
  return code.precedence >= precedence ? code : Code{"(" + code.text + ")"};
}

std::string Spelling::cell_type(NodeId id) const {
  const Node& node = graph_[id];
  const auto pick = [&](std::array<const char*, 3> types) {
    return std::string(types.at(static_cast<int>(node.variation)));
  };
  if (node.sort == Sort::level) return pick({"int", "DataLevel", "Level"});
  if (node.sort == Sort::flag) return pick({"bool", "DataFlag", "Flag"});
  std::string number = node.tangents != 0 ? spell_tracked(node.tangents) : pick({"Const", "Data", "Real"});
  if (node.sort == Sort::flaw) return "Flaw<" + number + ">";
  if (node.sort != Sort::record) return number;
  return qualified(node.record->family, node.record->name) + (node.record->holds_numbers ? "<" + number + ">" : "");
}

std::string Spelling::type(NodeId id) const {
  std::string text = cell_type(id);
  const std::vector<std::string> axes = as_stored(id, naming_.axes_of(graph_[id].axes));
  if (program_.placements[id].is_pooled) text = fmt::format("smoother::Pooled<{}, {}>", text, axes.back());
  for (const std::string& axis : axes) text += ", " + axis;
  if (program_.placements[id].storage == Storage::block) return "Block<block_rows, " + text + ">";
  return graph_[id].axes.empty() ? text : "Over<" + text + ">";
}

Point Spelling::point_of(NodeId id) const { return inside({graph_[id].stage}, graph_[id].axes); }

Point Spelling::inside(Point point, const ir::Axes& axes) const {
  for (const ir::AxisId axis : axes) {
    point.axes.push_back(naming_.axis(axis, point.axes));
    point.levels[axis] = {point.axes.back()};
  }
  return point;
}

std::string Spelling::axis_list(const ir::Axes& axes, const Point& point) {
  std::vector<std::string_view> names;
  for (const ir::AxisId axis : axes) names.emplace_back(point.levels.at(axis).text);
  return axes.empty() ? "" : fmt::format("<{}>", fmt::join(names, ", "));
}

std::string Spelling::holder(NodeId id, ir::Stage stage) const {
  const ir::Placement& placement = program_.placements[id];
  const bool is_copy = placement.copy != Storage::none && stage != graph_[id].stage;
  const Storage storage = is_copy ? placement.copy : placement.storage;
  const std::string path = (is_copy ? naming_.copy(id) : naming_.field(id)).path();
  if (storage == Storage::row_data) return "data." + path;
  if (storage == Storage::tape) return "tape." + path;
  if (naming_.is_carried_back(id)) return "later." + path;
  return naming_.is_carried_forward(id) ? "past." + path : path;
}

/// None, if the array is read over its own axes.
std::string Spelling::subscript(NodeId id, const Point& point) const {
  std::vector<std::string> levels;
  for (const ir::AxisId axis : graph_[id].axes) levels.push_back(point.levels.at(axis).text);
  const bool is_own = levels == naming_.axes_of(graph_[id].axes);
  return is_own ? "" : fmt::format("({})", fmt::join(as_stored(id, levels), ", "));
}

Code Spelling::use(NodeId id, const Point& point) const {
  if (program_.is_inline(id)) return compute(id, point);
  const bool in_block = program_.placements[id].storage == Storage::block;
  return {holder(id, point.stage) + (in_block ? "[io]" : "") + subscript(id, point)};
}

std::string Spelling::arguments(const std::vector<NodeId>& args, const Point& point) const {
  std::vector<std::string> texts;
  for (const NodeId arg : args) {
    if (!graph_[arg].is_effect()) texts.push_back(use(arg, point).text);
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

Code Spelling::compute(NodeId id, const Point& point) const {
  const Node& node = graph_[id];
  switch (node.op) {
    case Op::constant: return spell_constant(node);
    case Op::symbol: return {qualified(spell_listing(static_cast<ir::Listing>(node.ref)), naming_.field(id).name)};
    case Op::axis: return point.levels.at(node.axes[0]);
    case Op::final: {
      const NodeId slot = node.args[0];
      const std::string text = holder(slot, graph_[slot].stage) + subscript(slot, point);
      return {program_.placements[slot].is_pooled ? fmt::format("smoother::from_pool<{}>({})", cell_type(slot), text)
                                                  : text};
    }
    case Op::map: return apply(id, point);
    case Op::select: return choose(id, point);
    case Op::list: return {fmt::format("entries{}({})", axis_list(node.bound, point), arguments(node.args, point))};
    case Op::reduce:
    case Op::whole: return look_along(id, point);
    case Op::index: {
      Point inner = point;
      for (std::size_t i = 0; i < node.bound.size(); ++i) inner.levels[node.bound[i]] = use(node.args[i + 1], point);
      return use(node.args[0], inner);
    }
    default: return ask_driver(id, point);
  }
}

Code Spelling::ask_driver(NodeId id, const Point& point) const {
  const Node& node = graph_[id];
  const ir::Function& function = *node.function;
  const std::string operands = arguments(node.args, point);
  if (&function == &fn::io::can_underflow) return {"Setup::can_underflow"};
  if (function.family == "io") return {fmt::format("io.{}({})", function.name, operands)};
  if (function.family == "score") return {fmt::format("io.score.{}({})", function.name, operands)};
  std::string axes = axis_list(node.bound, point);
  if (function.name == fn::io::parameter.name)
    axes = "<" + cell_type(id) + (axes.empty() ? ">" : ", " + axes.substr(1));
  return {fmt::format("{}{}(io{}{})", spell_function(function), axes, operands.empty() ? "" : ", ", operands)};
}

Code Spelling::look_along(NodeId id, const Point& outer) const {
  const Node* node = &graph_[id];
  std::string name = spell_function(*node->function);
  ir::Axes axes = node->bound;
  const bool in_order = is_summed_in_order(graph_, *node);
  // A sum of sums is written as one.
  while (!in_order && node->function == &fn::sum && graph_[node->args[0]].function == &fn::sum &&
         program_.is_inline(node->args[0])) {
    node = &graph_[node->args[0]];
    axes.push_back(node->bound[0]);
  }
  // A number needs none of the axes around it.
  const Point point =
      node->op == Op::whole ? outer : inside(graph_[id].axes.empty() ? Point{outer.stage} : outer, axes);
  if (in_order) {
    name = "sum_in_order";
    axes = ir::unite(node->axes, node->bound);
  }
  return {fmt::format("{}{}({})", name, axis_list(axes, point), arguments(node->args, point))};
}

/// Whether C++ would compute it in doubles even where the numbers are wide.
bool Spelling::is_plain_double(NodeId id, bool& from_array) const {
  const Node& node = graph_[id];
  from_array = from_array || node.op == Op::literal;
  if (node.sort == Sort::record) return false;
  if (node.sort != Sort::real || node.op == Op::literal) return true;
  return program_.is_inline(id) &&
         std::ranges::all_of(node.args, [&](NodeId arg) { return is_plain_double(arg, from_array); });
}

Code Spelling::apply(NodeId id, const Point& point) const {
  const ir::Function* const function = graph_[id].function;
  const std::vector<NodeId>& args = graph_[id].args;
  if (const int operand = graph_[id].ref; operand >= 0) {
    return {fmt::format("adjoint::slope<{}>({}{})({})", operand, spell_function(*function),
                        function->family.empty() ? "_of_cells" : "", arguments(args, point))};
  }
  if (graph_[id].moved_from != 0) return move_derivatives(id, point);
  if (function == &fn::copy || fn::is_seal(function) || (function == &fn::primal && graph_[args[0]].tangents == 0))
    return use(args[0], point);

  std::array<bool, 2> from_array{};
  const bool is_product = function == &fn::multiply || function == &fn::filter::condition;
  const bool may_underflow = is_product || function == &fn::exp || function == &fn::sigmoid || function == &fn::pow ||
                             function == &fn::probit::cdf;
  const bool widen = may_underflow && is_plain_double(args.front(), from_array[0]) &&
                     is_plain_double(args.back(), from_array[1]) && (!is_product || (from_array[0] && from_array[1]));
  Code first = use(args[0], point);
  if (widen) first = {"Const(1.0) * " + bracketed(first, multiplicative + 1).text, multiplicative};

  const auto* const found = std::ranges::find(operators, function, &Operator::function);
  if (found == operators.end()) {
    const std::string rest = arguments({args.begin() + 1, args.end()}, point);
    return {fmt::format("{}({}{}{})", spell_function(*function), first.text, rest.empty() ? "" : ", ", rest)};
  }
  if (found->precedence != prefix) return spell_infix(*found, first, use(args[1], point));
  return {fmt::format("{}{}", found->sign, bracketed(first, Code::tightest).text), prefix};
}

Code Spelling::move_derivatives(NodeId id, const Point& point) const {
  const Node& node = graph_[id];
  std::vector<NodeId> args = node.args;
  const std::string to = args.size() == 1 ? spell_tangents(node.tangents) : holder(args[1], point.stage);
  if (args.size() > 1) args.erase(args.begin() + 1);
  return {fmt::format("{}<{}, {}>({})", spell_function(*node.function), spell_tangents(node.moved_from), to,
                      arguments(args, point))};
}

double Spelling::inline_work(NodeId id) const {
  const Node& node = graph_[id];
  if (!program_.is_inline(id)) return 0;
  double work = node.op >= Op::map && node.function != nullptr ? node.function->cost : 0;
  for (const NodeId arg : node.args) work += inline_work(arg);
  return node.op == Op::reduce ? work * graph_.cells(node.bound) : work;
}

Code Spelling::choose(NodeId id, const Point& point) const {
  const Node& node = graph_[id];
  // `where` skips the branch that is not taken only in arrays, which are lazy.
  constexpr double worth_skipping = 5;
  const bool branches = node.axes.empty() && graph_[node.args[0]].variation == Variation::uniform &&
                        std::max(inline_work(node.args[1]), inline_work(node.args[2])) >= worth_skipping;
  if (!branches) return {fmt::format("where({})", arguments(node.args, point))};
  const auto branch = [&](NodeId arg) {
    const std::string text = use(arg, point).text;
    return !program_.is_inline(arg) && cell_type(arg) == cell_type(id) ? text
                                                                       : fmt::format("{}({})", cell_type(id), text);
  };
  return {fmt::format("{} ? {} : {}", bracketed(use(node.args[0], point), either).text, branch(node.args[1]),
                      branch(node.args[2])),
          0};
}

std::string spell_purposes(ir::Purposes purposes) {
  std::vector<std::string> names;
  for (const auto& [name, group] :
       {std::pair{"for_responses", kernel::for_responses}, {"for_scores", kernel::for_scores}}) {
    if ((purposes & group) != group) continue;
    names.emplace_back(name);
    purposes &= ~group;
  }
  for (std::size_t i = 0; i < purpose_names.size(); ++i) {
    if ((purposes >> i & 1U) != 0) names.push_back(std::string("for_") + purpose_names.at(i));
  }
  return names.empty() ? "0" : fmt::format("{}", fmt::join(names, " | "));
}

std::string spell_tracked(ir::Tangents tangents) { return "Tracked<" + spell_tangents(tangents) + ">"; }

const char* spell_listing(ir::Listing listing) {
  constexpr std::array names{"site", "column", "param", "input", "response", "output", "draw", "table"};
  return names.at(static_cast<int>(listing));
}

}  // namespace hunch::emit
