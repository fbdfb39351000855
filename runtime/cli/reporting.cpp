#include "runtime/cli/reporting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include "runtime/cli/options.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/doubts.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {
namespace {

/// As a shell would need it.
std::string quoted_word(const std::string& word) {
  const auto plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte >= 0x80 ||
           std::string_view("-_./:,=+@%").find(byte) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return word;
  std::string quoted = "'";
  for (const char byte : word) quoted += byte == '\'' ? std::string_view("'\\''") : std::string_view(&byte, 1);
  return quoted + "'";
}

void check_report_path(const Call& call, const std::string& path) {
  if (const std::string lower = fold_case(path); !lower.ends_with(".html") && !lower.ends_with(".htm")) {
    throw UsageError(fmt::format("--report takes a file whose name ends in .html, not '{}'", path));
  }
  std::error_code absent;
  for (const char* const option : {"--data", "--subject-table", "--params", "--posterior", "--fits", "--signal-file"}) {
    for (const std::string& input : call.texts(option)) {
      if (!std::filesystem::equivalent(path, input, absent)) continue;
      throw UsageError(fmt::format("--report would replace {}, which {} reads; choose another name", path, option));
    }
  }
  if (std::filesystem::is_directory(path, absent)) throw Error(fmt::format("cannot write {}: it is a folder", path));
  if (is_ordinary_output(path)) OutputFile{path};
}

std::string figure_path(const std::string& folder, const std::string& name) {
  return (std::filesystem::path(folder) / (name + ".svg")).string();
}

}  // namespace

std::string show_command(std::span<const std::string> words) {
  std::string line = words.empty() ? "" : std::filesystem::path(words.front()).filename().string();
  for (std::size_t i = 1; i < words.size(); ++i) line += " " + quoted_word(words[i]);
  return line;
}

Options report_options() {
  return {{"--report", Option::Takes::one, "FILE.html", "Also writes a self-contained page of tables and plots."},
          {"--figures", Option::Takes::one, "DIR", "Also writes each of the report's plots there, as SVG."}};
}

Options trace_options() {
  return {{"--show", Option::Takes::repeated, "SUBJECT[,SUBJECT]", "Whom the report draws (default: the first three)."},
          {"--plot", Option::Takes::repeated, "NAME[,NAME]", "Which inputs, states and readouts the report draws."}};
}

report::TraceChoice read_trace_choice(const Call& call, std::span<const Model> models) {
  for (const Option& option : trace_options()) {
    if (!call.has(option.name)) continue;
    if (!call.has("--report") && !call.has("--figures")) {
      throw UsageError(option.name + " chooses what to draw: add --report or --figures");
    }
    if (call.has("--summary")) throw UsageError(option.name + " is for the report of rows, and --summary gives none");
  }
  std::set<std::string> known;
  for (const Model& model : models) {
    const ModelInfo& info = model.info();
    const bool simulates = call.words.at(1) == "simulate";
    for (const report::Track& track : report::tracks_of(info, std::vector(info.inputs.size(), true), simulates)) {
      known.insert(track.name);
    }
  }
  report::TraceChoice choice{call.names("--show"), call.names("--plot")};
  for (const std::string& name : choice.tracks) {
    if (known.contains(name)) continue;
    throw UsageError(fmt::format("--plot: there is nothing called '{}' to draw; there are {}", name,
                                 show_list(std::vector(known.begin(), known.end()))));
  }
  return choice;
}

Reporter::Reporter(const Call& call)
    : words_(call.words), file_(call.text("--report")), folder_(call.text("--figures")) {
  if (folder_) {
    std::error_code problem;
    std::filesystem::create_directories(*folder_, problem);
    if (problem) throw Error(fmt::format("--figures: cannot make the folder '{}': {}", *folder_, problem.message()));
    OutputFile{figure_path(*folder_, "figure")};
  }
  if (file_) check_report_path(call, *file_);
}

report::Page Reporter::page(std::span<const ModelInfo* const> models, const Dataset* data) const {
  std::vector<std::string> names;
  for (const ModelInfo* const model : models) names.push_back(model->name);
  const std::string subject = names.size() > 5 ? show_count(std::ssize(names), "model") : show_list(names);
  report::Page page(fmt::format("hunch {}{}{}", words_.at(1), names.empty() ? "" : ": ", subject));
  page.fact("Command", show_command(words_), true);
  page.fact("Version", HUNCH_VERSION);
  if (data != nullptr && !data->tables().empty()) page.fact("Data", data->describe());
  for (const ModelInfo* const model : models) {
    for (const SourceInfo& source : model->sources) page.source(source.path, source.text);
    for (const std::string& doubt : doubt_responses(*model)) page.warning(doubt);
  }
  return page;
}

report::Page Reporter::page(std::span<const Model> models, const Dataset* data) const {
  std::vector<const ModelInfo*> infos;
  for (const Model& model : models) infos.push_back(&model.info());
  return page(infos, data);
}

void Reporter::write(const report::Page& page) const {
  if (file_) write_file(*file_, page.html());
  if (!folder_) return;
  for (const report::Figure& figure : page.figures()) write_file(figure_path(*folder_, figure.name), figure.svg);
  say(fmt::format("{} in {}", show_count(std::ssize(page.figures()), "figure"), *folder_));
}

}  // namespace hunch::cli
