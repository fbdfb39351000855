#include "compiler/emit/naming.hpp"

#include <algorithm>

#include "compiler/emit/text.hpp"

namespace hunch::emit {

Naming::Naming(const ir::Program& program) : program_(program), graph_(program.graph), fields_(graph_.nodes.size()) {
  name_axes();
  name_symbols();
  name_values();
  divide_into_parts();
}

bool Naming::is_carried_forward(ir::NodeId id) const {
  const ir::Node& node = graph_[id];
  return node.op == ir::Op::carried && node.stage != ir::Stage::backward && !is_reverse(node.stage);
}

bool Naming::is_carried_back(ir::NodeId id) const {
  const ir::Node& node = graph_[id];
  if (!graph_.estimates || node.op != ir::Op::carried || node.stage != ir::Stage::backward) return false;
  return std::ranges::any_of(graph_.slots[node.ref].effects,
                             [&](ir::NodeId effect) { return graph_[effect].op == ir::Op::assign; });
}

void Naming::name_axes() {
  for (ir::NodeId id = 0; id < program_.size(); ++id) {
    if (!program_.is_live(id)) continue;
    for (const ir::AxisId axis : ir::unite(graph_[id].axes, graph_[id].bound)) {
      std::deque<std::string>& names = axes_by_kind_[kind_of(axis)];
      if (!names.empty()) continue;
      names.push_back(open_.fresh(graph_.axes[axis].name, graph_.axes[axis].domain >= 0));
      for (Names* scope : {&carried_, &row_data_, &tape_}) scope->take(names.back());
    }
  }
}

const std::string& Naming::axis(ir::AxisId id, const std::vector<std::string>& in_scope) {
  std::deque<std::string>& names = axes_by_kind_.at(kind_of(id));
  const auto is_free = [&](const std::string& name) { return std::ranges::count(in_scope, name) == 0; };
  // Its capital keeps it apart from the values, which have their names already.
  if (std::ranges::none_of(names, is_free)) names.push_back(open_.fresh("other_" + graph_.axes[id].name, true));
  const std::string& name = *std::ranges::find_if(names, is_free);
  if (declared_axes_.insert(name).second) axes_in_use_.push_back({name, graph_.axes[id].size});
  return name;
}

std::vector<std::string> Naming::axes_of(const ir::Axes& axes) {
  std::vector<std::string> names;
  for (const ir::AxisId id : axes) names.push_back(axis(id, names));
  return names;
}

void Naming::name_symbols() {
  std::map<ir::Listing, Names> scopes;
  for (ir::NodeId id = 0; id < program_.size(); ++id) {
    const ir::Node& node = graph_[id];
    if (node.op != ir::Op::symbol || !program_.is_live(id)) continue;
    const auto listing = static_cast<ir::Listing>(node.ref);
    fields_[id].name = scopes.try_emplace(listing, Names::Scope::qualified).first->second.fresh(node.text);
    listings_[listing].push_back({fields_[id].name, static_cast<int>(node.number)});
  }
}

std::string Naming::by_axes(const ir::Axes& axes) const {
  std::string words = "_by";
  for (const ir::AxisId id : axes) words += "_" + graph_.axes[id].name;
  return words;
}

std::string Naming::description(ir::NodeId id, int depth) const {
  namespace fn = ir::fn;
  const ir::Node& node = graph_[id];
  if (!node.name.empty()) return (is_carried_forward(id) && depth > 0 ? "past_" : "") + node.name;
  if (node.op == ir::Op::axis) return graph_.axes[node.axes[0]].name;
  if (depth > 3 || node.args.empty() || (node.op == ir::Op::map && node.ref >= 0)) return "";
  if (node.record == &ir::records::stream && graph_[node.args[0]].op == ir::Op::symbol)
    return graph_[node.args[0]].text + "_stream";
  if (ir::is_renaming(node, graph_) || node.function == &fn::primal || node.function == &fn::copy ||
      fn::is_seal(node.function))
    return description(node.args[0], depth + 1);
  const auto around = [&](const std::string& before, ir::NodeId operand, const std::string& after) {
    const std::string inner = description(operand, depth + 1);
    return inner.empty() ? inner : before + inner + after;
  };
  if (node.function == &fn::sum) {
    ir::NodeId summed = id;
    while (graph_[summed].function == &fn::sum && graph_[summed].name.empty()) summed = graph_[summed].args[0];
    return around("", summed, node.axes.empty() ? "_total" : "_total" + by_axes(node.axes));
  }
  if (node.function == &fn::or_missing) return around("", node.args[1], "_or_missing");
  const bool is_banded = node.function == &fn::filter::walk || node.function == &fn::filter::stay_or_leave;
  if (is_banded || node.function == &fn::filter::predict || node.function == &fn::smoother::retrodict) {
    const std::string along = node.axes.size() > 1 ? "_in_" + graph_.axes[node.bound[0]].name : "";
    return around("", node.args[is_banded ? 0 : 1], "_moved" + along);
  }
  if (node.args.size() == 1 && node.function != nullptr)
    return around(std::string(node.function->name) + "_", node.args[0], "");
  const ir::Node& first = graph_[node.args[0]];
  const bool is_from_one = first.op == ir::Op::constant && first.number == 1;
  if (is_from_one && node.function == &fn::subtract) return around("one_minus_", node.args[1], "");
  if (is_from_one && node.function == &fn::divide) return around("inverse_", node.args[1], "");
  for (const auto& [function, word] : {std::pair{&fn::add, "_plus_"},
                                       {&fn::subtract, "_minus_"},
                                       {&fn::multiply, "_times_"},
                                       {&fn::divide, "_over_"},
                                       {&fn::equal, "_is_"},
                                       {&fn::both, "_and_"}}) {
    if (node.function != function || depth > 1) continue;
    // Operands that are themselves formulas would need brackets.
    constexpr int only_names = 3;
    const std::string left = description(node.args[0], only_names);
    const std::string right = description(node.args[1], only_names);
    if (depth == 0 && !left.empty() && !right.empty()) return left + word + right;
  }
  return "";
}

std::string Naming::role_of(ir::NodeId id) const {
  const ir::Node& node = graph_[id];
  const std::string owner = node.origin < 0 ? "" : graph_.origins[node.origin].name;
  const std::string_view kind = node.function != nullptr && !node.function->family.empty() ? node.function->name
                                : node.sort == ir::Sort::flag                              ? "condition"
                                : node.sort == ir::Sort::flaw                              ? "flaw"
                                : node.sort == ir::Sort::level                             ? "level"
                                                                                           : "term";
  const bool is_slope = node.op == ir::Op::map && node.ref >= 0;
  return owner + (owner.empty() ? "" : "_") + std::string(kind) + (is_slope ? "_slope" : "");
}

Names& Naming::scope_of(ir::NodeId id, ir::Storage storage) {
  if (storage == ir::Storage::row_data) return row_data_;
  if (storage == ir::Storage::tape) return tape_;
  return is_carried_forward(id) ? carried_ : open_;
}

void Naming::name_values() {
  constexpr std::size_t longest_description = 40;
  std::map<ir::NodeId, std::string> carried_as;
  for (const ir::Node& node : graph_.nodes) {
    if (node.op != ir::Op::assign) continue;
    const ir::Node& slot = graph_[node.args[0]];
    if (!slot.name.empty()) carried_as.emplace(node.args[1], slot.name + (slot.record != nullptr ? "_so_far" : ""));
  }
  // The modeller's names come first, and keep their spelling.
  for (const bool given : {true, false}) {
    for (ir::NodeId id = 0; id < program_.size(); ++id) {
      const ir::Node& node = graph_[id];
      const ir::Placement& placement = program_.placements[id];
      if (placement.storage == ir::Storage::none || node.name.empty() == given) continue;
      Names& scope = scope_of(id, placement.storage);
      std::string wanted = description(id, 0);
      if (wanted.empty() || (!given && wanted.size() > longest_description)) {
        wanted = carried_as.contains(id) ? carried_as.at(id) : role_of(id);
      }
      if (scope.is_taken(wanted) && given && node.axes.size() == 1 && !wanted.ends_with(graph_.axes[node.axes[0]].name))
        wanted += by_axes(node.axes);
      fields_[id].name = scope.fresh(wanted);
      // `past.x` is the last row's x, but `data.x` and `tape.x` would be taken for x itself.
      for (Names* other : {&open_, &row_data_, &tape_}) {
        if (&scope != &carried_) other->take(fields_[id].name);
      }
      if (placement.copy != ir::Storage::none)
        copies_[id].name = scope_of(id, placement.copy).fresh("past_" + fields_[id].name);
    }
  }
}

// g++ takes time that is quadratic in the members of a struct.
void Naming::divide_into_parts() {
  struct Section {
    std::string part;
    int members = 0;
  };
  std::map<const Names*, Section> sections;
  const auto place = [&](Field& field, Names& scope) {
    Section& section = sections[&scope];
    if (section.members == program_.division.members) section = {scope.fresh("part")};
    ++section.members;
    field.part = section.part;
  };
  for (ir::NodeId id = 0; id < program_.size(); ++id) {
    const ir::Placement& placement = program_.placements[id];
    if (placement.storage <= ir::Storage::local || graph_[id].op == ir::Op::literal) continue;
    place(fields_[id], scope_of(id, placement.storage));
    if (placement.copy != ir::Storage::none) place(copies_.at(id), scope_of(id, placement.copy));
  }
}

}  // namespace hunch::emit
