// Indented lines of C++, and the user's words made safe to stand in them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hunch::emit {

class Text {
 public:
  /// A long line is broken at spaces.
  void line(std::string_view code);
  /// Whatever the text holds, it stays a comment.
  void comment(std::string_view text);
  /// At most one, and none at the top of a block.
  void blank();
  void open(const std::string& head);
  void close(std::string_view tail = "}");
  /// Short statements, as many to a line as fit.
  void lines(const std::vector<std::string>& statements);
  void append(const Text& other) { text_ += other.text_; }

  [[nodiscard]] const std::string& str() const { return text_; }

 private:
  std::string text_;
  std::size_t indent_ = 0;
};

/// An identifier like the name, in lower case so that it is never a type or one of the usual macros.
[[nodiscard]] std::string identifier_like(std::string_view name);

/// Reads back exactly.
[[nodiscard]] std::string spell_number(double number);

}  // namespace hunch::emit
