// A report: one HTML file that needs nothing else, and its figures as files of their own. All text is plain text.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "runtime/report/draw/svg.hpp"

namespace hunch::report {

using Cells = std::vector<std::string>;

struct Table {
  Cells headers;
  std::size_t names = 1;  ///< How many columns, from the left, are not numbers.
  std::vector<Cells> rows;
};

struct Figure {
  std::string name;  ///< Letters, digits and hyphens; no other figure has it.
  std::string svg;
};

/// It stays under 5 MB, by leaving out what would not fit and saying so.
class Page {
 public:
  explicit Page(std::string title) : title_(std::move(title)) {}

  /// A line of the list under the title.
  void fact(const std::string& name, const std::string& text, bool is_code = false);
  void section(const std::string& title);
  void paragraph(const std::string& text);
  void warning(const std::string& text);
  /// With its lines and spaces as they are.
  void listing(const std::string& text);
  /// With a `summary`, it is folded away under that.
  void table(const Table& table, const std::string& summary = "");
  /// `name` becomes that of its file.
  void figure(const std::string& name, const Svg& svg, const std::string& title, const std::string& caption);
  /// Goes at the end of the page. A path is listed once.
  void source(const std::string& path, const std::string& text);

  [[nodiscard]] std::string html() const;
  [[nodiscard]] const std::vector<Figure>& figures() const { return figures_; }

 private:
  void add(const std::string& markup);

  std::string title_, facts_, body_, sources_;
  std::set<std::string> paths_;
  std::vector<Figure> figures_;
  long left_out_ = 0;
};

}  // namespace hunch::report
