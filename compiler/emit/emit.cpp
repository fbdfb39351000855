#include "compiler/emit/emit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <filesystem>
#include <set>

#include "compiler/emit/program_struct.hpp"
#include "compiler/emit/text.hpp"
#include "compiler/passes/plan.hpp"

namespace hunch {
namespace {

using emit::Text;

/// The numbers that one run keeps busy on each row, and those that it holds in all. They decide the width of its lanes.
std::string footprint_of(const ir::Program& program, Purpose purpose) {
  double busy = 0;
  double held = 0;
  for (ir::NodeId id = 0; id < program.size(); ++id) {
    const ir::Node& node = program.graph[id];
    const bool is_held = program.placements[id].storage != ir::Storage::none || node.op == ir::Op::reduce;
    if ((program.placements[id].purposes & ir::only(purpose)) == 0 || !is_held) continue;
    if (node.variation == ir::Variation::uniform || node.sort == ir::Sort::flag || node.sort == ir::Sort::flaw)
      continue;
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
  text.line("template <class Setup> using Estimating = estimator::Estimator<Setup>;");
  text.line(fmt::format("static constexpr TableShape tables[]{{{}}};", fmt::join(shapes, ", ")));
  text.line(fmt::format(
      "static constexpr Estimate estimate{{.each_row = {}, .episodes = {}, .tolerance = {}, .iterations = {}, "
      ".pseudocount = {}, "
      ".joint_states = {}, .footprint = {}}};",
      estimate.each_row, model.episodes.has_value(), emit::spell_number(estimate.tolerance), estimate.iterations,
      emit::spell_number(estimate.pseudocount), joint_states, footprint_of(estimator, Purpose::loglik)));
}

/// What the kernel's drivers need to know.
void write_descriptor(Text& text, const typed::Model& model, const Plan& plan, const std::string& running) {
  const ModelInfo& info = plan.info;
  std::size_t columns = 0;
  for (const InputInfo& input : info.inputs) columns += input.columns.size();
  text.blank();
  text.open("struct Model");
  const bool reverses = plan.gradient && running == "Observer";
  text.line(fmt::format("template <class Setup> using Running = {};",
                        reverses
                            ? "Either<Setup::purpose == Purpose::gradient, gradient::Gradient<Setup>, Observer<Setup>>"
                            : running + "<Setup>"));
  text.line(fmt::format(
      "static constexpr Sizes sizes{{.columns = {}, .params = {}, .responses = {}, .readouts = {}, .states = {}}};",
      columns, info.params.size(), info.responses.size(), info.readouts.size(), info.states.size()));
  if (running == "Observer") {
    std::vector<std::string> footprints;
    for (const Purpose purpose :
         {Purpose::loglik, Purpose::gradient, Purpose::summaries, Purpose::readouts, Purpose::predictions}) {
      footprints.push_back(footprint_of(plan.program_for(purpose), purpose));
    }
    text.line(fmt::format("static constexpr Footprint footprints[]{{{}}};", fmt::join(footprints, ", ")));
  }
  if (plan.estimator) write_estimate(text, model, *plan.estimator);
  text.close("};");
}

void write_includes(Text& text, const Plan& plan, const ir::Program& program, bool reverses) {
  std::set<std::string_view> used;
  for (const ir::Program* each :
       {&program, plan.estimator ? &*plan.estimator : &program, reverses ? &*plan.gradient : &program}) {
    for (ir::NodeId id = 0; id < each->size(); ++id) {
      if (each->is_live(id) && each->graph[id].function != nullptr) used.insert(each->graph[id].function->family);
    }
  }
  std::set<std::string_view> apart{"angle", "clamped", "mixture", "probit", "race"};
  for (const typed::Family& family : typed::families()) apart.insert(family.kernel);
  for (const std::string_view header : apart) {
    if (used.contains(header)) text.line(fmt::format("#include \"runtime/kernel/distributions/{}.hpp\"", header));
  }
  if (used.contains("derivatives")) text.line("#include \"runtime/kernel/axes/derivatives.hpp\"");
  if (reverses) text.line("#include \"runtime/kernel/inference/adjoint.hpp\"");
  text.line("#include \"runtime/kernel/kernels.hpp\"");
}

std::string write_file(const typed::Model& model, const Plan& plan, const ir::Program& program,
                       const std::string& name) {
  Text text;
  const std::string file = std::filesystem::path(model.sources.front()->path).filename().string();
  text.comment(fmt::format("The {} of {}:{}, as hunch generates it. Edit the model, not this file.",
                           emit::identifier_like(name), file, model.name));
  const bool reverses = plan.gradient && &program == &plan.observer;
  write_includes(text, plan, program, reverses);
  text.blank();
  text.line("namespace hunch::kernel { namespace {");
  if (plan.estimator) {
    text.comment("One E-step of Baum-Welch.");
    text.line("namespace estimator {");
    write_program(text, *plan.estimator, "Estimator");
    text.line("}  // namespace estimator");
    text.blank();
  }
  write_program(text, program, name);
  if (reverses) {
    text.blank();
    text.comment("The log likelihood again, with its gradient in reverse mode. d_x is its derivative by x.");
    if (plan.gradient->graph.sweep >= 0) {
      text.comment("It then takes the episodes from last to first. For each, reverse_end finds the derivatives by its");
      text.comment("counts, reverse_sweep those by what `backward` computed, and reverse_row those by what `row` did.");
    }
    text.line("namespace gradient {");
    write_program(text, *plan.gradient, "Gradient");
    text.line("}  // namespace gradient");
  }
  write_descriptor(text, model, plan, name);
  text.line("}}  // namespace hunch::kernel");
  text.line(
      fmt::format("HUNCH_DEFINE_ENTRY(hunch::kernel::Model, {})", name == "Observer" ? "HUNCH_PURPOSE" : "simulate"));
  return text.str();
}

}  // namespace

Generated generate(const typed::Model& model, Division division, Derivatives derivatives) {
  const Plan plan = make_plan(model, division, derivatives);
  Generated generated{write_file(model, plan, plan.observer, "Observer"),
                      plan.simulator ? write_file(model, plan, *plan.simulator, "Simulator") : "", plan.info};
  for (std::size_t i = 0; i < generated.lengths.size(); ++i) {
    const ir::Purposes purpose = ir::only(static_cast<Purpose>(i));
    generated.lengths.at(i) = plan.program_for(static_cast<Purpose>(i)).length_for(purpose) +
                              (plan.simulator ? plan.simulator->length_for(purpose) : 0) +
                              (plan.estimator ? plan.estimator->length_for(ir::every_purpose) : 0);
  }
  return generated;
}

}  // namespace hunch
