#include "runtime/data/formats/dialect.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "runtime/data/formats/scanner.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/limits.hpp"
#include "runtime/data/table/unicode.hpp"

namespace hunch {
namespace {

/// The text below the opening comments.
struct Uncommented {
  std::string_view text;
  long line = 1;
  std::string_view last_comment;  ///< From its start, to the end of the text.
  long last_comment_line = 0;
  char declared = 0;  ///< The separator of Excel's "sep=;".
};

Uncommented pass_comments(std::string_view text) {
  Uncommented rest{.text = text};
  while (!rest.text.empty()) {
    const std::size_t end = rest.text.find_first_of("\r\n");
    const std::string_view line = rest.text.substr(0, end);
    if (line.starts_with("sep=") && line.size() == 5 && line[4] != '"') {
      rest.declared = line[4];
    } else if (is_comment_line(line)) {
      rest.last_comment = rest.text;
      rest.last_comment_line = rest.line;
    } else if (!line.empty()) {
      break;
    }
    rest.text.remove_prefix(end + (rest.text.substr(end).starts_with("\r\n") ? 2 : 1));
    ++rest.line;
  }
  return rest;
}

/// The first rows as one separator would divide them.
struct Attempt {
  Dialect dialect;
  std::vector<bool> quoted_first;
  std::size_t fitting = 0;  ///< How many rows, from the header on, have the table's width.
  long torn = 0;            ///< How many cells have half of a pair of quotes.
  bool splits = false;      ///< Whether most rows have several cells.
};

Attempt sample_with(std::string_view text, long line, char separator) {
  constexpr long sample_bytes = 500'000;
  constexpr std::size_t fewest_rows = 6;
  Attempt attempt{.dialect = {.separator = separator}};
  Dialect& dialect = attempt.dialect;
  Scanner scanner(text, separator, line);
  std::vector<Field> fields;
  while (dialect.rows.size() < sample_rows &&
         (dialect.rows.size() < fewest_rows || scanner.position() - text.data() < sample_bytes)) {
    const Scanner::Outcome outcome = scanner.next(fields);
    if (outcome == Scanner::Outcome::end) break;
    SampleRow& row = dialect.rows.emplace_back(SampleRow{.line = scanner.line()});
    if (outcome != Scanner::Outcome::row) fields.assign(1, Field{});
    for (const Field& field : fields) {
      // The start of a cell is enough to tell words from numbers; names are shorter than this.
      constexpr std::size_t longest = 4096;
      row.cells.push_back(field.text.size() > longest ? "(long)" : tidy_text(field.unescaped()));
      if (!field.is_quoted()) attempt.torn += std::ranges::count(field.text, '"') % 2;
    }
    attempt.quoted_first.push_back(fields[0].is_quoted());
    dialect.ends.push_back(scanner.position());
    dialect.next_lines.push_back(scanner.next_line());
  }
  return attempt;
}

/// The commonest number of cells; of equals, the one seen last, since titles come first.
std::size_t usual_width(const std::vector<SampleRow>& rows) {
  std::map<std::size_t, std::size_t> counts;
  std::size_t usual = 0;
  for (const SampleRow& row : rows) {
    if (row.extent() > 0 && ++counts[row.cells.size()] >= counts[usual]) usual = row.cells.size();
  }
  return usual;
}

/// R's row names are quoted, or count upwards. With commas the latter could as well be a decimal comma's doing.
bool has_row_names(const Attempt& attempt, std::size_t header) {
  const Dialect& dialect = attempt.dialect;
  const std::size_t width = dialect.rows[header].cells.size() + 1;
  bool quoted = true;
  bool counting = dialect.separator != ',';
  bool last_used = false;
  double previous = 0;
  for (std::size_t i = header + 1; i < dialect.rows.size(); ++i) {
    const SampleRow& row = dialect.rows[i];
    if (row.extent() == 0) continue;
    if (row.cells.size() != width) return false;
    const double name = cell_number(row.cells[0]).value_or(0);
    quoted = quoted && attempt.quoted_first[i];
    counting = counting && name > previous && row.cells[0].find('.') == std::string::npos;
    last_used = last_used || row.extent() == width;
    previous = name;
  }
  return last_used && ((quoted && attempt.quoted_first[header]) || counting);
}

void find_table(Attempt& attempt, std::size_t named) {
  Dialect& dialect = attempt.dialect;
  const std::size_t width = usual_width(dialect.rows);
  attempt.splits = width > 1;
  if (named == 0) {
    dialect.header = find_header_row(dialect.rows, std::max<std::size_t>(width, 3) - 1, width);
    // Rows of another width than the header are then reported as such.
    if (!dialect.header || dialect.rows[*dialect.header].has_numbers()) {
      if (const auto wider = find_header_row(dialect.rows, 2, data_limit::columns + 1)) dialect.header = wider;
    }
    if (dialect.header && dialect.rows[*dialect.header].has_numbers()) {
      const auto narrow = find_header_row(std::span(dialect.rows).first(*dialect.header), 1, width);
      if (narrow && dialect.rows[*narrow].cells.size() + 1 == width && has_row_names(attempt, *narrow)) {
        dialect.header = narrow;
      }
    }
    if (!dialect.header) return;
    dialect.row_names = has_row_names(attempt, *dialect.header);
  }
  const std::size_t first = dialect.header.value_or(0);
  if (named == 0 && !dialect.rows[first].has_words()) return;
  const std::size_t columns = named > 0 ? named : dialect.rows[first].extent();
  for (std::size_t i = first; i < dialect.rows.size(); ++i) {
    const SampleRow& row = dialect.rows[i];
    const bool fits = row.cells.size() >= columns && (row.extent() <= columns || row.cells.size() == width);
    attempt.fitting += row.extent() > 0 && fits ? 1 : 0;
  }
}

/// Whether the file can be a single column: its commas, if it has any, are all decimal ones.
bool is_one_column(const Attempt& whole, const Attempt& best, std::size_t named) {
  if (named == 1) return !best.splits || best.dialect.separator == ' ';
  // Labels of two words under a header of one.
  if (best.dialect.separator == ' ' && best.dialect.rows[0].cells.size() == 1 &&
      std::ranges::none_of(best.dialect.rows, &SampleRow::has_numbers) && !best.dialect.row_names) {
    return true;
  }
  if (!best.splits) return best.dialect.separator == ' ' || best.fitting == 0;
  if (best.fitting > 0 || best.dialect.separator != ',') return false;
  const std::vector<SampleRow>& rows = whole.dialect.rows;
  return rows[0].cells[0].find(',') == std::string::npos &&
         std::none_of(rows.begin() + 1, rows.end(), [](const SampleRow& row) { return row.has_words(); });
}

/// What stands above it is then a title, even if its words are as many as the columns.
bool has_header_below_gap(const Dialect& dialect) {
  const std::size_t header = dialect.header.value_or(0);
  return header > 0 && dialect.rows[header - 1].extent() == 0 && !dialect.rows[header].has_numbers();
}

Dialect choose_dialect(std::string_view text, long line, std::size_t named, char declared) {
  Attempt best;
  for (const char separator : declared != 0 ? std::string(1, declared) : std::string("\t;,| ")) {
    Attempt attempt = sample_with(text, line, separator);
    find_table(attempt, named);
    const auto merit = [](const Attempt& a) {
      return std::tuple(a.splits ? a.fitting : 0, a.splits, a.fitting > 0 && a.dialect.separator != ' ', -a.torn);
    };
    // Spaces divide titles and cells too, so they are the separator only where no other gives a table.
    const bool outdone = separator == ' ' && best.splits && best.fitting > 0 &&
                         (!attempt.dialect.header || attempt.dialect.header >= best.dialect.header ||
                          has_header_below_gap(best.dialect));
    if (best.dialect.rows.empty() || (merit(attempt) > merit(best) && !outdone)) best = std::move(attempt);
  }
  Attempt whole = sample_with(text, line, '\n');
  if (whole.dialect.rows.empty() || !is_one_column(whole, best, named)) return std::move(best.dialect);
  if (named == 0) whole.dialect.header = find_header_row(whole.dialect.rows, 1, 1);
  return std::move(whole.dialect);
}

}  // namespace

Dialect find_dialect(std::string_view text, std::size_t named) {
  const Uncommented rest = pass_comments(text);
  Dialect dialect = choose_dialect(rest.text, rest.line, named, rest.declared);
  const bool has_header = dialect.header && !dialect.rows[*dialect.header].has_numbers();
  if (named > 0 || has_header || rest.last_comment.empty() || rest.last_comment.starts_with("```")) {
    dialect.start = rest.text;
    dialect.start_line = rest.line;
    return dialect;
  }
  // NumPy writes the header as a comment; and a first column may be called # or %correct.
  const bool marked = rest.last_comment[1] == ' ';
  Dialect commented =
      choose_dialect(rest.last_comment.substr(marked ? 2 : 0), rest.last_comment_line, 0, rest.declared);
  const bool fits = commented.header == 0 && commented.rows.size() > 1 &&
                    commented.rows[0].cells.size() == commented.rows[1].cells.size();
  return fits ? commented : dialect;
}

}  // namespace hunch
