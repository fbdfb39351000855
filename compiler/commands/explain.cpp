#include "compiler/diagnostics/explain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/commands/arguments.hpp"
#include "compiler/commands/commands.hpp"
#include "compiler/diagnostics/codes.hpp"
#include "runtime/cli/help.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {
namespace {

int explain_codes(const Call& call) {
  const std::vector<std::string> codes(code_names.begin(), code_names.end());
  if (call.operands.empty()) print(fmt::format("{}\n", fmt::join(codes, "\n")));
  for (const std::string& code : call.operands) {
    const auto text = explain(code);
    if (!text) throw UsageError(fmt::format("there is no error code '{}'{}", code, did_you_mean(code, codes)));
    print(text->ends_with('\n') ? *text : *text + "\n");
  }
  return 0;
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .summary = "Explains an error's code, with an example and its mend; alone, lists the codes.",
          .operands = "[CODE...]",
          .examples = {"leak"},
          .action = explain_codes};
}

}  // namespace hunch::cli
