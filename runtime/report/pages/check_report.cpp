#include "runtime/report/pages/check_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "runtime/report/draw/panel.hpp"
#include "runtime/report/draw/words.hpp"

namespace hunch::report {
namespace {

constexpr std::size_t most_check_plots = 36;

struct CheckMark {
  double x = 0;
  const Check* check = nullptr;
};

struct CheckPlot {
  std::string title, cell, x_title;
  std::vector<std::string> labels;  ///< If there are any, x counts them from 1.
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<CheckMark>> marks;  ///< By model.

  double place_of(const std::string& label) {
    const auto [entry, is_new] = places.try_emplace(label, labels.size() + 1);
    if (is_new) labels.push_back(label);
    return static_cast<double>(entry->second);
  }
};

struct CheckFigure {
  std::string name, title, y_title;
  bool is_curve = true;  ///< Its plots then share their scales.
  std::vector<CheckPlot> plots;
  std::map<std::pair<std::string, std::string>, std::size_t> indices;
};

/// Gives each check its figure, its plot and its place there, and leaves out those that would say the same again.
class CheckSorter {
 public:
  explicit CheckSorter(std::span<const ModelChecks> all) : all_(all) {
    for (model_ = 0; model_ < all.size(); ++model_) {
      for (const Check& check : all[model_].checks) sort(all[model_], check);
    }
    std::stable_partition(figures.begin(), figures.end(),
                          [](const CheckFigure& figure) { return figure.name.find("-along-") != std::string::npos; });
  }

  std::vector<CheckFigure> figures;

 private:
  using Kind = Statistic::Kind;

  CheckPlot& plot_in(CheckFigure blank, const std::string& title, const std::string& cell, const std::string& x_title) {
    auto figure = std::ranges::find(figures, blank.name, &CheckFigure::name);
    if (figure == figures.end()) figure = figures.insert(figure, std::move(blank));
    const auto [entry, is_new] = figure->indices.try_emplace({title, cell}, figure->plots.size());
    if (is_new)
      figure->plots.push_back({title, cell, x_title, {}, {}, std::vector<std::vector<CheckMark>>(all_.size())});
    return figure->plots[entry->second];
  }

  void add_lone(const ModelChecks& checks, const Check& check, const std::string& title) {
    std::string names, labels;
    for (std::size_t i = 0; i < checks.splits.size(); ++i) {
      if (check.places[i] < 0) continue;
      names += (names.empty() ? "" : ", ") + checks.splits[i].name();
      labels += (labels.empty() ? "" : ", ") + checks.splits[i].labels()[check.places[i]];
    }
    CheckPlot& plot = plot_in({"statistics", "Statistics", "", false}, title, "", names);
    plot.marks[model_].push_back({plot.place_of(labels.empty() ? "all" : labels), &check});
  }

  void add_to_curve(const ModelChecks& checks, const Check& check, const std::string& response,
                    const std::string& title) {
    const Split& along = checks.splits.back();
    CheckPlot& plot = plot_in(
        {fmt::format("{}-along-{}", response, along.name()), fmt::format("{} along {}", response, along.name())}, title,
        checks.name_cell(check), along.name());
    const int place = check.places.back();
    plot.marks[model_].push_back(
        {along.numbers().empty() ? plot.place_of(along.labels()[place]) : along.numbers()[place], &check});
  }

  void sort(const ModelChecks& checks, const Check& check) {
    const Statistic& statistic = check.statistic;
    if (statistic.kind == Kind::summary) return add_lone(checks, check, statistic.name);
    const ModelInfo& info = checks.model.info();
    const InputInfo& input = info.inputs[info.responses[statistic.index].input];
    if (statistic.kind == Kind::quantile) {
      if (statistic.given != choice_beside(info, statistic.index)) return;
      std::string title = input.name;
      if (statistic.given >= 0) {
        const InputInfo& choice = info.inputs[info.responses[statistic.given].input];
        title += fmt::format(", if {} = {}", choice.name, choice.levels.names[statistic.level]);
      }
      return plot_in({input.name + "-quantiles", "Quantiles of " + input.name, input.name}, title,
                     checks.name_cell(check), "quantile")
          .marks[model_]
          .push_back({statistic.at, &check});
    }
    const bool is_share = statistic.kind == Kind::share, by_level = is_drawn_by_level(input.levels);
    const std::vector<std::string>& levels = input.levels.names;
    const auto level = static_cast<std::size_t>(statistic.at);
    if (is_share && levels.size() > 2 && !checks.is_on_curve(check)) {
      CheckPlot& plot = plot_in({input.name + "-levels", "Shares of the levels of " + input.name, "share", !by_level},
                                input.name, checks.name_cell(check), input.name);
      return plot.marks[model_].push_back(
          {by_level ? plot.place_of(levels[level]) : input.levels.numbers[level], &check});
    }
    if (is_share != by_level || (levels.size() == 2 && level == 0)) return;
    const std::string title = is_share ? fmt::format("p({} = {})", input.name, levels[level]) : "mean " + input.name;
    if (checks.is_on_curve(check)) return add_to_curve(checks, check, input.name, title);
    add_lone(checks, check, title);
  }

  std::span<const ModelChecks> all_;
  std::size_t model_ = 0;
};

struct CheckExtent {
  Range x, y;
  Range subjects;
  std::size_t points = 0;  ///< Of the longest curve.

  explicit CheckExtent(std::span<const CheckPlot> plots) {
    for (const CheckPlot& plot : plots) {
      for (const std::vector<CheckMark>& marks : plot.marks) {
        for (const auto& [at, check] : marks) {
          x.add(at);
          y.add(std::array{check->observed, check->lower, check->upper});
          if (check->subjects > 0) subjects.add(static_cast<double>(check->subjects));
        }
        points = std::max(points, marks.size());
      }
    }
  }
};

std::vector<Point> points_of(std::span<const CheckMark> marks, double Check::*field) {
  std::vector<Point> points;
  for (const CheckMark& mark : marks) points.push_back({mark.x, mark.check->*field});
  return points;
}

void draw_check_curves(const Panel& panel, const CheckPlot& plot) {
  for (std::size_t m = 0; m < plot.marks.size(); ++m) {
    panel.band(points_of(plot.marks[m], &Check::lower), points_of(plot.marks[m], &Check::upper), series_pen(m).colour,
               plot.marks.size() > 2 ? 0.11 : 0.22);
  }
  for (std::size_t m = 0; m < plot.marks.size(); ++m) {
    panel.line(points_of(plot.marks[m], &Check::predicted), series_pen(m));
  }
  // Along a readout, each model has its own view of what people did.
  const std::vector<Point> first = points_of(plot.marks.front(), &Check::observed);
  const auto is_like_first = [&](const std::vector<CheckMark>& marks) {
    return marks.empty() || std::ranges::equal(points_of(marks, &Check::observed), first, [](Point a, Point b) {
             return std::isnan(a.y) || std::isnan(b.y) || (a.x == b.x && a.y == b.y);
           });
  };
  if (std::ranges::all_of(plot.marks, is_like_first)) return panel.dots(first, colour::ink);
  for (std::size_t m = 0; m < plot.marks.size(); ++m)
    panel.dots(points_of(plot.marks[m], &Check::observed), series_pen(m).colour);
}

void draw_check_bars(Svg& svg, const Panel& panel, const CheckPlot& plot) {
  const auto models = static_cast<double>(plot.marks.size());
  const double unit = panel.box().width / static_cast<double>(plot.labels.size());
  const double pitch = std::min(0.8 / models, 34 / unit), width = 0.75 * pitch * unit;
  std::vector<Point> people;
  for (std::size_t m = 0; m < plot.marks.size(); ++m) {
    const std::string fill = series_pen(m).colour;
    for (const auto& [at, check] : plot.marks[m]) {
      const double x = at + pitch * (static_cast<double>(m) - (models - 1) / 2);
      people.push_back(panel.place({x, check->observed}));
      if (std::isnan(check->predicted)) continue;
      const Point top = panel.place({x, check->upper}), middle = panel.place({x, check->predicted});
      svg.rectangle({top.x - width / 2, top.y, width, panel.place({x, check->lower}).y - top.y}, fill,
                    {.colour = "", .opacity = 0.3});
      svg.line({top.x - width / 2, middle.y}, {top.x + width / 2, middle.y}, {fill, 2});
    }
  }
  svg.dots(people, {colour::ink, std::clamp(width, 3.0, 7.0)});
}

PlotAxis check_axis(const CheckPlot& plot, const Range& range, double length, bool with_counts) {
  if (const auto& marks = plot.marks.front();
      !marks.empty() && marks[0].check->statistic.kind == Statistic::Kind::quantile) {
    PlotAxis axis{0, 1, {}, plot.x_title};
    for (const CheckMark& mark : marks) axis.ticks.push_back({mark.x, rounded(mark.x)});
    return axis;
  }
  if (plot.labels.empty()) return number_axis(range, 7, plot.x_title);
  PlotAxis axis = level_name_axis(plot.labels, length, plot.x_title);
  for (Tick& tick : axis.ticks) {
    for (const std::vector<CheckMark>& marks : plot.marks) {
      const auto mark = std::ranges::find(marks, tick.value, &CheckMark::x);
      if (with_counts && mark != marks.end()) tick.note = fmt::format("n = {}", mark->check->subjects);
    }
  }
  return axis;
}

/// The points of a curve may have different subjects.
std::string show_subjects(const Range& counts) {
  if (counts.empty()) return "n = 0";
  return counts.low == counts.high ? fmt::format("n = {}", counts.low)
                                   : fmt::format("n = {} to {}", counts.low, counts.high);
}

void add_check_figure(Page& page, const CheckFigure& figure, std::span<const ModelChecks> all,
                      const std::string& prefix) {
  const auto plots = std::span(figure.plots).first(std::min(figure.plots.size(), most_check_plots));
  const std::size_t slots =
      std::ranges::max(plots, {}, [](const CheckPlot& plot) { return plot.labels.size(); }).labels.size();
  const bool lone = figure.name == "statistics";
  const CheckExtent shared(plots);
  const std::size_t across = slots > 8 || shared.points > 60 ? 1
                             : figure.is_curve               ? (plots.size() % 3 == 0 ? 3 : 2)
                             : slots > 2                     ? 2
                                                             : 3;
  Svg svg;
  Tiles tiles(svg, plots.size(), across, 190);
  for (const CheckPlot& plot : plots) {
    const CheckExtent own({&plot, 1});
    const Box box = tiles.next();
    const Panel panel(svg, box, check_axis(plot, shared.x, box.width, lone),
                      number_axis(lone ? own.y : shared.y, 6, figure.y_title));
    panel.grid();
    if (figure.is_curve) {
      draw_check_curves(panel, plot);
    } else {
      draw_check_bars(svg, panel, plot);
    }
    panel.frame();
    panel.heading(plot.title, lone ? "" : plot.cell + (plot.cell.empty() ? "" : ", ") + show_subjects(own.subjects));
  }
  std::vector<LegendEntry> legend{{"observed", {colour::ink, 7}, true}};
  for (std::size_t m = 0; m < all.size() && all[m].replicates > 0; ++m) {
    legend.push_back({all[m].model.info().name, figure.is_curve ? series_pen(m) : Pen{series_pen(m).colour, 2}});
  }
  draw_legend(svg, legend);
  page.figure(
      prefix + figure.name, svg, figure.title,
      fmt::format("Dots are what people did, as means over subjects.{}{}",
                  all.front().replicates == 0 ? ""
                                              : fmt::format(" Each model played the task in {} simulated studies: its "
                                                            "line is their mean, and its band holds 95% of them.",
                                                            all.front().replicates),
                  plots.size() < figure.plots.size()
                      ? fmt::format(" These are the first {} of {} plots.", plots.size(), figure.plots.size())
                      : ""));
}

}  // namespace

bool is_drawn_by_level(const Levels& levels) {
  constexpr std::size_t most_numbers = 8;
  return !levels.names.empty() && (levels.labelled || levels.numbers.empty() || levels.names.size() <= most_numbers);
}

void add_check_figures(Page& page, std::span<const ModelChecks> all, const std::string& prefix) {
  const CheckSorter sorter(all);
  for (const CheckFigure& figure : sorter.figures) add_check_figure(page, figure, all, prefix);
}

void report_checks(Page& page, std::span<const ModelChecks> all) {
  page.section("Predictive checks");
  Table table{{"model", "statistic", "of", "observed", "predicted", "q2.5", "q97.5", "p", "missed"}, 3};
  for (const ModelChecks& checks : all) {
    for (const std::string& warning : checks.warnings) page.warning(warning);
    page.paragraph("M" + describe_checks(checks).substr(1) + ".");
    for (const Check& check : checks.checks) {
      if (checks.is_on_curve(check)) continue;
      const std::string cell = checks.name_cell(check);
      table.rows.push_back({checks.model.info().name, check.statistic.name, cell.empty() ? "all" : cell,
                            rounded(check.observed), rounded(check.predicted), rounded(check.lower),
                            rounded(check.upper), with_decimals(check.p, 3), check.is_missed() ? "yes" : ""});
    }
  }
  add_check_figures(page, all);
  page.table(table, table.rows.size() > 40 ? "Each statistic" : "");
}

}  // namespace hunch::report
