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

/// The code in a pasted "error[cycle]:", or else the word itself.
std::string code_in(const std::string& word) {
  const std::size_t open = word.find('[');
  return open == std::string::npos ? word : word.substr(open + 1, word.find(']', open) - open - 1);
}

int explain_codes(const Call& call) {
  const std::vector<std::string> codes(code_names.begin(), code_names.end());
  if (call.operands.empty()) print(fmt::format("{}\n", fmt::join(codes, "\n")));
  for (const std::string& word : call.operands) {
    const std::string code = code_in(word);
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
