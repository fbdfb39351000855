#include "runtime/cli/help.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/cli/parse.hpp"
#include "runtime/model/words.hpp"

namespace hunch::cli {
namespace {

constexpr std::size_t help_width = 100;

/// A term, and beside it a text that is wrapped to start at `column`.
std::string help_entry(const std::string& term, const std::string& text, std::size_t column) {
  std::string done;
  std::string line = "  " + term + " ";
  for (const std::string& word : split_at(text, ' ')) {
    const bool term_too_long = done.empty() && line.size() == term.size() + 3 && line.size() >= column;
    if (term_too_long || line.size() + 1 + word.size() > help_width) {
      done += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
      line.clear();
    }
    line.resize(std::max(column, line.size() + 1), ' ');
    line += word;
  }
  return done + line + "\n";
}

std::string option_term(const Option& option) {
  std::string term = option.name;
  if (const auto comma = term.find(','); comma != std::string::npos) term.insert(comma + 1, " ");
  return option.value.empty() ? term : term + " " + option.value;
}

}  // namespace

std::string program_help(const std::string& program, const std::string& about, const std::vector<Command>& commands) {
  std::string help = fmt::format("{}\n\nUsage: {} COMMAND [OPTION...]\n\nCommands:\n", about, program);
  for (const Command& command : commands) help += help_entry(command.name, command.summary, 14);
  return help + fmt::format(
                    "\n'{0} COMMAND --help' gives a command's options and examples; '{0} --version' the version.\n"
                    "Exit status: 0 done, 1 a fault in a model or the data, 2 a wrong call.\n",
                    program);
}

std::string command_help(const std::string& program, const Command& command) {
  std::string help = fmt::format("{}\n\nUsage: {} {}", command.summary, program, command.name);
  if (!command.operands.empty()) help += " " + command.operands;
  help += command.options.empty() ? "\n" : " [OPTION...]\n";
  if (command.operands.find("MODEL") != std::string::npos) {
    help += "MODEL is file.hunch, for all of its models, or file.hunch:name[,name].\n";
  }
  if (!command.options.empty()) help += "\nOptions:\n";
  for (const Option& option : command.options) help += help_entry(option_term(option), option.help, 30);
  if (!command.examples.empty()) help += "\nExamples:\n";
  for (const std::string& example : command.examples) {
    help += fmt::format("  {} {}", program, command.name);
    for (const std::string& word : split_at(example, ' ')) {
      if (!word.empty() && !(command.operands.empty() && names_model(word))) help += " " + word;
    }
    help += "\n";
  }
  return help;
}

std::string did_you_mean(const std::string& word, const std::vector<std::string>& known) {
  const auto distance = [&](const std::string& other) { return edit_distance(word, other); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest == known.end() || distance(*nearest) > 2) return "";
  return fmt::format("; did you mean {}?", *nearest);
}

}  // namespace hunch::cli
