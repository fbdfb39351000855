// The only file that includes CLI11, which is slow to compile.
#include "runtime/cli/parse.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "runtime/cli/help.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {
namespace {

const Option* option_spelt(const Command& command, const std::string& spelling) {
  for (const Option& option : command.options) {
    const auto spellings = split_at(option.name, ',');
    if (std::ranges::find(spellings, spelling) != spellings.end()) return &option;
  }
  return nullptr;
}

bool looks_like_option(const std::string& word) { return word.size() > 1 && word.front() == '-'; }

[[noreturn]] void refuse_option(const Command& command, const std::string& spelling) {
  std::vector<std::string> known;
  for (const Option& option : command.options) known.push_back(split_at(option.name, ',').back());
  throw UsageError(fmt::format("{} has no option {}{}", command.name, spelling, did_you_mean(spelling, known)));
}

/// Gives each file of `--data a b` its own `--data`, so that a model may follow the files. Also refuses an option
/// that would take the next option for its value.
std::vector<std::string> one_value_each(const Command& command, const std::vector<std::string>& arguments) {
  std::vector<std::string> words;
  std::string list;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (*word == "--") {
      words.insert(words.end(), word, arguments.end());
      break;
    }
    if (!looks_like_option(*word)) {
      if (!list.empty() && !names_model(*word)) words.push_back(list);
      words.push_back(*word);
      continue;
    }
    const std::string spelling = word->starts_with("--") ? word->substr(0, word->find('=')) : word->substr(0, 2);
    const Option* const option = option_spelt(command, spelling);
    if (option == nullptr) refuse_option(command, spelling);
    list = option->takes == Option::Takes::files ? spelling : "";
    words.push_back(*word);
    if (option->takes == Option::Takes::nothing) {
      if (spelling != *word) throw UsageError(fmt::format("{} takes no value", spelling));
    } else if (spelling == *word || spelling + "=" == *word) {
      if (spelling != *word || ++word == arguments.end() || word->starts_with("--") || option_spelt(command, *word)) {
        throw UsageError(fmt::format("{0} needs a value: {0} {1}", spelling, option->value));
      }
      words.push_back(*word);
    }
  }
  return words;
}

}  // namespace

bool names_model(const std::string& word) {
  return word.ends_with(".hunch") || word.find(".hunch:") != std::string::npos;
}

Call parse_call(const Command& command, const std::vector<std::string>& arguments) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  for (const Option& option : command.options) {
    if (option.takes == Option::Takes::nothing) {
      app.add_flag(option.name);
    } else {
      app.add_option(option.name)->expected(1)->take_all();
    }
  }
  auto words = one_value_each(command, arguments);
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }

  Call call;
  call.operands = app.remaining();
  std::erase(call.operands, "--");
  for (const Option& option : command.options) {
    const auto spellings = split_at(option.name, ',');
    const auto& given = app.get_option(spellings.back())->results();
    if (given.empty()) continue;
    if (option.takes == Option::Takes::one && given.size() > 1) {
      throw UsageError(fmt::format("{} is given twice", spellings.back()));
    }
    for (const std::string& spelling : spellings) call.values[spelling] = given;
  }
  if (command.operands.empty() && !call.operands.empty()) {
    throw UsageError(fmt::format("'{}' belongs to no option", call.operands.front()));
  }
  return call;
}

}  // namespace hunch::cli
