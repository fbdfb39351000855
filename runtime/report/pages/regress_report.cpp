// Evidence over signals: as maps of channel by time where they have that shape.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/data/table/cells.hpp"
#include "runtime/report/draw/heat.hpp"
#include "runtime/report/draw/panel.hpp"
#include "runtime/report/draw/words.hpp"
#include "runtime/report/pages/reports.hpp"

namespace hunch::report {
namespace {

/// Over all the maps of one figure. A cell costs up to ten bytes.
constexpr long most_map_cells = 150'000;
constexpr std::size_t most_maps = 36, most_map_rows = 200, most_channels = 128;

/// One value for each signal.
struct Profile {
  std::string name;
  std::vector<double> values;
  std::size_t index = 0;  ///< Of its regressor or rival.

  [[nodiscard]] long peak() const {
    return std::ranges::max_element(values, {}, [](double value) { return std::isnan(value) ? -HUGE_VAL : value; }) -
           values.begin();
  }
  [[nodiscard]] double height() const { return values[peak()]; }
};

std::vector<Profile> highest_first(std::vector<Profile> profiles) {
  std::vector<double> heights(profiles.size());
  for (const Profile& profile : profiles) heights[profile.index] = profile.height();
  std::ranges::stable_sort(profiles, std::ranges::greater(), [&](const Profile& one) { return heights[one.index]; });
  return profiles;
}

class SignalFigures {
 public:
  SignalFigures(const SignalLayout& layout, std::span<const Profile> ranked) : layout_(layout), times_(layout.times) {
    for (const Profile& profile : ranked.first(std::min(ranked.size(), series_pens))) (void)pen(profile.name);
    // A header cannot always hold a minus sign, so m94 often stands for -94.
    for (std::string& time : times_) {
      if (time.starts_with('m') && cell_number(time.substr(1))) time.replace(0, 1, "−");
    }
  }

  /// A name has one pen in every figure, and no other name has it.
  [[nodiscard]] Pen pen(const std::string& name) {
    return series_pen(pens_.try_emplace(name, pens_.size()).first->second);
  }

  [[nodiscard]] std::string signal_name(long signal) const {
    if (!layout_.from_files || times_.empty()) return layout_.names[signal];
    return fmt::format("channel {}, time {}", signal / std::ssize(times_) + 1, signal % std::ssize(times_) + 1);
  }

  /// In words: where `curves` around that signal lie.
  [[nodiscard]] std::string course_name(long signal) const {
    return times_.empty() ? "over the signals" : "at channel " + layout_.channels[signal / std::ssize(times_)];
  }

  /// Over the times of that signal's channel, or else over all the signals.
  [[nodiscard]] Svg curves(std::span<const Profile> profiles, long signal, Range range, const std::string& title) {
    const std::vector<std::string>& names = times_.empty() ? layout_.names : times_;
    const long count = std::ssize(names);
    std::vector<Heat> courses;
    for (const Profile& profile : profiles) {
      const auto first = profile.values.begin() + signal / count * count;
      courses.push_back(Heat{1, count, {first, first + count}}.within(1, 800, Heat::Merge::highest));
      range.add(courses.back().values);
    }
    Svg svg;
    const Box box{62, 10, 810, 220};
    const Panel panel(svg, box, across(box.width), number_axis(range, 7, title));
    panel.grid();
    panel.rule_at_y(0, {colour::grey});
    std::vector<LegendEntry> legend;
    for (const Heat& course : courses) {
      std::vector<Point> points;
      const double pitch = static_cast<double>(count) / static_cast<double>(course.columns);
      points.reserve(course.values.size());
      for (const double value : course.values)
        points.push_back({0.5 + (static_cast<double>(points.size()) + 0.5) * pitch, value});
      legend.push_back({profiles[legend.size()].name, pen(profiles[legend.size()].name)});
      panel.line(points, legend.back().pen);
    }
    panel.frame();
    svg.height = box.bottom() + 38;
    draw_legend(svg, legend);
    return svg;
  }

  [[nodiscard]] Svg maps(std::span<const Profile> profiles, const HeatKey& key) const {
    return layout_.channels.size() > 1
               ? channel_maps(profiles.first(std::min(profiles.size(), most_maps)), key)
               : one_map(profiles.first(std::min<std::size_t>(profiles.size(), most_map_rows)), key);
  }

  [[nodiscard]] std::string map_caption(std::size_t profiles) const {
    const std::size_t most = layout_.channels.size() > 1 ? most_maps : most_map_rows;
    const char* const merging = " Where signals are too many to draw, a cell is the highest of several neighbours.";
    return (layout_.names.size() > most_channels ? merging : "") +
           (profiles > most ? fmt::format(" These are the first {}.", most) : "");
  }

 private:
  [[nodiscard]] PlotAxis across(double length) const {
    const std::vector<std::string>& names = times_.empty() ? layout_.names : times_;
    const std::string title = times_.empty() ? "signal" : "time";
    return layout_.from_files ? count_axis(std::ssize(names), static_cast<int>(length / 50), title)
                              : level_name_axis(names, length, title);
  }

  [[nodiscard]] Svg channel_maps(std::span<const Profile> profiles, const HeatKey& key) const {
    const long channels = std::ssize(layout_.channels);
    const long rows = std::min<long>(channels, most_channels);
    const std::size_t columns =
        profiles.size() <= 2 || profiles.size() == 4 ? std::min<std::size_t>(profiles.size(), 2) : 3;
    const double height = std::clamp(16.0 * static_cast<double>(channels), 64.0, columns == 3 ? 128.0 : 200.0);
    const double pitch = 750 / static_cast<double>(columns);
    const int ticks = static_cast<int>(height / 14);
    const PlotAxis down =
        downward(layout_.from_files ? count_axis(channels, ticks / 2, "channel") : name_axis(layout_.channels, ticks));
    Svg svg;
    for (std::size_t i = 0; i < profiles.size(); ++i) {
      const std::size_t row = i / columns;
      const Box box{72 + pitch * static_cast<double>(i % columns), 26 + (height + 32) * static_cast<double>(row),
                    pitch - 14, height};
      const Heat heat{channels, std::ssize(times_), profiles[i].values};
      const long most_times =
          std::clamp<long>(most_map_cells / (rows * std::ssize(profiles)), 20L, std::lround(box.width));
      draw_heat(svg, box, heat.within(rows, most_times, Heat::Merge::highest), key.range);
      const Panel panel(
          svg, box,
          i + columns >= profiles.size() ? across(box.width).trimmed(box.width) : across(box.width).unlabelled(),
          i % columns == 0 ? down : down.unlabelled(), 68);
      panel.frame();
      panel.heading(profiles[i].name);
      svg.height = box.bottom() + 40;
    }
    draw_heat_key(svg, {822, 26}, std::min(std::max(height, 110.0), svg.height - 36), key);
    return svg;
  }

  [[nodiscard]] Svg one_map(std::span<const Profile> profiles, const HeatKey& key) const {
    Heat heat{std::ssize(profiles), std::ssize(layout_.names)};
    std::vector<std::string> names;
    for (const Profile& profile : profiles) {
      heat.values.insert(heat.values.end(), profile.values.begin(), profile.values.end());
      names.push_back(profile.name);
    }
    Svg svg;
    const Box box{160, 10, 650, std::max(100.0, 18.0 * static_cast<double>(heat.rows))};
    draw_heat(svg, box, heat.within(heat.rows, 650, Heat::Merge::highest), key.range);
    Panel(svg, box, across(box.width), downward(name_axis(names, static_cast<int>(heat.rows))), box.x).frame();
    draw_heat_key(svg, {822, box.y}, std::min(box.height, 140.0), key);
    svg.height = box.bottom() + 40;
    return svg;
  }

  const SignalLayout& layout_;
  std::vector<std::string> times_;
  std::map<std::string, std::size_t> pens_;
};

std::span<const Profile> first_few(const std::vector<Profile>& profiles) {
  return std::span(profiles).first(std::min(profiles.size(), series_pens));
}

Table peak_table(const Regression& regression, std::span<const GridAxis> axes, std::span<const Profile> profiles,
                 const SignalFigures& figures) {
  Table table{{"model", "readout", "peak", "log Bayes factor", "slope"}, 3};
  for (const GridAxis& axis : axes) table.headers.push_back(axis.name);
  for (const Profile& profile : profiles) {
    const Regressor& regressor = regression.regressors[profile.index];
    const Effect effect = regression.mean_effect(profile.index, profile.peak());
    Cells& row =
        table.rows.emplace_back(Cells{regressor.model_name, regressor.readout, figures.signal_name(profile.peak()),
                                      with_decimals(effect.log_bayes_factor, 2), with_decimals(effect.slope, 3)});
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      row.push_back(rounded(std::isnan(effect.slope) ? NAN : regressor.grid.value(axis, effect.point), 4));
    }
  }
  return table;
}

/// For each value on the axis: the highest evidence at that signal, over the other axes, as a mean over subjects.
std::vector<Point> axis_course(const Regression& regression, std::size_t regressor, std::size_t axis, long signal) {
  double subjects = 0;
  for (std::size_t s = 0; s < regression.subjects.size(); ++s)
    subjects += regression.effect(s, 0, signal).point >= 0 ? 1 : 0;
  std::map<double, double> best;
  const auto totals = regression.totals_of(regressor, signal);
  for (long point = 0; point < std::ssize(totals); ++point) {
    const double value = regression.regressors[regressor].grid.value(axis, point);
    if (std::isnan(value)) return {};
    double& held = best.try_emplace(value, totals[point]).first->second;
    held = std::max(held, totals[point]);
  }
  std::vector<Point> points;
  const std::size_t step = best.size() / 500 + 1;
  std::size_t index = 0;
  for (const auto& [value, total] : best) {
    if (index++ % step == 0) points.push_back({value, total / subjects});
  }
  return points;
}

void add_grid_figure(Page& page, const Regression& regression, std::span<const GridAxis> axes,
                     std::span<const Profile> profiles, SignalFigures& figures) {
  const long signal = profiles.front().peak();
  Svg svg;
  Tiles tiles(svg, axes.size(), 2, 200);
  std::vector<LegendEntry> legend;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    std::vector<std::vector<Point>> courses;
    Range values, evidence;
    values.add(axes[axis].values);
    for (const Profile& profile : profiles) {
      for (const Point point : courses.emplace_back(axis_course(regression, profile.index, axis, signal)))
        evidence.add(point.y);
    }
    const Panel panel(svg, tiles.next(), number_axis(values, 7, axes[axis].name),
                      number_axis(evidence, 6, "log Bayes factor"));
    panel.grid();
    for (std::size_t i = 0; i < courses.size(); ++i) {
      const Pen pen = figures.pen(profiles[i].name);
      panel.line(courses[i], pen);
      if (courses[i].size() <= 15) panel.dots(courses[i], pen.colour);
      if (!courses[i].empty() && std::ranges::count(legend, profiles[i].name, &LegendEntry::name) == 0) {
        legend.push_back({profiles[i].name, pen});
      }
    }
    panel.frame();
  }
  if (legend.empty()) return;
  draw_legend(svg, legend);
  page.figure(
      "grid", svg, "Evidence over the grid, at " + figures.signal_name(signal),
      std::string("Before averaging over the grid") + (axes.size() > 1 ? ", and at the best of the other axes." : "."));
}

void add_group_figures(Page& page, const Regression& regression, const GroupRegression& group, SignalFigures& figures,
                       long peak) {
  std::vector<Profile> profiles;
  std::vector<long> wins(group.rivals.size());
  for (const Rival& rival : group.rivals) {
    Profile profile{
        rival.regressor ? regression.regressors[*rival.regressor].name() : rival.model, {}, profiles.size()};
    for (const RandomEffects& selection : group.selections) profile.values.push_back(selection.pxp[profile.index]);
    wins[profile.index] = std::ranges::count_if(profile.values, [](double pxp) { return pxp > 0.95; });
    profiles.push_back(std::move(profile));
  }
  profiles = highest_first(std::move(profiles));
  std::ranges::stable_sort(profiles, std::ranges::greater(), [&](const Profile& one) { return wins[one.index]; });

  page.section("The group");
  Table table{{"", "highest pxp at", "pxp", "frequency", "signals with pxp > 0.95"}, 2};
  for (const Profile& profile : profiles) {
    table.rows.push_back({profile.name, figures.signal_name(profile.peak()), with_decimals(profile.height(), 3),
                          with_decimals(group.selections[profile.peak()].frequency[profile.index], 3),
                          std::to_string(wins[profile.index])});
  }
  page.table(table);
  page.figure("group-map", figures.maps(profiles, {{0, 1}, false, false, "pxp"}), "Protected exceedance probability",
              "The probability of being the commonest account of that signal in the population. Signals are judged one "
              "by one, with no correction for their number." +
                  figures.map_caption(profiles.size()));
  if (regression.signal_count() == 1) return;
  page.figure("group-course", figures.curves(first_few(profiles), peak, {0, 1}, "pxp"),
              "Protected exceedance " + figures.course_name(peak),
              profiles.size() > series_pens ? fmt::format("The first {} of the table.", series_pens) : "");
}

}  // namespace

void report_regression(Page& page, const Regression& regression, std::span<const GridAxis> axes,
                       const GroupRegression* group) {
  for (const std::string& note : regression.notes) page.fact("Regression", note);
  for (const std::string& warning : regression.warnings) page.warning(warning);
  std::vector<Profile> in_order;
  for (const Regressor& regressor : regression.regressors) {
    Profile profile{regressor.name(), std::vector<double>(regression.signal_count()), in_order.size()};
    for (long s = 0; s < regression.signal_count(); ++s)
      profile.values[s] = regression.mean_effect(profile.index, s).log_bayes_factor;
    in_order.push_back(std::move(profile));
  }
  const std::vector<Profile> ranked = highest_first(in_order);
  SignalFigures figures(regression.signals, ranked);
  const long peak = ranked.front().peak();
  if (group != nullptr) add_group_figures(page, regression, *group, figures, peak);

  page.section("Evidence");
  page.paragraph(
      std::string("A log Bayes factor above 0 favours the regressor over the null, and 3 is odds of 20 to 1.") +
      (regression.subjects.size() > 1 ? " Evidence and slopes are means over subjects." : ""));
  page.table(peak_table(regression, axes, ranked, figures));
  const HeatKey key{{0, std::max(3.0, std::ceil(ranked.front().height()))}, true, false, "log Bayes factor"};
  page.figure("evidence-map", figures.maps(in_order.size() > most_maps ? ranked : in_order, key),
              "Evidence for each regressor", "White is evidence for the null." + figures.map_caption(ranked.size()));
  if (regression.signal_count() > 1) {
    page.figure(
        "evidence-course", figures.curves(first_few(ranked), peak, {0, 0}, "log Bayes factor"),
        "Evidence " + figures.course_name(peak),
        ranked.size() > series_pens ? fmt::format("The {} regressors with the highest peaks.", series_pens) : "");
  }
  if (!axes.empty()) add_grid_figure(page, regression, axes, first_few(ranked), figures);
}

}  // namespace hunch::report
