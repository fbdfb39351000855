#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <sstream>

#include "compiler/check/load.hpp"
#include "compiler/commands/arguments.hpp"
#include "compiler/commands/commands.hpp"
#include "compiler/toolchain/build.hpp"
#include "compiler/toolchain/files.hpp"
#include "compiler/toolchain/installation.hpp"
#include "runtime/analysis/simulate/simulate_table.hpp"
#include "runtime/cli/help.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> files_in(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code ignored;
  for (const auto& item : fs::directory_iterator(folder, ignored)) {
    if (item.is_regular_file()) files.insert(item.path());
  }
  return files;
}

std::string shipped_text(const fs::path& file) {
  if (auto text = build::read_bytes(file)) return std::move(*text);
  throw Error(fmt::format("cannot read '{}'; install hunch again", file.string()));
}

/// A shipped model starts with a comment, whose first sentence says what it is. "et al. 2021" ends none.
std::string first_sentence(const std::string& text) {
  std::istringstream lines(text);
  std::string comment;
  for (std::string line; std::getline(lines, line) && line.starts_with("# ");) comment += line.substr(2) + " ";
  for (std::size_t end = 1; end < comment.size(); ++end) {
    const std::string_view before(comment.data(), end);
    if (comment[end] == ' ' && (before.ends_with('.') || before.ends_with('?')) && !before.ends_with(" al."))
      return std::string(before);
  }
  return comment;
}

struct Example {
  std::string name;  ///< "tracking", or with its task "gambles/iowa".
  fs::path file;
  std::string text;
  long rows = 0;  ///< How many to simulate for each subject; 0 if its data is shipped.
};

/// The number on the line "# Rows:", which marks a file of the library.
long rows_to_simulate(std::string_view text) {
  constexpr std::string_view mark = "\n# Rows: ";
  long rows = 0;
  if (const std::size_t at = text.find(mark); at != std::string_view::npos) {
    std::from_chars(text.data() + at + mark.size(), text.data() + text.size(), rows);
  }
  return rows;
}

/// Those with shipped data, and then the library's, task by task.
std::vector<Example> shipped_examples() {
  const fs::path& shipped = build::installation().models;
  std::vector<Example> examples;
  std::error_code ignored;
  for (const auto& item : fs::recursive_directory_iterator(shipped, ignored)) {
    const fs::path& file = item.path();
    if (file.extension() != ".hunch") continue;
    const std::string text = shipped_text(file);
    const long rows = rows_to_simulate(text);
    if (rows == 0 && file.parent_path() != shipped) continue;
    examples.push_back({file.lexically_relative(shipped).replace_extension().generic_string(), file, text, rows});
  }
  if (examples.empty()) throw Error(fmt::format("there are no models in '{}'; install hunch again", shipped.string()));
  std::ranges::sort(examples, {}, [](const Example& example) { return std::pair(example.rows > 0, example.name); });
  return examples;
}

std::vector<Example> mentioning(std::vector<Example> examples, const std::string& word) {
  // go/no-go, go_nogo and "go no go" are one task, and social/ is a folder.
  const auto squeezed = [&](std::string text) {
    if (!word.ends_with('/')) std::erase_if(text, [](char c) { return c == ' ' || c == '-' || c == '_' || c == '/'; });
    return fold_case(text);
  };
  const bool is_phrase = word.find_first_of(" -_/") != std::string::npos;
  std::erase_if(examples, [&](const Example& example) {
    const std::string text = example.name + "\n" + example.text;
    return (is_phrase ? squeezed(text) : fold_case(text)).find(squeezed(word)) == std::string::npos;
  });
  return examples;
}

/// The examples that speak of the word, or else one that is spelt like it.
std::string suggestion(const std::vector<Example>& examples, const std::string& word) {
  constexpr std::size_t shortest_word = 3;
  std::vector<std::string> names;
  for (const Example& example : mentioning(examples, word)) names.push_back(example.name);
  if (word.size() >= shortest_word && !names.empty()) {
    return fmt::format("; it is mentioned in {}", fmt::join(names, ", "));
  }
  names.clear();
  const bool has_task = word.find('/') != std::string::npos;
  for (const Example& example : examples) names.push_back(has_task ? example.name : example.file.stem().string());
  return did_you_mean(word, names);
}

const Example& example_named(const std::vector<Example>& examples, std::string name) {
  if (name.ends_with(".hunch")) name.resize(name.rfind('.'));
  for (const Example& example : examples) {
    if (example.name == name || example.file.stem() == name) return example;
  }
  throw UsageError(fmt::format("there is no example '{}'{}", name, suggestion(examples, name)));
}

void list_examples(const std::vector<Example>& examples) {
  std::size_t width = 0;
  for (const Example& example : examples) width = std::max(width, example.name.size());
  for (const Example& example : examples) {
    print(fmt::format("{:{}}  {}\n", example.name, width, first_sentence(example.text)));
  }
  say("'hunch examples NAME' copies one here, with simulated data.");
}

/// What `hunch simulate` draws from the model at its declared parameters, as CSV.
std::string simulated_data(const typed::Model& typed_model, long rows) {
  constexpr long subjects = 10;
  constexpr std::uint64_t seed = 1;
  say(fmt::format("simulating {} subjects of {} rows from model '{}'", subjects, rows, typed_model.name));
  const Model model = build_model(generate(typed_model));
  const Dataset designs = Dataset::blank(1, rows);
  const build::Scratch scratch(fs::temp_directory_path());
  const fs::path file = scratch.path() / "simulated.csv";
  write_simulation(Simulator(model, designs, {}, seed), choose_cohort(designs, subjects, {}), SubjectParams(model, {}),
                   {.path = file.string()});
  return shipped_text(file);
}

/// The text of each file to write, by its path from the folder that takes them.
using Copies = std::map<fs::path, std::string>;

/// The model, what it imports, and data that is named after it.
Copies parts_of_example(const Example& example) {
  const fs::path folder = example.file.parent_path();
  const std::string name = example.file.stem().string();
  const std::vector<typed::Model> models = load_models(example.file.string());
  Copies parts;
  for (const typed::Model& model : models) {
    for (const auto& source : model.sources) parts[fs::relative(source->path, folder)] = shipped_text(source->path);
  }
  if (example.rows > 0) parts[fs::path("data") / (name + ".csv")] = simulated_data(models.front(), example.rows);
  for (const fs::path& file : files_in(folder / "data")) {
    const std::string stem = file.stem().string();
    if (stem == "README" || stem.substr(0, stem.find_first_of("-.")) == name) {
      parts["data" / file.filename()] = shipped_text(file);
    }
  }
  return parts;
}

void copy_out(const Copies& parts, const fs::path& folder) {
  for (const auto& [part, text] : parts) {
    const fs::path copy = (folder / part).lexically_normal();
    const auto present = build::read_bytes(copy);
    if (present && *present != text) {
      throw Error(
          fmt::format("'{}' is there already, and differs; move it, or name another folder with -o", copy.string()));
    }
  }
  for (const auto& [part, text] : parts) {
    const fs::path copy = (folder / part).lexically_normal();
    if (copy.has_parent_path()) make_folder(copy.parent_path().string());
    write_file(copy.string(), text);
    say("wrote " + copy.string());
  }
}

int offer_examples(const Call& call) {
  const std::vector<Example> examples = shipped_examples();
  if (call.operands.empty()) {
    if (call.has("-o")) throw UsageError("name the example to copy");
    const std::string word = call.text("--search").value_or("");
    const std::vector<Example> found = mentioning(examples, word);
    if (found.empty()) throw Error(fmt::format("no example mentions '{}'; 'hunch examples' lists them all", word));
    list_examples(found);
    return 0;
  }
  if (call.has("--search")) throw UsageError("--search takes one word, or a phrase in quotes, and copies nothing");
  std::set<const Example*> chosen;
  for (const std::string& name : call.operands) chosen.insert(&example_named(examples, name));
  Copies parts;
  for (const Example* example : chosen) parts.merge(parts_of_example(*example));
  copy_out(parts, call.text("-o").value_or("."));
  return 0;
}

}  // namespace

Command examples_command() {
  return {
      .name = "examples",
      .summary = "Lists the library of models by task, or copies some out with simulated data.",
      .operands = "[NAME...]",
      .options = {{"--search", Option::Takes::one, "WORD", "Lists those that mention a task, a model or an author."},
                  {"-o,--output", Option::Takes::one, "DIR", "Where they go. The default is the current folder."}},
      .examples = {"", "--search diffusion", "iowa -o study"},
      .action = offer_examples};
}

}  // namespace hunch::cli
