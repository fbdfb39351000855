#include "runtime/cli/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "runtime/cli/commands.hpp"
#include "runtime/cli/help.hpp"
#include "runtime/cli/parse.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/console.hpp"
#include "runtime/platform/parallel.hpp"

namespace hunch::cli {
namespace {

struct Program {
  std::string name;
  std::string about;
  std::vector<Command> commands;
  ModelLoader loader;
};

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

const Command& command_called(const Program& program, const std::string& name) {
  const auto found = std::ranges::find(program.commands, name, &Command::name);
  if (found != program.commands.end()) return *found;
  if (names_model(name)) throw UsageError(fmt::format("a command comes first, as in '{} run {}'", program.name, name));
  std::vector<std::string> known;
  known.reserve(program.commands.size());
  for (const Command& command : program.commands) known.push_back(command.name);
  throw UsageError(fmt::format("there is no command '{}'{}", name, did_you_mean(name, known)));
}

int show(const std::string& text) {
  write_file("", text);
  return 0;
}

int dispatch(const Program& program, const std::vector<std::string>& words) {
  const std::string overview = program_help(program.name, program.about, program.commands);
  if (words.size() < 2) {
    std::fputs(overview.c_str(), stderr);
    return 2;
  }
  if (words[1] == "--version") return show("hunch " HUNCH_VERSION "\n");
  if (asks_for_help(words[1]) || words[1] == "help") {
    return show(words.size() > 2 ? command_help(program.name, command_called(program, words[2])) : overview);
  }
  const Command& command = command_called(program, words[1]);
  const std::vector<std::string> arguments(words.begin() + 2, words.end());
  if (std::ranges::any_of(arguments, asks_for_help)) return show(command_help(program.name, command));
  Call call = parse_call(command, arguments);
  call.words = words;
  call.loader = program.loader;
  // Before any model is built. A value that is no number is refused by the command.
  if (const long threads = std::strtol(call.text("--threads").value_or("").c_str(), nullptr, 10); threads > 0) {
    limit_threads(static_cast<int>(std::min<long>(threads, available_threads())));
  }
  return command.action(call);
}

/// A message that is already laid out as a diagnostic, with its own "error", is shown as it is.
void report(std::string message) {
  const std::string first_line = message.substr(0, message.find('\n'));
  const bool marked = first_line.starts_with("error") || first_line.find(": error") != std::string::npos;
  if (!message.ends_with('\n')) message += '\n';
  std::fputs(((marked ? "" : "error: ") + message).c_str(), stderr);
}

int run_and_report(const Program& program, int argc, const char* const* argv) {
  const std::vector<std::string> words = start_program(argc, argv);
  try {
    return dispatch(program, words);
  } catch (const UsageError& error) {
    report(error.what());
    const bool known = std::ranges::find(program.commands, words[1], &Command::name) != program.commands.end();
    std::fputs(fmt::format("See '{} {}--help'.\n", program.name, known ? words[1] + " " : "").c_str(), stderr);
    return 2;
  } catch (const Error& error) {
    report(error.what());
  } catch (const std::bad_alloc&) {
    report("out of memory");
  } catch (const std::exception& error) {
    report(fmt::format("{}\nThis is a failure of the machine or a bug in hunch, not a fault in your files.",
                       error.what()));
  }
  return 1;
}

}  // namespace

int run_program(int argc, const char* const* argv, const ModelLoader& load, const std::vector<Command>& extra) {
  Program program{"hunch", "hunch compiles, runs, fits and compares Bayesian observer models.", runtime_commands()};
  program.commands.insert(program.commands.end(), extra.begin(), extra.end());
  program.loader = [&load](const std::vector<std::string>& arguments) {
    if (arguments.empty()) throw UsageError("name a model: file.hunch, or file.hunch:name");
    return load(arguments);
  };
  return run_and_report(program, argc, argv);
}

int run_fitter(int argc, const char* const* argv, const Model& model) {
  const std::string& name = model.info().name;
  Program program{name, fmt::format("The model '{}', compiled by hunch.", name), runtime_commands()};
  std::erase_if(program.commands, [](const Command& command) { return !command.in_fitter; });
  for (Command& command : program.commands) command.operands.clear();
  program.loader = [&model](const std::vector<std::string>&) { return std::vector<Model>{model}; };
  return run_and_report(program, argc, argv);
}

}  // namespace hunch::cli
