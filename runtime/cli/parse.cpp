// The only file that includes CLI11, which is slow to compile.
#include "runtime/cli/parse.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "runtime/cli/help.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {
namespace {

/// How a word spells its option: "--data" of "--data=a.csv", and "-o" of "-oa.csv".
std::string spelling_in(const std::string& word) { return word.substr(0, word.starts_with("--") ? word.find('=') : 2); }

/// Fills a Call with what CLI11 finds, in the order of the words, and refuses what it would let pass.
class CallReader {
 public:
  CallReader(const Command& command, const std::vector<std::string>& arguments)
      : command_(command), arguments_(arguments), unread_(arguments.rbegin(), arguments.rend()) {
    app_.set_help_flag();
    app_.allow_extras();
    for (const Option& option : command.options) {
      const auto found = [this, &option](const CLI::results_t& values) {
        take_option(option, values.front());
        return true;
      };
      app_.add_option(option.name, found)->expected(option.takes == Option::Takes::nothing ? 0 : 1)->trigger_on_parse();
    }
  }

  Call read() {
    try {
      app_.parse(unread_);
    } catch (const CLI::ArgumentMismatch&) {
      take_other_words();
      refuse_lack_of_value(spelling_in(arguments_.back()));
    } catch (const CLI::ParseError& error) {
      throw UsageError(error.what());
    }
    take_other_words();
    return std::move(call_);
  }

 private:
  [[nodiscard]] const Option* option_spelt(const std::string& spelling) const {
    for (const Option& option : command_.options) {
      const auto spellings = split_at(option.name, ',');
      if (std::ranges::find(spellings, spelling) != spellings.end()) return &option;
    }
    return nullptr;
  }

  [[noreturn]] void refuse_unknown(const std::string& spelling) const {
    std::vector<std::string> known;
    known.reserve(command_.options.size());
    for (const Option& option : command_.options) known.push_back(split_at(option.name, ',').back());
    throw UsageError(fmt::format("{} has no option {}{}", command_.name, spelling, did_you_mean(spelling, known)));
  }

  [[noreturn]] void refuse_lack_of_value(const std::string& spelling) const {
    throw UsageError(fmt::format("{0} needs a value: {0} {1}", spelling, option_spelt(spelling)->value));
  }

  void add_value(const Option& option, const std::string& value) {
    for (const std::string& spelling : split_at(option.name, ',')) call_.values[spelling].push_back(value);
  }

  /// Those that CLI11 has passed over since the last option: operands, further files and unknown options.
  void take_other_words() {
    for (const std::size_t count = app_.remaining().size(); others_ < count; ++others_) {
      const std::string& word = arguments_.at(next_++);
      if (word == "--") {
        past_options_ = true;
      } else if (!past_options_ && word.size() > 1 && word.front() == '-') {
        refuse_unknown(spelling_in(word));
      } else if (!past_options_ && list_ != nullptr && !names_model(word)) {
        add_value(*list_, word);
      } else {
        call_.operands.push_back(word);
      }
    }
  }

  void take_option(const Option& option, const std::string& value) {
    take_other_words();
    const std::string& word = arguments_.at(next_);
    const std::string spelling = spelling_in(word);
    next_ = arguments_.size() - unread_.size();
    if (option.takes == Option::Takes::nothing) {
      if (word != spelling) throw UsageError(fmt::format("{} takes no value", spelling));
    } else if (word == spelling + "=" || (word == spelling && (value.starts_with("--") || option_spelt(value)))) {
      refuse_lack_of_value(spelling);
    }
    add_value(option, value);
    list_ = option.takes == Option::Takes::files ? &option : nullptr;
  }

  const Command& command_;
  const std::vector<std::string>& arguments_;
  std::vector<std::string> unread_;  ///< Last first: CLI11 takes them from the back.
  CLI::App app_;
  Call call_;
  std::size_t next_ = 0;          ///< The first of the arguments that is not yet in the Call.
  std::size_t others_ = 0;        ///< How many of those before it were no option's own.
  const Option* list_ = nullptr;  ///< The last option, if it takes files.
  bool past_options_ = false;
};

}  // namespace

bool names_model(const std::string& word) {
  return word.ends_with(".hunch") || word.find(".hunch:") != std::string::npos;
}

Call parse_call(const Command& command, const std::vector<std::string>& arguments) {
  Call call = CallReader(command, arguments).read();
  for (const Option& option : command.options) {
    const std::string name = split_at(option.name, ',').back();
    if (option.takes == Option::Takes::one && call.texts(name).size() > 1) {
      throw UsageError(fmt::format("{} is given twice", name));
    }
  }
  if (command.operands.empty() && !call.operands.empty()) {
    throw UsageError(fmt::format("'{}' belongs to no option", call.operands.front()));
  }
  return call;
}

}  // namespace hunch::cli
