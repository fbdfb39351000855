#include "compiler/emit/emit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <filesystem>

#include "compiler/emit/structure.hpp"
#include "compiler/emit/text.hpp"
#include "compiler/passes/plan.hpp"

namespace hunch {
namespace {

using emit::Text;
using kernel::Purpose;

/// The numbers that one run keeps busy on each row, and those that it holds in all. They decide the width of its lanes.
std::string footprint_of(const ir::Program& program, Purpose purpose) {
  double busy = 0;
  double held = 0;
  for (ir::NodeId id = 0; id < program.size(); ++id) {
    const ir::Node& node = program.graph[id];
    if ((program.placements[id].purposes & ir::only(purpose)) == 0 ||
        program.placements[id].storage == ir::Storage::none)
      continue;
    if (node.variation == ir::Variation::uniform || node.sort == ir::Sort::flag) continue;
    const double numbers =
        program.graph.cells(node.axes) * (purpose == Purpose::gradient ? 1 + std::popcount(node.tangents) : 1);
    held += numbers;
    if (node.stage >= ir::Stage::row && !node.axes.empty()) busy += numbers;
  }
  return fmt::format("{{{:.0f}, {:.0f}}}", busy, held);
}

void write_estimate(Text& text, const typed::Model& model, const ir::Program& estimator) {
  const typed::Estimate& estimate = *model.estimate;
  std::vector<std::string> shapes;
  for (const typed::Table& table : model.tables) {
    if (table.kind != typed::Table::Kind::estimated) continue;
    int rows = 1;
    for (const int parent : table.parents) rows *= model.domains[model.locals[parent].type.domains[0]].size();
    shapes.push_back(fmt::format("{{{}, {}}}", rows, model.domains[table.target].size()));
  }
  int joint_states = 1;
  for (const typed::State& state : model.states) {
    if (state.kind == typed::State::Kind::carried) joint_states *= model.domains[state.domain].size();
  }
  text.blank();
  text.line("template <class Setup>");
  text.line("using Estimating = Estimator<Setup>;");
  text.line(fmt::format("static constexpr TableShape tables[]{{{}}};", fmt::join(shapes, ", ")));
  text.line(fmt::format(
      "static constexpr Estimate estimate{{.each_row = {}, .episodes = {}, .tolerance = {}, .iterations = {}, "
      ".pseudocount = {}, "
      ".joint_states = {}, .footprint = {}}};",
      estimate.each_row, model.episodes.has_value(), emit::spell_number(estimate.tolerance), estimate.iterations,
      emit::spell_number(estimate.pseudocount), joint_states, footprint_of(estimator, Purpose::loglik)));
}

void write_descriptor(Text& text, const typed::Model& model, const Plan& plan) {
  const ModelInfo& info = plan.info;
  std::size_t columns = 0;
  for (const InputInfo& input : info.inputs) columns += input.columns.size();
  std::vector<std::string> footprints;
  for (const Purpose purpose :
       {Purpose::loglik, Purpose::gradient, Purpose::summaries, Purpose::readouts, Purpose::predictions}) {
    footprints.push_back(footprint_of(plan.observer, purpose));
  }
  text.blank();
  text.comment("What the kernel's drivers need to know.");
  text.open("struct Model");
  text.line("template <class Setup>");
  text.line(plan.simulator
                ? "using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;"
                : "using Running = Observer<Setup>;");
  text.line(fmt::format(
      "static constexpr Sizes sizes{{.columns = {}, .params = {}, .responses = {}, .readouts = {}, .states = {}}};",
      columns, info.params.size(), info.responses.size(), info.readouts.size(), info.states.size()));
  text.line(fmt::format("static constexpr Footprint footprints[]{{{}}};", fmt::join(footprints, ", ")));
  if (plan.estimator) write_estimate(text, model, *plan.estimator);
  text.close("};");
}

}  // namespace

Generated generate(const typed::Model& model, Bulk bulk) {
  const Plan plan = make_plan(model, bulk);
  Text text;
  const std::string file = std::filesystem::path(model.sources.front()->path).filename().string();
  text.comment(
      fmt::format("The model {} of {}, as hunch generates it. Edit the model, not this file.", model.name, file));
  text.comment("A numbered comment quotes the declaration that the code under it is for. In runtime/kernel/drivers,");
  text.comment("program.hpp explains the types, and runner.hpp has the loops over rows.");
  text.line("#include \"runtime/kernel/drivers/entry.hpp\"");
  text.blank();
  text.line("namespace hunch::kernel {");
  text.line("namespace {");
  write_struct(text, plan.observer, "Observer", "Filters, learns, scores and reads out.");
  if (plan.estimator) write_struct(text, *plan.estimator, "Estimator", "One E-step of Baum-Welch.");
  if (plan.simulator) write_struct(text, *plan.simulator, "Simulator", "Draws inputs and responses.");
  write_descriptor(text, model, plan);
  text.blank();
  text.line("}  // namespace");
  text.line("}  // namespace hunch::kernel");
  text.blank();
  text.line("HUNCH_DEFINE_ENTRY(hunch::kernel::Model)");
  return {text.str(), plan.info};
}

}  // namespace hunch
