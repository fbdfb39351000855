// One sheet of an .xlsx workbook as a table (ECMA-376, part 1).
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>
#include <utility>

#include "runtime/data/formats/date_styles.hpp"
#include "runtime/data/formats/readers.hpp"
#include "runtime/data/formats/sheet.hpp"
#include "runtime/data/formats/xml_archive.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/layout.hpp"
#include "runtime/data/table/unicode.hpp"

namespace hunch {
namespace {

constexpr std::size_t sheet_rows = 1 << 20;
constexpr std::size_t sheet_columns = 1 << 14;

struct Sheet {
  std::string name, part;
  bool hidden = false;
};

struct Contents {
  std::vector<Sheet> sheets;
  std::vector<std::string> strings;  ///< What cells of type "s" refer to.
  DateStyles date_styles;
  bool awaits_calculation = false;
};

std::optional<std::size_t> whole_number(std::string_view text, int base = 10) {
  std::size_t number = 0;
  const auto [stop, fault] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return fault == std::errc() && stop == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Control characters are stored as _x000D_, and other characters may be, in UTF-16.
std::string unescape_ooxml(std::string_view text) {
  std::string plain;
  std::u16string units;
  while (!text.empty()) {
    const bool escape = text.size() >= 7 && text.starts_with("_x") && text[6] == '_';
    const auto code = escape ? whole_number(text.substr(2, 4), 16) : std::nullopt;
    if (code) units += static_cast<char16_t>(*code);
    if (!code && !units.empty()) plain += from_utf16(std::exchange(units, {}));
    if (!code) plain += text[0];
    text.remove_prefix(code ? 7 : 1);
  }
  return units.empty() ? plain : plain + from_utf16(units);
}

std::vector<std::string> read_shared_strings(const XmlArchive& archive, const std::string& part) {
  std::vector<std::string> strings;
  bool phonetic = false;
  archive.visit(part, {.open =
                           [&](std::string_view name, const XmlAttributes&) {
                             if (name == "si") strings.emplace_back();
                             if (name == "rPh") phonetic = true;
                           },
                       .close =
                           [&](std::string_view name, const std::string& text) {
                             if (name == "t" && !phonetic && !strings.empty()) strings.back() += unescape_ooxml(text);
                             if (name == "rPh") phonetic = false;
                           }});
  for (std::string& text : strings) text = tidy_text(text);
  return strings;
}

/// The part that a relationship of a part in `folder` points to.
std::string target_part(const std::filesystem::path& folder, const XmlAttributes& attributes) {
  return (folder / attributes["Target"]).lexically_normal().relative_path().generic_string();
}

std::string main_part(const XmlArchive& archive) {
  std::string part = "xl/workbook.xml";
  if (!archive.has("_rels/.rels")) return part;
  archive.visit("_rels/.rels", {.open = [&](std::string_view, const XmlAttributes& attributes) {
                  const std::string target = target_part({}, attributes);
                  if (attributes["Type"].ends_with("/officeDocument") && archive.has(target)) part = target;
                }});
  return part;
}

/// With no sheets, if the archive is no workbook.
Contents read_contents(const XmlArchive& archive) {
  Contents contents;
  const std::filesystem::path book = main_part(archive);
  if (!archive.has(book.string()) || book.extension() == ".bin") return contents;
  std::map<std::string, std::string, std::less<>> worksheets;
  std::string strings;
  std::string styles;
  const std::string relationships = (book.parent_path() / "_rels" / book.filename()).generic_string() + ".rels";
  archive.visit(relationships, {.open = [&](std::string_view, const XmlAttributes& attributes) {
                  const std::string part = target_part(book.parent_path(), attributes);
                  if (attributes["Type"].ends_with("/worksheet")) worksheets.emplace(attributes["Id"], part);
                  if (attributes["Type"].ends_with("/sharedStrings")) strings = part;
                  if (attributes["Type"].ends_with("/styles")) styles = part;
                }});
  archive.visit(book.string(), {.open = [&](std::string_view name, const XmlAttributes& attributes) {
                  const std::string_view on_load = attributes["fullCalcOnLoad"];
                  if (on_load == "1" || on_load == "true") contents.awaits_calculation = true;
                  const auto found = worksheets.find(attributes["id"]);
                  if (name != "sheet" || found == worksheets.end()) return;
                  const bool hidden = !attributes["state"].empty() && attributes["state"] != "visible";
                  contents.sheets.push_back({tidy_text(attributes["name"]), found->second, hidden});
                  worksheets.erase(found);
                }});
  if (archive.has(strings)) contents.strings = read_shared_strings(archive, strings);
  if (archive.has(styles)) contents.date_styles = read_date_styles(archive, styles);
  return contents;
}

class SheetReader {
 public:
  SheetReader(const Contents& contents, const TableBuilder& builder)
      : contents_(contents), builder_(builder), cells_(contents.strings, builder) {}

  SheetCells read(const XmlArchive& archive, const Sheet& sheet) && {
    archive.visit(sheet.part,
                  {[this](std::string_view name, const XmlAttributes& attributes) { open(name, attributes); },
                   [this](std::string_view name, const std::string& text) { close(name, text); }});
    return std::move(cells_);
  }

 private:
  struct Place {
    std::size_t column = 0, row = 0;  ///< From 1.
  };

  [[nodiscard]] Place place_of(std::string_view reference) const {
    Place place;
    for (; !reference.empty() && reference[0] >= 'A' && reference[0] <= 'Z'; reference.remove_prefix(1)) {
      place.column = std::min(place.column * 26 + (reference[0] - 'A' + 1), sheet_columns + 1);
    }
    place.row = whole_number(reference).value_or(0);
    return place;
  }

  void open(std::string_view name, const XmlAttributes& attributes) {
    if (name == "row") {
      place_ = {0, whole_number(attributes["r"]).value_or(place_.row + 1)};
    } else if (name == "c") {
      place_.column = attributes["r"].empty() ? place_.column + 1 : place_of(attributes["r"]).column;
      type_ = attributes["t"];
      shows_date_ = contents_.date_styles.contains(attributes["s"]);
      value_.clear();
      has_formula_ = has_inline_text_ = false;
    } else if (name == "rPh") {
      phonetic_ = true;
    } else if (name == "mergeCell") {
      fill_merged(attributes["ref"]);
    }
  }

  void close(std::string_view name, const std::string& text) {
    if (name == "v" && !has_inline_text_) value_ += text;
    if (name == "t" && !phonetic_) {
      if (!std::exchange(has_inline_text_, true)) value_.clear();
      value_ += text;
    }
    if (name == "f") has_formula_ = true;
    if (name == "rPh") phonetic_ = false;
    if (name == "c") add_cell();
  }

  [[nodiscard]] std::string cell_text() const {
    if (value_.empty()) return has_formula_ && type_ != "str" ? "(formula never calculated)" : "";
    if (type_ == "b") return value_ == "0" || value_ == "false" ? "FALSE" : "TRUE";
    // Excel stores 0.1 as 0.10000000000000001.
    const auto number = type_.empty() || type_ == "n" ? cell_number(value_) : std::nullopt;
    return number ? fmt::format("{}", *number) : unescape_ooxml(value_);
  }

  void add_cell() {
    if (value_.empty() && !has_formula_) return;
    const auto line = static_cast<long>(place_.row);
    if (place_.column < 1 || place_.column > sheet_columns || place_.row < 1 || place_.row > sheet_rows ||
        (cells_.rows() > 0 && line < cells_.line(cells_.rows() - 1))) {
      refuse_damaged();
    }
    if (type_ != "s" || value_.empty()) {
      const std::string text = tidy_text(cell_text());
      cells_.add(line, place_.column - 1, text);
      if (shows_date_ && cell_number(text)) cells_.mark(SheetCells::date);
      if (has_formula_ && !text.empty()) cells_.mark(SheetCells::formula);
      return;
    }
    const std::size_t index = whole_number(value_).value_or(SIZE_MAX);
    if (index >= contents_.strings.size()) refuse_damaged();
    cells_.add_shared(line, place_.column - 1, index);
  }

  void fill_merged(std::string_view range) {
    const std::size_t colon = range.find(':');
    if (colon == std::string_view::npos) return;
    const Place first = place_of(range.substr(0, colon));
    const Place last = place_of(range.substr(colon + 1));
    cells_.merge_down(first.column - 1, static_cast<long>(first.row), static_cast<long>(last.row));
  }

  [[noreturn]] void refuse_damaged() const {
    builder_.refuse(0, fmt::format("the workbook is damaged: a cell of row {} makes no sense", place_.row));
  }

  const Contents& contents_;
  const TableBuilder& builder_;
  SheetCells cells_;
  Place place_;
  std::string type_, value_;
  bool has_formula_ = false, has_inline_text_ = false, shows_date_ = false, phonetic_ = false;
};

/// The sheet that --sheet names or else, passing over covers and notes, the first visible one with rows of numbers.
SheetCells read_chosen_sheet(const XmlArchive& archive, const Contents& contents, TableBuilder& builder) {
  const std::string wanted = fold_case(tidy_text(builder.options().sheet));
  std::vector<std::string> names;
  names.reserve(contents.sheets.size());
  for (const Sheet& sheet : contents.sheets) names.push_back(sheet.name);
  const Sheet* chosen = nullptr;
  SheetCells longest(contents.strings, builder);
  for (const Sheet& sheet : contents.sheets) {
    if (wanted.empty() ? sheet.hidden : fold_case(sheet.name) != wanted) continue;
    SheetCells cells = SheetReader(contents, builder).read(archive, sheet);
    if (!wanted.empty()) return cells;
    const bool has_data = cells.has_data();
    if (has_data || cells.rows() > longest.rows()) {
      chosen = &sheet;
      longest = std::move(cells);
    }
    if (has_data) break;
  }
  if (!wanted.empty()) {
    builder.refuse(
        0, fmt::format("there is no sheet {}\n  found: {}", show_cell(builder.options().sheet), show_list(names)));
  }
  if (chosen != nullptr && names.size() > 1) {
    builder.note(
        fmt::format("only the sheet {} is read; --sheet picks one of: {}", show_cell(chosen->name), show_list(names)));
  }
  return longest;
}

/// Sets the headers, and gives the last line that is not data.
long take_sheet_header(const SheetCells& cells, TableBuilder& builder) {
  if (!builder.options().header.empty()) {
    builder.set_headers(builder.options().header);
    return cells.line(0) - (repeats_headers(cells.unpacked(0, cells.extent(0)), builder.headers()) ? 0 : 1);
  }
  std::vector<SampleRow> sample;
  for (std::size_t row = 0; row < std::min(cells.rows(), sample_rows); ++row) {
    if (row > 0 && cells.line(row) > cells.line(row - 1) + 1) sample.push_back({{""}, cells.line(row) - 1});
    sample.push_back(cells.unpacked(row, cells.extent(row)));
  }
  const std::size_t header = find_header_row(sample, 1, sheet_columns).value_or(0);
  take_header_row(builder, sample, header);
  return sample[header].line;
}

/// Excel takes a number such as 1.5 for a date in some languages, and then holds that day's serial number.
void caution_stray_dates(const SheetCells& cells, long header_line, TableBuilder& builder) {
  std::map<std::size_t, std::pair<long, std::size_t>> found;  // By column: the first line, and how many.
  for (std::size_t i = 0; i < cells.rows(); ++i) {
    if (cells.line(i) <= header_line) continue;
    for (const std::size_t column : cells.marked(i, SheetCells::date))
      ++found.try_emplace(column, cells.line(i), 0).first->second.second;
  }
  if (found.empty()) return;
  std::vector<std::size_t> numbers(builder.headers().size());
  for (std::size_t i = 0; i < cells.rows(); ++i) {
    if (cells.line(i) <= header_line) continue;
    const SampleRow row = cells.unpacked(i, numbers.size());
    for (std::size_t column = 0; column < numbers.size(); ++column)
      numbers[column] += looks_numeric(row.cells[column]) ? 1 : 0;
  }
  for (const auto& [column, dates] : found) {
    if (column >= numbers.size() || dates.second >= numbers[column]) continue;
    builder.caution(column,
                    fmt::format("column {} has a date on line {}, among numbers; it is read as the day's serial "
                                "number, so type it again if it was meant as a number",
                                show_cell(builder.headers()[column]), dates.first));
  }
}

/// Libraries that write formulas save 0 as their value, and leave it to a spreadsheet to calculate them.
void caution_uncalculated(const SheetCells& cells, long header_line, TableBuilder& builder) {
  std::map<std::size_t, bool> all_zero;
  for (std::size_t i = 0; i < cells.rows(); ++i) {
    const std::vector<std::size_t> formulas = cells.marked(i, SheetCells::formula);
    if (cells.line(i) <= header_line || formulas.empty()) continue;
    const SampleRow row = cells.unpacked(i, builder.headers().size());
    for (const std::size_t column : formulas) {
      if (column < row.cells.size()) all_zero.try_emplace(column, true).first->second &= row.cells[column] == "0";
    }
  }
  for (const auto& [column, is_zero] : all_zero) {
    if (!is_zero) continue;
    builder.caution(column, fmt::format("every formula in column {} holds 0, and seems never to have been calculated; "
                                        "recalculate the workbook in a spreadsheet, and save it",
                                        show_cell(builder.headers()[column])));
  }
}

}  // namespace

void read_workbook(std::string_view bytes, TableBuilder& builder) {
  const XmlArchive archive(bytes, builder.name());
  const Contents contents = read_contents(archive);
  if (contents.sheets.empty()) {
    builder.refuse(0, "it is a zip archive, but not an .xlsx workbook\n  hint: unpack it, or save it as .xlsx or CSV");
  }
  const SheetCells cells = read_chosen_sheet(archive, contents, builder);
  if (cells.rows() == 0) return;
  long last = take_sheet_header(cells, builder);
  const std::size_t columns = builder.headers().size();
  builder.check_sparse_size(cells.rows(), columns);
  caution_stray_dates(cells, last, builder);
  if (contents.awaits_calculation) caution_uncalculated(cells, last, builder);
  EmptyRows empty_rows(builder);
  for (std::size_t i = 0; i < cells.rows(); ++i) {
    if (cells.line(i) <= last) continue;
    const SampleRow row = cells.unpacked(i, columns);
    if (!builder.options().header.empty() && cells.extent(i) > columns) {
      builder.refuse(row.line, fmt::format("this row has {} cells, but --header names {}", cells.extent(i), columns));
    }
    if (row.extent() == 0 || (columns > 1 && row.extent() == 1 && row.cells[0] == end_of_file_mark)) continue;
    if (builder.rows() > 0) empty_rows.pass(last + 1, row.line - last - 1);
    empty_rows.settle();
    for (const std::string& cell : row.cells) builder.add_cell(cell);
    builder.end_row(last = row.line);
  }
}

}  // namespace hunch
