#include <fmt/format.h>

#include "compiler/check/resolve/difference.hpp"
#include "compiler/commands/arguments.hpp"
#include "compiler/commands/commands.hpp"
#include "compiler/diagnostics/diagnostics.hpp"

namespace hunch::cli {
namespace {

int diff_models(const Call& call) {
  std::vector<typed::Model> models;
  std::vector<std::string> names;
  for (const std::string& argument : call.operands) {
    for (typed::Model& model : load_argument(argument)) {
      names.push_back(model.name);
      models.push_back(std::move(model));
    }
  }
  if (models.size() != 2) {
    throw UsageError(fmt::format("diff takes two models, but has {}{}{}; choose them as file.hunch:first,second",
                                 models.size(), names.empty() ? "" : ": ", spoken_list(names)));
  }
  print(difference(models[0], models[1]));
  return 0;
}

}  // namespace

Command diff_command() {
  return {.name = "diff",
          .summary = "Shows what two models declare differently, once imports and variants are resolved.",
          .operands = "MODEL...",
          .examples = {"moral.hunch:full,integrated", "old.hunch new.hunch"},
          .action = diff_models};
}

}  // namespace hunch::cli
