// Source files, and the places in them that messages and generated comments point to.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace hunch {

struct Source {
  Source(std::string file, std::string content);

  std::string path;  ///< As the user wrote it.
  std::string text;
  std::vector<std::size_t> line_ends;  ///< The last byte of each line break.
};

/// The bytes [begin, end) of a source.
struct Span {
  std::shared_ptr<const Source> source;
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] int line() const;    ///< From 1.
  [[nodiscard]] int column() const;  ///< From 1, in characters.
  /// "file:line:column"
  [[nodiscard]] std::string location() const;
  /// The numbered source line, and under it a line that marks the span. Ends in a line break.
  [[nodiscard]] std::string excerpt() const;
};

/// With a space for each control character: a tab would misplace the marks, and others could command the terminal.
std::string printable(std::string_view text);

}  // namespace hunch
