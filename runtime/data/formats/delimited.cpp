// Text tables: CSV, TSV and their kin.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/data/formats/dialect.hpp"
#include "runtime/data/formats/readers.hpp"
#include "runtime/data/formats/scanner.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/limits.hpp"

namespace hunch {
namespace {

void check_outcome(const TableBuilder& builder, Scanner::Outcome outcome, long line) {
  if (outcome == Scanner::Outcome::too_wide) builder.refuse_columns();
  if (outcome == Scanner::Outcome::too_long) builder.refuse(line, "this line is longer than the limit of 16 MB");
  if (outcome == Scanner::Outcome::open_quote) {
    builder.refuse(line,
                   "a quote opens a cell on this line, and none closes it\n"
                   "  hint: remove the quote, or put the whole cell in quotes and double those inside it");
  }
}

/// Reads the rows below the header.
class BodyReader {
 public:
  /// A row may have `width` cells, though only the builder's columns are kept.
  BodyReader(TableBuilder& builder, char separator, std::size_t width)
      : builder_(builder),
        empty_rows_(builder),
        separator_(separator),
        columns_(builder.headers().size()),
        width_(width) {}

  void read(std::string_view text, long line) {
    const std::string_view start = text.substr(0, data_limit::megabyte);
    builder_.reserve_rows(std::ranges::count(start, '\n') * (2 * text.size() / (start.size() + 1)));
    Scanner scanner(text, separator_, line);
    for (auto outcome = scanner.next(fields_); outcome != Scanner::Outcome::end; outcome = scanner.next(fields_)) {
      if (outcome != Scanner::Outcome::row) check_outcome(builder_, outcome, scanner.line());
      const Field& first = fields_[0];
      const bool usual = fields_.size() == columns_ && first.kind == Field::Kind::plain && !first.text.empty() &&
                         first.text[0] != '#' && first.text != end_of_file_mark;
      if ((usual && columns_ > 1) || is_data(scanner.line())) add_row(scanner.line());
    }
    if (hashed_rows_ > 0 && 2 * hashed_rows_ <= builder_.rows()) {
      builder_.note(
          fmt::format("line {} starts with #, but has the cells of a row and is read as one; if it is "
                      "commented out, delete it",
                      first_hashed_line_));
    }
  }

 private:
  bool is_data(long line) {
    std::size_t extent = fields_.size();
    while (extent > 0 && fields_[extent - 1].is_empty()) --extent;
    // A lone "" is how a missing value is written in a single column.
    if (extent == 0 && (columns_ > 1 || !fields_[0].is_quoted())) {
      empty_rows_.pass(line, 1, fields_.size() == 1);
      return false;
    }
    if (extent == 1 && columns_ > 1 && fields_[0].text == end_of_file_mark) return false;
    const bool fits = fields_.size() >= columns_ && (extent <= columns_ || fields_.size() == width_);
    if (!fields_[0].is_quoted() && is_comment_line(fields_[0].text) && (!fits || is_lone_comment())) return false;
    if (!fits) refuse_width(line, fields_.size() < columns_ ? fields_.size() : extent);
    const bool is_hashed =
        !fields_[0].is_quoted() && fields_[0].text.starts_with('#') && !spells_missing(fields_[0].text);
    if (is_hashed && hashed_rows_++ == 0) first_hashed_line_ = line;
    return true;
  }

  [[nodiscard]] bool is_lone_comment() const {
    const std::string_view text = fields_[0].text;
    return columns_ == 1 && (text.starts_with("# ") || text.starts_with("```"));
  }

  [[noreturn]] void refuse_width(long line, std::size_t cells) const {
    const char* hint = "a cell that holds the separator, such as a decimal comma, must be in quotes";
    if (cells < columns_) hint = "write NA for each missing value, or delete the line if it is cut short or is no data";
    builder_.refuse(
        line, fmt::format("this row has {}, but the table has {}: {}\n  hint: {}",
                          show_count(static_cast<long>(cells), "cell"),
                          show_count(static_cast<long>(columns_), "column"), show_list(builder_.headers()), hint));
  }

  void add_row(long line) {
    empty_rows_.settle();
    for (std::size_t column = 0; column < columns_; ++column) {
      const Field& field = fields_[column];
      if (field.kind == Field::Kind::plain) {
        builder_.add_plain_cell(field.text);
      } else if (field.kind == Field::Kind::escaped) {
        builder_.add_cell(field.unescaped());
      } else {
        builder_.add_cell(field.text);
      }
    }
    builder_.end_row(line);
  }

  TableBuilder& builder_;
  EmptyRows empty_rows_;
  char separator_;
  std::size_t columns_, width_;
  std::vector<Field> fields_;
  long hashed_rows_ = 0, first_hashed_line_ = 0;
};

/// A fault in the first lines hides the header, so it is the cause to name.
void check_first_rows(const TableBuilder& builder, std::string_view text) {
  for (const char separator : {',', ';', '\t', ' '}) {
    std::vector<Field> fields;
    const Scanner::Outcome outcome = Scanner(text, separator, 1).next(fields);
    if (outcome != Scanner::Outcome::open_quote) check_outcome(builder, outcome, 1);
  }
}

}  // namespace

void read_delimited(std::string text, TableBuilder& builder) {
  if (text.ends_with('\x1A')) text.pop_back();
  if (!text.ends_with('\n')) text += '\n';
  const std::string_view all = builder.adopt(std::move(text));
  check_first_rows(builder, all);
  const std::vector<std::string>& named = builder.options().header;
  Dialect dialect = find_dialect(all, named.size());
  if (!named.empty()) {
    builder.set_headers(named);
    if (!dialect.rows.empty() && repeats_headers(dialect.rows[0], builder.headers())) dialect.header = 0;
  } else if (dialect.header) {
    std::vector<std::string>& names = dialect.rows[*dialect.header].cells;
    if (dialect.row_names) {
      names.insert(names.begin(), "");
      builder.note("each row has one cell more than the header, so its first is taken as the row's name, as R writes");
    }
    take_header_row(builder, dialect.rows, *dialect.header);
  } else {
    std::vector<Field> fields;
    check_outcome(builder, Scanner(all, dialect.separator, 1).next(fields), 1);
    return;
  }
  const std::size_t width = dialect.header ? dialect.rows[*dialect.header].cells.size() : named.size();
  BodyReader reader(builder, dialect.separator, width);
  if (dialect.header) {
    reader.read({dialect.ends[*dialect.header], all.data() + all.size()}, dialect.next_lines[*dialect.header]);
  } else {
    reader.read(dialect.start, dialect.start_line);
  }
}

}  // namespace hunch
