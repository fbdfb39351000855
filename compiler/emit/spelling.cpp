#include "compiler/emit/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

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

/// A word for what a node is, where the modeller has not named it.
std::string role_of(const ir::Graph& graph, const Node& node) {
  if (node.function == &fn::is_nan && graph[node.args[0]].op == Op::read) return "missing";
  if (node.function == &fn::both) return "applies";
  if (node.sort == Sort::flag && (node.op != Op::map || node.function->notation != ir::Notation::call)) return "test";
  if (node.sort == Sort::level) return "level";
  if (node.op == Op::literal || node.op == Op::list) return "entries";
  if (node.op == Op::others) return "others";
  if (node.op == Op::select) return "case";
  if (node.op != Op::map && node.op != Op::reduce) return "entry";
  const std::map<const ir::Function*, std::string> words{{&fn::add, "sum"},          {&fn::subtract, "difference"},
                                                         {&fn::multiply, "product"}, {&fn::divide, "ratio"},
                                                         {&fn::negate, "negated"},   {&fn::copy, "copy"}};
  const auto word = words.find(node.function);
  if (word != words.end()) return word->second;
  const std::string_view spelling = node.function->spelling;
  return std::string(spelling.substr(spelling.rfind(':') + 1));
}

Code bracketed(const Code& code, int precedence) {
  return code.precedence >= precedence ? code : Code{"(" + code.text + ")"};
}

Code spell_constant(const Node& node) {
  if (node.sort == Sort::flag) return {node.number != 0 ? "true" : "false"};
  if (node.sort == Sort::level) return {fmt::format("{:.0f}", node.number)};
  const std::string text = spell_number(node.number);
  return {text, text.starts_with('-') ? fn::negate.precedence : Code::tightest};
}

}  // namespace

Point Point::at(ir::AxisId axis, Code level) const {
  Point moved = *this;
  moved.levels[axis] = std::move(level);
  return moved;
}

Spelling::Spelling(const ir::Program& program)
    : program_(program), graph_(program.graph), names_(graph_.nodes.size()), parts_(graph_.nodes.size()) {
  Names names;
  const auto name_all = [&](bool named) {
    for (NodeId id = 0; id < program.size(); ++id) {
      const Node& node = graph_[id];
      if (program.placements[id].storage == Storage::none || node.name.empty() == named) continue;
      names_[id] = names.fresh(named ? node.name : graph_.origins[node.origin].name + "_" + role_of(graph_, node));
    }
  };
  name_all(true);
  name_all(false);
  divide_into_parts(names);
  constexpr std::string_view letters = "ijklmn";
  std::size_t nameless = 0;
  for (NodeId id = 0; id < program.size(); ++id) {
    if (!program.is_live(id) || program.is_inline(id)) continue;
    for (const ir::AxisId axis :
         ir::unite(graph_[id].axes, graph_[id].op == Op::index ? ir::Axes{} : graph_[id].bound)) {
      if (axis_names_.contains(axis)) continue;
      const std::string& wanted = graph_.axes[axis].name;
      axis_names_[axis] = names.fresh(wanted.empty() ? letters.substr(nameless++ % letters.size(), 1) : wanted);
    }
  }
}

// g++ takes time that is quadratic in the members of a struct.
void Spelling::divide_into_parts(Names& names) {
  struct Section {
    std::string part;
    int members = 0;
  };
  std::map<std::pair<Storage, Op>, Section> sections;
  for (NodeId id = 0; id < program_.size(); ++id) {
    const Storage storage = program_.placements[id].storage;
    if (storage == Storage::none || storage == Storage::local) continue;
    const Op op = graph_[id].op;
    Section& section = sections[{storage, op == Op::carried || op == Op::literal ? op : Op::map}];
    if (section.members == program_.bulk.members) section = {names.fresh("part")};
    ++section.members;
    parts_[id] = section.part;
  }
}

std::string Spelling::name(NodeId id) const { return parts_[id].empty() ? names_[id] : parts_[id] + "." + names_[id]; }

std::string Spelling::cell_type(NodeId id) const {
  const Node& node = graph_[id];
  const auto pick = [&](std::array<const char*, 3> types) {
    return std::string(types.at(static_cast<int>(node.variation)));
  };
  if (node.op == Op::literal) return "double";
  if (node.sort == Sort::level) return pick({"int", "DataLevel", "Level"});
  if (node.sort == Sort::flag) return pick({"bool", "DataFlag", "Flag"});
  const std::string number = node.tangents != 0 ? spell_tracked(node.tangents) : pick({"Const", "Data", "Real"});
  return node.sort == Sort::gamma_terms ? "GammaTerms<" + number + ">" : number;
}

std::string Spelling::type(NodeId id) const {
  std::string text = cell_type(id);
  const bool in_block = program_.placements[id].storage == Storage::block;
  if (in_block) text += ", block_rows";
  for (const ir::AxisId axis : graph_[id].axes) text += fmt::format(", {}", graph_.axes[axis].size);
  return graph_[id].axes.empty() && !in_block ? text : "Array<" + text + ">";
}

std::string Spelling::holder(NodeId id, const Point& point) const {
  const ir::Placement& placement = program_.placements[id];
  const Storage storage =
      placement.copy != Storage::none && point.stage != graph_[id].stage ? placement.copy : placement.storage;
  if (storage == Storage::digest && point.ahead) return "io.digest_ahead(ahead)." + name(id);
  return (storage == Storage::digest ? "digest." : storage == Storage::tape ? "tape." : "") + name(id);
}

std::string Spelling::subscript(NodeId id, const Point& point) const {
  std::vector<std::string_view> levels;
  for (const ir::AxisId axis : graph_[id].axes) levels.emplace_back(point.levels.at(axis).text);
  if (program_.placements[id].storage == Storage::block)
    levels.insert(levels.begin(), point.ahead ? "ahead" : "io.row_in_block()");
  return levels.empty() ? "" : fmt::format("({})", fmt::join(levels, ", "));
}

Code Spelling::use(NodeId id, const Point& point) const {
  return program_.is_inline(id) ? compute(id, point) : Code{holder(id, point) + subscript(id, point)};
}

Code Spelling::operand(NodeId id, const Point& point, int precedence) const {
  return bracketed(use(id, point), precedence);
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
    case Op::axis: return point.levels.at(node.axes[0]);
    case Op::context: return {node.text};
    case Op::final: return {name(node.args[0]) + subscript(node.args[0], point)};
    case Op::map: return apply(id, point);
    case Op::select: return choose(id, point);
    case Op::index: {
      Point inner = point;
      for (std::size_t i = 0; i < node.bound.size(); ++i) inner.levels[node.bound[i]] = use(node.args[i + 1], point);
      return use(node.args[0], inner);
    }
    default:
      if (node.text == "io.param" && node.tangents != 0)
        return {fmt::format("variable<{}>(io, {})", cell_type(id), arguments(node.args, point))};
      return {fmt::format("{}({})", node.text, arguments(node.args, point))};
  }
}

bool Spelling::is_inline_product(NodeId id) const {
  return program_.is_inline(id) && graph_[id].function == &fn::multiply;
}

std::string Spelling::plus(NodeId id, const std::string& addend, const Point& point) const {
  if (is_inline_product(id)) return fmt::format("mul_add({}, {})", arguments(graph_[id].args, point), addend);
  return addend + " + " + operand(id, point, fn::add.precedence + 1).text;
}

/// Whether C++ would compute it in doubles even where the numbers are wide.
bool Spelling::is_plain_double(NodeId id, bool& from_array) const {
  const Node& node = graph_[id];
  from_array = from_array || node.op == Op::literal;
  if (node.sort != Sort::real || node.op == Op::literal) return true;
  return program_.is_inline(id) &&
         std::ranges::all_of(node.args, [&](NodeId arg) { return is_plain_double(arg, from_array); });
}

Code Spelling::apply(NodeId id, const Point& point) const {
  const Node& node = graph_[id];
  const ir::Function& function = *node.function;
  const std::vector<NodeId>& args = node.args;
  if (&function == &fn::primal && graph_[args[0]].tangents == 0) return use(args[0], point);
  // Only arrays are fused: between single numbers, a modeller may count on the usual rounding.
  if (&function == &fn::add && !node.axes.empty() && (is_inline_product(args[0]) || is_inline_product(args[1]))) {
    const int product = is_inline_product(args[1]) ? 1 : 0;
    return {plus(args[product], use(args[1 - product], point).text, point)};
  }

  std::array<bool, 2> from_array{};
  const bool may_underflow =
      &function == &fn::exp || &function == &fn::sigmoid || &function == &fn::pow || &function == &fn::multiply;
  const bool widen = may_underflow && is_plain_double(args.front(), from_array[0]) &&
                     is_plain_double(args.back(), from_array[1]) &&
                     (&function != &fn::multiply || (from_array[0] && from_array[1]));
  Code first = use(args[0], point);
  if (widen)
    first = {fmt::format("Const(1.0) * {}", bracketed(first, fn::multiply.precedence + 1).text),
             fn::multiply.precedence};

  switch (function.notation) {
    case ir::Notation::bare: return first;
    case ir::Notation::member: return {fmt::format("{}.{}", bracketed(first, Code::tightest).text, function.spelling)};
    case ir::Notation::prefix:
      return {fmt::format("{}{}", function.spelling, bracketed(first, Code::tightest).text), function.precedence};
    case ir::Notation::infix: {
      // Compilers ask for brackets around && within ||.
      const int binding = &function == &fn::either ? fn::both.precedence + 1 : function.precedence;
      const bool chains = first.precedence == function.precedence && function.precedence != fn::equal.precedence;
      const std::string left = chains ? first.text : bracketed(first, std::max(binding, function.precedence + 1)).text;
      const std::string right = operand(args[1], point, std::max(binding, function.precedence + 1)).text;
      return {fmt::format("{} {} {}", left, function.spelling, right), function.precedence};
    }
    default: {
      const std::string rest = arguments({args.begin() + 1, args.end()}, point);
      return {fmt::format("{}({}{}{})", function.spelling, first.text, rest.empty() ? "" : ", ", rest)};
    }
  }
}

bool Spelling::branches(NodeId id) const {
  if (graph_[id].op != Op::select) return false;
  const Node& condition = graph_[graph_[id].args[0]];
  return condition.axes.empty() && condition.variation == Variation::uniform;
}

Code Spelling::choose(NodeId id, const Point& point) const {
  const Node& node = graph_[id];
  const auto is_work = [&](NodeId arg) { return program_.is_inline(arg) && graph_[arg].op >= Op::map; };
  // A cell's level may yet differ by lane, and then its type is not the node's.
  const bool types_hold = std::ranges::all_of(node.axes, [&](ir::AxisId axis) {
    const auto name = axis_names_.find(axis);
    return name != axis_names_.end() && name->second == point.levels.at(axis).text;
  });
  if (!branches(id) || !types_hold || !(is_work(node.args[1]) || is_work(node.args[2])))
    return {fmt::format("select({})", arguments(node.args, point))};
  const auto branch = [&](NodeId arg) {
    const std::string text = use(arg, point).text;
    return !program_.is_inline(arg) && cell_type(arg) == cell_type(id) ? text
                                                                       : fmt::format("{}({})", cell_type(id), text);
  };
  return {fmt::format("{} ? {} : {}", operand(node.args[0], point, 1).text, branch(node.args[1]), branch(node.args[2])),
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

std::string spell_tracked(ir::Tangents tangents) {
  constexpr ir::Tangents long_in_binary = 1U << 12U;
  return tangents < long_in_binary ? fmt::format("Tracked<{:#b}>", tangents) : fmt::format("Tracked<{:#x}>", tangents);
}

}  // namespace hunch::emit
