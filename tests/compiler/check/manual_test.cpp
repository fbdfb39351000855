// The manual, the editors' files and the shipped models agree with the checker.
#include "compiler/check/typing/checker.hpp"
#include "compiler/diagnostics/explain.hpp"
#include "tests/compiler/check/support.hpp"

namespace hunch::test {
namespace {

std::vector<std::string> examples_in(const std::string& page) {
  std::vector<std::string> examples = pieces(page, "```hunch\n");
  examples.erase(examples.begin());
  for (std::string& example : examples) example.resize(example.find("```"));
  return examples;
}

}  // namespace

TEST_CASE("each code's example has that error alone, and its mend has none") {
  for (const std::string_view code : code_names) {
    INFO(code);
    const std::string entry = explain(code).value_or("");
    REQUIRE(entry.starts_with(fmt::format("## {}\n", code)));
    if (code == "encoding" || code == "import-cycle") continue;
    const std::vector<std::string> examples = examples_in(entry);
    REQUIRE(examples.size() == 2);
    const std::string errors = errors_in(examples[0]);
    INFO(errors);
    CHECK(pieces(errors, "error[").size() > 1);
    CHECK(pieces(errors, "error[").size() == pieces(errors, fmt::format("error[{}]", code)).size());
    CHECK_NOTHROW(load(examples[1]));
  }
  CHECK(pieces(read_whole(in_project("docs/errors.md")), "\n## ").size() == code_names.size() + 1);
  CHECK_FALSE(explain("no-such-code"));
}

TEST_CASE("the reference and the editors' files know every built-in function") {
  for (const char* file :
       {"docs/language.md", "compiler/editors/vscode/hunch.tmLanguage.json", "compiler/editors/vim/syntax/hunch.vim"}) {
    std::string words = read_whole(in_project(file));
    for (char& letter : words) letter = (letter >= 'a' && letter <= 'z') || letter == '_' ? letter : ' ';
    for (const auto& [name, builtin] : check::builtins()) {
      INFO(file << " lacks " << name);
      CHECK(words.find(fmt::format(" {} ", name)) != std::string::npos);
    }
  }
}

TEST_CASE("the models for those who come from other tools pass the checks") {
  const std::vector<std::string> examples = examples_in(read_whole(in_project("docs/other-tools.md")));
  REQUIRE(examples.size() == 4);
  for (const std::string& example : examples) CHECK_NOTHROW(load(example));
}

TEST_CASE("the shipped models pass the checks") {
  int files = 0;
  for (const auto& file : std::filesystem::directory_iterator(in_project("models"))) {
    if (file.path().extension() != ".hunch") continue;
    CHECK_NOTHROW(load_models(file.path().string()));
    ++files;
  }
  CHECK(files > 0);
}

}  // namespace hunch::test
