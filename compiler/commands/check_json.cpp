#include "compiler/commands/check_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "compiler/commands/arguments.hpp"
#include "compiler/diagnostics/diagnostics.hpp"

namespace hunch::cli {
namespace {

using Json = nlohmann::ordered_json;

Json placed_message(const Span& span, const std::string& message) {
  const Span end{span.source, span.end, span.end};
  const auto if_placed = [&](int number) { return span.source ? Json(number) : Json(); };
  return {{"message", message},
          {"file", span.source ? Json(span.source->path) : Json()},
          {"line", if_placed(span.line())},
          {"column", if_placed(span.column())},
          {"end_line", if_placed(end.line())},
          {"end_column", if_placed(end.column())}};
}

Json error_as_json(const Diagnostic& error) {
  Json object = {{"code", code_name(error.code())}};
  object.update(placed_message(error.span(), error.message()));
  object["hints"] = error.hints();
  object["notes"] = Json::array();
  for (const auto& [span, note] : error.notes()) object["notes"].push_back(placed_message(span, note));
  return object;
}

Json levels_as_json(const Levels& levels) { return levels.names.empty() ? Json() : Json(levels.names); }

Json model_as_json(const ModelInfo& model, const std::string& file) {
  Json inputs = Json::array();
  for (int index = 0; const InputInfo& input : model.inputs) {
    inputs.push_back({{"name", input.name},
                      {"levels", levels_as_json(input.levels)},
                      {"columns", input.columns},
                      {"needed", input.read},
                      {"response", std::ranges::count(model.responses, index++, &ResponseInfo::input) > 0}});
  }
  Json params = Json::array();
  for (const ParamInfo& param : model.params) params.push_back(param_as_json(param));
  Json readouts = Json::array();
  for (const ColumnInfo& column : model.readouts) {
    readouts.push_back({{"name", column.name}, {"levels", levels_as_json(column.levels)}});
  }
  return {{"name", model.name},   {"file", file},         {"inputs", inputs},
          {"parameters", params}, {"readouts", readouts}, {"summaries", model.summaries}};
}

}  // namespace

std::string prior_as_text(const PriorInfo& prior) {
  constexpr std::array families{"normal", "lognormal", "beta", "gamma", "uniform"};
  const bool is_stretched = prior.lo != 0 || prior.hi != 1;
  return fmt::format("{}({:.6g}, {:.6g}{})", families.at(static_cast<std::size_t>(prior.family)), prior.first,
                     prior.second, is_stretched ? fmt::format(", {:.6g}, {:.6g}", prior.lo, prior.hi) : "");
}

Json param_as_json(const ParamInfo& param) {
  Json prior;
  if (param.prior) prior = prior_as_text(*param.prior);
  if (param.simplex >= 0) prior = fmt::format("dirichlet({:.6g})", param.concentration);
  return {{"name", param.name},   {"lower", param.lower}, {"upper", param.upper},
          {"value", param.value}, {"prior", prior},       {"fitted", param.free}};
}

int check_as_json(const std::vector<std::string>& arguments) {
  Json models = Json::array();
  Json errors = Json::array();
  for (const std::string& argument : arguments) {
    try {
      for (const typed::Model& model : load_argument(argument)) {
        models.push_back(model_as_json(generate(model).info, model.sources.front()->path));
      }
    } catch (const ModelError& failure) {
      for (const Diagnostic& error : *failure.diagnostics) {
        Json object = error_as_json(error);
        if (std::find(errors.begin(), errors.end(), object) == errors.end()) errors.push_back(std::move(object));
      }
    }
  }
  const Json report = {{"version", 1}, {"models", models}, {"errors", errors}};
  print(report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  return errors.empty() ? 0 : 1;
}

}  // namespace hunch::cli
