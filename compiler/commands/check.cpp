#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/commands/arguments.hpp"
#include "compiler/commands/check_json.hpp"
#include "compiler/commands/commands.hpp"
#include "compiler/commands/diagram.hpp"
#include "compiler/model/describe.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/cli/reporting.hpp"
#include "runtime/model/doubts.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {
namespace {

using Terms = std::vector<std::pair<std::string, std::string>>;

std::string section(std::string_view title, const Terms& terms) {
  if (terms.empty()) return "";
  std::size_t width = 0;
  for (const auto& [name, text] : terms) width = std::max(width, name.size());
  std::string lines = fmt::format("  {}\n", title);
  for (const auto& [name, text] : terms) lines += fmt::format("    {:{}}  {}\n", name, width, text);
  return lines;
}

std::string abridged(std::vector<std::string> items) {
  if (items.size() > 8) {
    items.erase(items.begin() + 4, items.end() - 1);
    items[3] = "...";
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

std::string counted(const Levels& levels) {
  const std::size_t count = levels.names.size();
  return count == 0 ? "real" : fmt::format("{} level{}: {}", count, count == 1 ? "" : "s", abridged(levels.names));
}

/// Whether another input may be computed from it.
bool is_source(const ModelInfo& model, const InputInfo& input) {
  return std::ranges::any_of(model.inputs, [&](const InputInfo& other) {
    return std::ranges::count(other.formula_reads, &input - model.inputs.data()) > 0;
  });
}

Terms input_terms(const ModelInfo& model) {
  Terms terms;
  for (const InputInfo& input : model.inputs) {
    std::string text = counted(input.levels);
    if (input.columns != std::vector{input.name}) text += "; from " + abridged(input.columns);
    if (input.has_formula) text += "; computed if the data lacks it";
    const bool divides = std::ranges::count(model.dividers(), input.name) > 0;
    if (!input.read && !divides && !is_source(model, input)) text += "; not needed to run or fit";
    terms.emplace_back(input.name, text);
  }
  return terms;
}

Terms param_terms(const ModelInfo& model) {
  Terms terms;
  for (const ParamInfo& param : model.params) {
    std::string text = fmt::format("in [{:.6g}, {:.6g}] = {:.6g}", param.lower, param.upper, param.value);
    if (param.simplex >= 0)
      text = fmt::format("in simplex = {:.6g} ~ dirichlet({:.6g})", param.value, param.concentration);
    if (param.prior) text += " ~ " + prior_as_text(*param.prior);
    terms.emplace_back(param.name, param.free ? text : text + "; not fitted, as no response depends on it");
  }
  return terms;
}

Terms state_terms(const ModelInfo& model) {
  Terms terms;
  long joint = 1;
  int carried = 0;
  for (const StateInfo& state : model.states) {
    terms.emplace_back(state.name, counted(state.levels) + (state.fresh ? "; drawn afresh on each row" : ""));
    if (state.fresh || state.levels.names.empty()) continue;
    joint *= std::ssize(state.levels.names);
    ++carried;
  }
  if (carried > 1) terms.emplace_back("(joint)", fmt::format("{} levels, carried from row to row", joint));
  return terms;
}

Terms response_terms(const ModelInfo& model) {
  Terms terms;
  for (const ResponseInfo& response : model.responses) {
    std::vector<std::string> names;
    for (const int input : response.same_row) names.push_back(model.inputs.at(input).name);
    std::string text = names.empty() ? "depends on no input of the same row"
                                     : fmt::format("depends on the same row's {}", fmt::join(names, ", "));
    if (response.partner >= 0)
      text += "; scored with " + model.inputs.at(model.responses.at(response.partner).input).name;
    if (response.leaks) text += "; leaks, so its score is no prediction";
    terms.emplace_back(model.inputs.at(response.input).name, text);
  }
  return terms;
}

Terms divider_terms(const ModelInfo& model) {
  Terms terms;
  for (const std::string& column : model.reset_by) terms.emplace_back(column, "starts a new sequence when it changes");
  for (const std::string& column : model.separate_by)
    terms.emplace_back(column, "has a sequence for each of its values");
  if (!model.episodes_by.empty()) terms.emplace_back(model.episodes_by, "starts a new episode when it changes");
  return terms;
}

std::string outline(const ModelInfo& model) {
  std::vector<std::string> readouts;
  for (const ColumnInfo& column : model.readouts) {
    const std::string term = column.declared + (column.levels.names.empty() ? "" : " (a level)");
    if (readouts.empty() || readouts.back() != term) readouts.push_back(term);
  }
  std::string text = fmt::format("model {}\n", model.name) + section("inputs", input_terms(model)) +
                     section("columns that divide the rows", divider_terms(model)) +
                     section("parameters", param_terms(model)) + section("states", state_terms(model)) +
                     section("responses", response_terms(model));
  if (model.responses.empty() && !model.params.empty()) {
    text +=
        "  responses\n    none, so there is nothing to fit; what the participant does takes `response`, not "
        "`observe`\n";
  }
  if (!readouts.empty()) text += fmt::format("  readouts\n    {}\n", fmt::join(readouts, ", "));
  if (!model.summaries.empty()) text += fmt::format("  summaries\n    {}\n", fmt::join(model.summaries, ", "));
  return text;
}

void report_models(const Reporter& reporter, const std::vector<std::string>& arguments) {
  std::vector<ModelInfo> infos;
  std::vector<report::Diagram> diagrams;
  for (const std::string& argument : arguments) {
    for (const typed::Model& model : load_argument(argument)) {
      infos.push_back(describe(model));
      diagrams.push_back(diagram_of(model));
    }
  }
  std::vector<const ModelInfo*> models(infos.size());
  std::ranges::transform(infos, models.begin(), [](const ModelInfo& info) { return &info; });
  report::Page page = reporter.page(models, nullptr);
  for (std::size_t m = 0; m < infos.size(); ++m) {
    page.section("Model " + infos[m].name);
    report::add_diagram(page, infos[m].name, diagrams[m]);
    page.listing(outline(infos[m]));
  }
  reporter.write(page);
}

int check_models(const Call& call) {
  const std::string format = call.text("--format").value_or("text");
  if (format != "text" && format != "json") throw UsageError(fmt::format("--format is text or json, not '{}'", format));
  const Reporter reporter(call);
  if (format == "json" && !call.operands.empty()) {
    const int status = check_as_json(call.operands);
    if (status == 0 && reporter.wanted()) report_models(reporter, call.operands);
    return status;
  }
  std::vector<std::string> outlines;
  for (const Generated& model : generate_models(call.operands)) {
    outlines.push_back(outline(model.info));
    std::ranges::for_each(doubt_responses(model.info), warn);
  }
  print(fmt::format("{}", fmt::join(outlines, "\n")));
  if (reporter.wanted()) report_models(reporter, call.operands);
  return 0;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Checks models, and prints their inputs, parameters, states and responses.",
          .operands = "MODEL...",
          .options = Options{{"--format", Option::Takes::one, "text|json", "With json, lists errors for an editor."}} +
                     report_options(),
          .examples = {"tracking.hunch", "tracking.hunch --format json"},
          .action = check_models};
}

}  // namespace hunch::cli
