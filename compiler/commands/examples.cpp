#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "compiler/check/load.hpp"
#include "compiler/commands/arguments.hpp"
#include "compiler/commands/commands.hpp"
#include "compiler/toolchain/files.hpp"
#include "compiler/toolchain/installation.hpp"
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

/// The examples that speak of the word, or else one that is spelt like it.
std::string suggestion(const fs::path& shipped, const std::vector<std::string>& names, const std::string& word) {
  constexpr std::size_t shortest_word = 3;
  std::vector<std::string> found;
  for (const std::string& name : names) {
    const std::string text = fold_case(shipped_text(shipped / (name + ".hunch")));
    if (word.size() >= shortest_word && text.find(fold_case(word)) != std::string::npos) found.push_back(name);
  }
  return found.empty() ? did_you_mean(word, names) : fmt::format("; it is mentioned in {}", fmt::join(found, ", "));
}

/// The model, what it imports and the data that is named after it, as paths from the folder of the models.
std::set<fs::path> parts_of_example(const fs::path& shipped, const std::string& name) {
  std::set<fs::path> parts;
  for (const typed::Model& model : load_models(shipped / (name + ".hunch"))) {
    for (const auto& source : model.sources) parts.insert(fs::relative(source->path, shipped));
  }
  for (const fs::path& file : files_in(shipped / "data")) {
    const std::string stem = file.stem();
    if (stem == "README" || stem.substr(0, stem.find_first_of("-.")) == name) parts.insert("data" / file.filename());
  }
  return parts;
}

void copy_out(const fs::path& shipped, const std::set<fs::path>& parts, const fs::path& folder) {
  std::map<fs::path, std::string> copies;
  for (const fs::path& part : parts) {
    const fs::path copy = (folder / part).lexically_normal();
    std::string text = shipped_text(shipped / part);
    const auto present = build::read_bytes(copy);
    if (present && *present != text) {
      throw Error(
          fmt::format("'{}' is there already, and differs; move it, or name another folder with -o", copy.string()));
    }
    copies[copy] = std::move(text);
  }
  for (const auto& [copy, text] : copies) {
    if (copy.has_parent_path()) make_folder(copy.parent_path());
    write_file(copy, text);
    say("wrote " + copy.string());
  }
}

int offer_examples(const Call& call) {
  const fs::path& shipped = build::installation().models;
  std::vector<std::string> names;
  for (const fs::path& file : files_in(shipped)) {
    if (file.extension() == ".hunch") names.push_back(file.stem());
  }
  if (names.empty()) throw Error(fmt::format("there are no models in '{}'; install hunch again", shipped.string()));
  if (call.operands.empty()) {
    if (call.has("-o")) throw UsageError("name the example to copy");
    const std::size_t width = std::ranges::max(names, {}, &std::string::size).size();
    for (const std::string& name : names) {
      print(fmt::format("{:{}}  {}\n", name, width, first_sentence(shipped_text(shipped / (name + ".hunch")))));
    }
    say("'hunch examples NAME' copies one here, with its simulated data.");
    return 0;
  }
  std::set<fs::path> parts;
  for (std::string name : call.operands) {
    if (name.ends_with(".hunch")) name.resize(name.rfind('.'));
    if (std::ranges::count(names, name) == 0) {
      throw UsageError(fmt::format("there is no example '{}'{}", name, suggestion(shipped, names, name)));
    }
    parts.merge(parts_of_example(shipped, name));
  }
  copy_out(shipped, parts, call.text("-o").value_or("."));
  return 0;
}

}  // namespace

Command examples_command() {
  return {.name = "examples",
          .summary = "Lists the shipped models, or copies some out with their data.",
          .operands = "[NAME...]",
          .options = {{"-o,--output", Option::Takes::one, "DIR", "Where they go. The default is the current folder."}},
          .examples = {"", "NAME -o study"},
          .action = offer_examples};
}

}  // namespace hunch::cli
