// Types `hunch` commands in a sandbox, and reads the tables that they print.
#pragma once

#include <cmath>
#include <filesystem>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/support/program.hpp"

namespace hunch::test {

using Texts = std::vector<std::string>;
using Numbers = std::vector<double>;

inline Texts split_text(const std::string& text, char separator) {
  Texts pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

inline double mean_of(const Numbers& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

inline double covariance_of(const Numbers& x, const Numbers& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0) / static_cast<double>(x.size()) -
         mean_of(x) * mean_of(y);
}

inline double correlation_of(const Numbers& x, const Numbers& y) {
  return covariance_of(x, y) / std::sqrt(covariance_of(x, x) * covariance_of(y, y));
}

/// CSV with no quoted cells, read without any of hunch's own code.
struct Printed {
  Texts headers;
  std::vector<Texts> rows;

  explicit Printed(const std::string& text) {
    for (const std::string& line : split_text(text, '\n')) {
      (headers.empty() ? headers : rows.emplace_back()) = split_text(line, ',');
    }
  }

  [[nodiscard]] Texts texts(const std::string& header) const {
    std::size_t column = 0;
    while (column < headers.size() && headers[column] != header) ++column;
    if (column == headers.size()) throw std::runtime_error("no column " + header);
    Texts cells;
    for (const Texts& row : rows) cells.push_back(row.at(column));
    return cells;
  }

  [[nodiscard]] Numbers numbers(const std::string& header) const {
    Numbers values;
    for (const std::string& cell : texts(header)) values.push_back(cell == "NA" ? NAN : std::stod(cell));
    return values;
  }

  [[nodiscard]] Printed where(const std::string& header, const std::string& value) const {
    Printed kept("");
    kept.headers = headers;
    const Texts cells = texts(header);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (cells[row] == value) kept.rows.push_back(rows[row]);
    }
    return kept;
  }
};

/// A sandbox in which `models` is the folder of the shipped models. A command's words are parted by spaces.
class Console : public Sandbox {
 public:
  Console() { std::filesystem::create_directory_symlink(HUNCH_SOURCE_DIR "/models", path("models")); }

  [[nodiscard]] Running begin(const std::string& command) {
    Texts words = split_text(command, ' ');
    words.insert(words.begin(), HUNCH_PROGRAM);
    return start(words);
  }

  Outcome type(const std::string& command) { return begin(command).wait(); }

  /// The standard output of a command that has to succeed.
  std::string output(const std::string& command) {
    const Outcome outcome = type(command);
    if (outcome.status != 0) throw std::runtime_error("hunch " + command + " failed:\n" + outcome.err);
    return outcome.out;
  }

  Printed table(const std::string& command) { return Printed(output(command)); }

  /// The message of a command that has to end with this status.
  std::string refusal(int status, const std::string& command) {
    const Outcome outcome = type(command);
    if (outcome.status == status) return outcome.err;
    throw std::runtime_error("hunch " + command + " ended with " + std::to_string(outcome.status) + ":\n" +
                             outcome.err);
  }

  [[nodiscard]] bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }
};

}  // namespace hunch::test
