// Indented lines of C++, and the user's words made safe to stand in them.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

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
  /// "} else {"
  void otherwise();

  [[nodiscard]] const std::string& str() const { return text_; }

 private:
  std::string text_;
  std::size_t indent_ = 0;
};

/// Hands out C++ names that are like the modeller's, and unlike each other and all that C++ and the kernel use.
class Names {
 public:
  std::string fresh(std::string_view wanted);

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> repeats_;
};

/// Reads back exactly.
[[nodiscard]] std::string spell_number(double number);

}  // namespace hunch::emit
