#include "compiler/commands/check_json.hpp"

#include <algorithm>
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

}  // namespace

int check_as_json(const std::vector<std::string>& arguments) {
  Json models = Json::array();
  Json errors = Json::array();
  for (const std::string& argument : arguments) {
    try {
      for (const typed::Model& model : load_argument(argument)) {
        models.push_back({{"name", generate(model).info.name}, {"file", model.sources.front()->path}});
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
