// Each file in cases/ is a run of
//
//     === what the case shows
//     a model, and after `@@@ name.hunch` any file that it imports
//     ---
//     its exact errors, or else an outline of what the checker made of it
//
// With HUNCH_UPDATE set, the test writes the last parts anew, to be read in the diff.
#include <fmt/ranges.h>

#include <cstdlib>

#include "compiler/model/constants.hpp"
#include "compiler/model/describe.hpp"
#include "compiler/model/mentions.hpp"
#include "tests/compiler/check/support.hpp"
#include "tests/support/program.hpp"

namespace hunch::test {
namespace {

std::string listed(std::string_view title, const std::vector<std::string>& items) {
  return items.empty() ? "" : fmt::format("{}: {}\n", title, fmt::join(items, ", "));
}

std::string outline_of_readouts(const typed::Model& model) {
  std::string text;
  for (const typed::Output& readout : model.readouts) {
    const typed::Let& let = model.lets[readout.let];
    text += fmt::format("{} is {}", let.name, check::type_title(model, let.type));
    if (const std::optional<check::Value> value = check::Constants(model).evaluate(*let.body)) {
      text += check::is_level(let.type)
                  ? " = " + model.domains[let.type.domains[0]].names[static_cast<int>(value->front())]
                  : fmt::format(" = {:.8g}", fmt::join(*value, ", "));
    }
    text += '\n';
  }
  return text;
}

std::string outline_of(const typed::Model& model) {
  const ModelInfo info = describe(model);
  std::vector<std::string> free;
  std::vector<std::string> unread;
  std::vector<std::string> parents;
  for (const ParamInfo& param : info.params) {
    if (param.free) free.push_back(param.name);
  }
  for (const InputInfo& input : info.inputs) {
    if (!input.read) unread.push_back(input.name);
  }
  for (const typed::State& state : model.states) {
    if (!check::is_real(state)) continue;
    for (const int parent : check::states_in(model, state.step))
      parents.push_back(model.states[parent].name + " of " + state.name);
  }
  std::string text = fmt::format("model {}\n", model.name) + outline_of_readouts(model) + listed("free", free) +
                     listed("unread", unread) + listed("parents", parents);
  for (const ResponseInfo& response : info.responses) {
    std::vector<std::string> names;
    for (const int input : response.same_row) names.push_back(info.inputs[input].name);
    text += listed(info.inputs[response.input].name + " uses this row's", names);
  }
  return text;
}

std::string outcome_of(const std::string& files) {
  const Sandbox sandbox;
  for (const std::string& file : pieces("model.hunch\n" + files, "@@@ ")) {
    const std::size_t line_end = file.find('\n');
    sandbox.write(file.substr(0, line_end), file.substr(line_end + 1));
  }
  std::string text;
  try {
    for (const typed::Model& model : load_models(sandbox.path("model.hunch").string())) text += outline_of(model);
  } catch (const ModelError& error) {
    text = fmt::format("{}\n", error.what());
  }
  return fmt::format("{}", fmt::join(pieces(text, sandbox.path().string()), ""));
}

}  // namespace

TEST_CASE("each case has exactly its recorded outcome") {
  const bool update = std::getenv("HUNCH_UPDATE") != nullptr;
  for (const auto& file : std::filesystem::directory_iterator(in_project("tests/compiler/check/cases"))) {
    const std::vector<std::string> cases = pieces("\n" + read_whole(file.path()), "\n=== ");
    REQUIRE(cases.size() > 1);
    std::vector<std::string> updated;
    for (std::size_t i = 1; i < cases.size(); ++i) {
      const std::vector<std::string> parts = pieces(cases[i], "\n---\n");
      const std::string outcome = outcome_of(parts[0].substr(parts[0].find('\n') + 1) + "\n");
      updated.push_back(fmt::format("=== {}\n---\n{}", parts[0], outcome));
      INFO(file.path().filename().string() << ": " << parts[0]);
      if (!update) CHECK(outcome == parts.at(1));
    }
    if (update) std::ofstream(file.path(), std::ios::binary) << fmt::format("{}", fmt::join(updated, "\n"));
  }
}

TEST_CASE("every code but that of the encoding has a case") {
  std::string all;
  for (const auto& file : std::filesystem::directory_iterator(in_project("tests/compiler/check/cases")))
    all += read_whole(file.path());
  for (const std::string_view code : code_names) {
    INFO(code);
    CHECK((all.find(fmt::format("error[{}]", code)) != std::string::npos) == (code != "encoding"));
  }
}

}  // namespace hunch::test
