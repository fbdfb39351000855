#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compiler/commands/arguments.hpp"
#include "compiler/commands/commands.hpp"
#include "runtime/cli/commands.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {
namespace {

std::string long_spelling(const Option& option) { return split_at(option.name, ',').back(); }

std::string bash_completion(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += command.name + " ";
    std::string options;
    for (const Option& option : command.options) options += long_spelling(option) + " ";
    cases += fmt::format("      {}) offered='{}--help' ;;\n", command.name, options);
  }
  return fmt::format(R"bash(_hunch() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} offered=
  if ((COMP_CWORD == 1)); then
    offered='{}--help --version'
  elif [[ $typed == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  COMPREPLY=($(compgen -W "$offered" -- "$typed"))
}}
complete -o default -F _hunch hunch
)bash",
                     names, cases);
}

std::string fish_quoted(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) {
    if (letter == '\'' || letter == '\\') word += '\\';
    word += letter;
  }
  return word + "'";
}

std::string fish_completion(const std::vector<Command>& commands) {
  std::string script;
  for (const Command& command : commands) {
    script += fmt::format("complete -c hunch -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                          fish_quoted(command.summary));
    for (const Option& option : command.options) {
      script += fmt::format("complete -c hunch -n '__fish_seen_subcommand_from {}' -l {}{} -d {}\n", command.name,
                            long_spelling(option).substr(2), option.takes == Option::Takes::nothing ? "" : " -r",
                            fish_quoted(option.help));
    }
  }
  return script;
}

int print_completion(const Call& call) {
  std::vector<Command> commands = runtime_commands();
  for (Command& command : compiler_commands()) commands.push_back(std::move(command));
  const std::string shell = call.operands.size() == 1 ? call.operands.front() : "";
  if (shell == "bash") {
    print(bash_completion(commands));
  } else if (shell == "zsh") {
    print(
        "(( $+functions[compdef] )) || { autoload -U compinit && compinit }\n"
        "autoload -U bashcompinit && bashcompinit\n" +
        bash_completion(commands));
  } else if (shell == "fish") {
    print(fish_completion(commands));
  } else {
    throw UsageError("name one shell: bash, zsh or fish");
  }
  return 0;
}

}  // namespace

Command completion_command() {
  return {.name = "completion",
          .summary = "Prints the script that makes a shell complete hunch's commands and options.",
          .operands = "bash|zsh|fish",
          .examples = {"bash > ~/.local/share/bash-completion/completions/hunch"},
          .action = print_completion};
}

}  // namespace hunch::cli
