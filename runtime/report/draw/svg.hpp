// A drawing, as SVG that needs no script and no style sheet. Lengths are in pixels, and y runs downward.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hunch::report {

inline constexpr double figure_width = 900;

namespace colour {
inline constexpr const char* ink = "#222222";
inline constexpr const char* grey = "#666666";
inline constexpr const char* rule = "#b8b8b8";
inline constexpr const char* faint = "#e8e8e8";
// From the palette of Okabe and Ito, which the colour-blind can tell apart.
inline constexpr const char* blue = "#0072b2";
inline constexpr const char* vermilion = "#d55e00";
inline constexpr const char* green = "#009e73";
inline constexpr const char* purple = "#cc79a7";
inline constexpr const char* sky = "#56b4e9";
}  // namespace colour

struct Point {
  double x = 0, y = 0;
};

struct Box {
  double x = 0, y = 0, width = 0, height = 0;

  [[nodiscard]] double right() const { return x + width; }
  [[nodiscard]] double bottom() const { return y + height; }
  [[nodiscard]] Point centre() const { return {x + width / 2, y + height / 2}; }
};

struct Pen {
  std::string colour = colour::ink;  ///< Empty for no line.
  double width = 1;
  std::string dashes;
  double opacity = 1;
};

/// For the lines of one plot: each differs from the others in both colour and dashes, so that it survives print.
[[nodiscard]] Pen series_pen(std::size_t index);
inline constexpr std::size_t series_pens = 5;
/// For the dots of groups of subjects, which also differ in their places.
[[nodiscard]] const char* group_colour(std::size_t index);

enum class Align : std::uint8_t { left, centre, right };

struct Font {
  Align align = Align::left;
  double size = 11;
  std::string colour = colour::ink;
  bool bold = false;
  bool upward = false;
  double room = figure_width;  ///< Longer text is shortened, and shown whole as a tooltip.
};

class Svg {
 public:
  void line(Point from, Point to, const Pen& pen);
  void rectangle(const Box& box, std::string_view fill, const Pen& pen = {.colour = ""}, double corner = 0);
  /// `steps` is SVG's path data.
  void path(std::string_view steps, const Pen& pen, std::string_view fill = "none");
  /// Of several in one pixel, only the first is drawn.
  void dots(std::span<const Point> points, const Pen& pen);
  void crosses(std::span<const Point> points, const Pen& pen);
  /// With their tips at the points.
  void arrowheads(std::span<const Point> points, bool upward);
  /// `at.y` is the middle of the line.
  void text(Point at, std::string_view words, const Font& font = {});
  /// Markup that is already safe.
  void raw(std::string_view markup) { body_ += markup; }

  [[nodiscard]] std::string finish(std::string_view title) const;

  double width = figure_width;
  double height = 0;

 private:
  std::string body_;
};

/// "12.5 3", for path data.
[[nodiscard]] std::string spelt(Point point);

}  // namespace hunch::report
