// Splits delimited text into rows of fields, without copying it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hunch {

struct Field {
  enum class Kind : std::uint8_t {
    plain,    ///< ASCII, with no space or apostrophe.
    untidy,   ///< Any other without quotes.
    quoted,   ///< `text` is what lies between the quotes.
    escaped,  ///< The same, with doubled quotes in it.
  };
  std::string_view text;
  Kind kind = Kind::plain;

  [[nodiscard]] bool is_quoted() const { return kind >= Kind::quoted; }
  [[nodiscard]] bool is_empty() const;
  [[nodiscard]] std::string unescaped() const;
};

class Scanner {
 public:
  enum class Outcome : std::uint8_t { row, end, open_quote, too_long, too_wide };

  /// `text` ends in a line feed. A space stands for any run of spaces and tabs, and a line feed for no separator.
  Scanner(std::string_view text, char separator, long line);

  /// Reads a row; a blank line has one empty field. After a fault, it goes on from the next line.
  Outcome next(std::vector<Field>& fields);
  /// Where the last row began.
  [[nodiscard]] long line() const { return row_line_; }
  [[nodiscard]] long next_line() const { return line_; }
  [[nodiscard]] const char* position() const { return at_; }

 private:
  enum Class : std::uint8_t { ordinary, unusual, stop };

  void bare_field(Field& field);
  bool quoted_field(Field& field);
  void skip_padding();
  void end_line();
  Outcome give_up(const char* start, Outcome outcome);

  const char* at_;
  const char* end_;
  char separator_;
  long line_, row_line_;
  std::array<Class, 256> classes_{};
};

}  // namespace hunch
