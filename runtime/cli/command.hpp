// How a command describes itself and reads its arguments. Only parse.cpp knows the parser behind it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/model/model.hpp"

namespace hunch::cli {

struct Option {
  enum class Takes : std::uint8_t {
    nothing,   ///< A flag.
    one,       ///< One value, given at most once.
    repeated,  ///< One value each time, given any number of times.
    files,     ///< Every word up to the next option, except those that name a model.
  };

  std::string name;  ///< "--data". Short spellings come first: "-o,--output". Call finds it under each spelling.
  Takes takes = Takes::nothing;
  std::string value;  ///< How the help shows the value: "NAME=VALUE".
  std::string help;
};

using Options = std::vector<Option>;

[[nodiscard]] Options operator+(Options first, const Options& second);

/// Turns MODEL arguments into models.
using ModelLoader = std::function<std::vector<Model>(const std::vector<std::string>& arguments)>;

/// One use of a command. What cannot be read as asked throws UsageError.
struct Call {
  std::vector<std::string> words;                          ///< The whole command line, with the program's name first.
  std::vector<std::string> operands;                       ///< The arguments that belong to no option.
  std::map<std::string, std::vector<std::string>> values;  ///< Of the options that were given.
  ModelLoader loader;

  [[nodiscard]] bool has(const std::string& option) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& option) const;
  [[nodiscard]] std::vector<std::string> texts(const std::string& option) const;
  /// The values, each split at its commas.
  [[nodiscard]] std::vector<std::string> names(const std::string& option) const;
  /// A whole number, no less than `least`.
  [[nodiscard]] std::optional<long> integer(const std::string& option, long least) const;
  /// The same with 64 bits on every system: on Windows, a long has 32.
  [[nodiscard]] std::optional<std::int64_t> wide_integer(const std::string& option, long least) const;
  /// The models that the operands name, or a stand-alone fitter's own: at least one, and no two of one name.
  [[nodiscard]] std::vector<Model> models() const;
};

struct Command {
  std::string name;
  std::string summary;
  std::string operands;  ///< "MODEL...", "MODEL" or the like; empty if it takes none. The action checks their number.
  Options options;
  /// What follows the command's name in each. A stand-alone fitter's help leaves out the words that name models.
  std::vector<std::string> examples;
  /// Returns the exit status, or throws Error (status 1) or UsageError (status 2).
  std::function<int(const Call&)> action;
  bool in_fitter = false;  ///< Whether a stand-alone fitter has it too.
};

/// "a,b" as {"a", "b"}. Empty pieces are kept.
[[nodiscard]] std::vector<std::string> split_at(const std::string& text, char separator);

struct Assignment {
  std::string name;
  std::string value;
};

/// Splits NAME=VALUE at its first "=". `form` shows the option in the message: "--set NAME=VALUE".
[[nodiscard]] Assignment split_assignment(const std::string& text, const std::string& form);

}  // namespace hunch::cli
