#include "runtime/report/pages/estimates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "runtime/data/table/cells.hpp"
#include "runtime/report/draw/panel.hpp"
#include "runtime/report/draw/words.hpp"

namespace hunch::report {
namespace {

constexpr std::size_t most_groups = 8;
constexpr std::size_t most_params_drawn = 48;
constexpr std::size_t most_error_bars = 100;

/// Those of one group, with NaN for the others.
std::vector<double> values_in(std::vector<double> values, const Division& division, std::size_t group) {
  for (std::size_t s = 0; s < values.size(); ++s) {
    if (division.places[s] != static_cast<double>(group + 1)) values[s] = NAN;
  }
  return values;
}

long count_known(const std::vector<double>& values) {
  return std::ranges::count_if(values, [](double value) { return !std::isnan(value); });
}

bool is_doubtful(FitStatus status) { return status == FitStatus::flat || status == FitStatus::not_converged; }

double held_in_bounds(const Estimates::Param& param, double value) {
  return param.bounds ? std::clamp(value, param.bounds->low, param.bounds->high) : value;
}

/// That of the estimates, except for a few that lie far out only because their fits ran to a bound or are in doubt.
Range range_to_show(const Estimates& estimates, const Estimates::Param& param, const Division& division) {
  Range range;
  long settled = 0;
  for (std::size_t s = 0; s < param.values.size(); ++s) {
    const double value = param.values[s];
    const bool on_bound = param.bounds && (value == param.bounds->low || value == param.bounds->high);
    if (std::isnan(value) || on_bound || (!estimates.statuses.empty() && is_doubtful(estimates.statuses[s]))) continue;
    range.add(value);
    ++settled;
  }
  if (2 * settled <= count_known(param.values)) range.add(param.values);
  for (std::size_t group = 0; group < division.groups.size(); ++group) {
    for (const double share : {0.25, 0.75}) range.add(quantile(values_in(param.values, division, group), share));
  }
  // Estimates that agree only because the data says nothing would look sharp on a scale of their own.
  for (const double side : {-1, 1}) {
    range.add(held_in_bounds(param, quantile(param.values, 0.5) + side * quantile(param.errors, 0.5)));
  }
  const Range core = range.opened();
  for (const double value : param.values) {
    if (std::max(core.low - value, value - core.high) <= (core.high - core.low) / 2) range.add(value);
  }
  return range;
}

/// Gives how many lie beyond the axis.
long draw_estimates(Svg& svg, const Panel& panel, const Range& range, const Estimates& estimates,
                    const Estimates::Param& param, const Division& division) {
  const std::size_t count = param.values.size(), groups = std::max<std::size_t>(1, division.groups.size());
  std::vector<std::vector<Point>> sound(groups), doubtful(groups);
  std::vector<Point> bars, above, below;
  for (std::size_t s = 0; s < count; ++s) {
    const Point point{division.places[s] + (division.groups.empty() ? 0 : jitter(s)), param.values[s]};
    if (std::isnan(point.x + point.y)) continue;
    if (point.y > range.high || point.y < range.low) {
      (point.y > range.high ? above : below)
          .push_back(panel.place({point.x, point.y > range.high ? HUGE_VAL : -HUGE_VAL}));
      continue;
    }
    const std::size_t group = division.groups.empty() ? 0 : static_cast<std::size_t>(division.places[s]) - 1;
    (!estimates.statuses.empty() && is_doubtful(estimates.statuses[s]) ? doubtful : sound)[group].push_back(point);
    if (count > most_error_bars || !std::isfinite(param.errors[s])) continue;
    for (const double side : {-1, 1})
      bars.push_back({point.x, held_in_bounds(param, point.y + side * param.errors[s])});
    bars.push_back({point.x, NAN});
  }
  panel.line(bars, {colour::rule, 0.7});
  for (std::size_t group = 0; group < groups; ++group) {
    panel.dots(sound[group], group_colour(group), count);
    panel.crosses(doubtful[group], group_colour(group));
  }
  svg.arrowheads(above, true);
  svg.arrowheads(below, false);
  return std::ssize(above) + std::ssize(below);
}

/// Gives how many estimates lie beyond the axis.
long draw_param(Svg& svg, const Box& box, const Estimates& estimates, const Estimates::Param& param,
                const Division& division) {
  Range places;
  places.add(division.places);
  std::vector<long> counts;
  counts.reserve(division.groups.size());
  for (std::size_t group = 0; group < division.groups.size(); ++group) {
    counts.push_back(count_known(values_in(param.values, division, group)));
  }
  const Range range = range_to_show(estimates, param, division);
  const Panel panel(svg, box,
                    counts.empty() ? number_axis(places, 5, division.header)
                                   : group_axis(division.groups, counts, box.width, division.header),
                    number_axis(range, 6));
  panel.grid();
  std::string remark;
  if (const auto& bounds = param.bounds) {
    for (const double bound : {bounds->low, bounds->high}) panel.rule_at_y(bound, {colour::grey, 1, "4 3"});
    remark = fmt::format("[{}, {}]", rounded(bounds->low), rounded(bounds->high));
  }
  const long beyond = draw_estimates(svg, panel, range, estimates, param, division);
  for (std::size_t group = 0; group < counts.size(); ++group) {
    panel.quartiles(static_cast<double>(group + 1), values_in(param.values, division, group));
  }
  if (counts.empty()) remark = panel.trend(division.places, param.values);
  panel.frame();
  panel.heading(param.name, remark);
  return beyond;
}

void add_param_figure(Page& page, const Estimates& estimates, const Division& division) {
  const auto params = std::span(estimates.params).first(std::min(estimates.params.size(), most_params_drawn));
  Svg svg;
  Tiles tiles(svg, params.size(), division.header.empty() ? 4 : division.groups.size() > 3 ? 2 : 3, 190);
  long beyond = 0;
  for (const Estimates::Param& param : params) beyond += draw_param(svg, tiles.next(), estimates, param, division);
  std::string caption = estimates.statuses.empty() ? "Each dot is a subject's posterior mean" : "Each dot is a subject";
  if (std::ranges::any_of(estimates.statuses, is_doubtful))
    caption += ", and each cross one whose fit is flat or has not converged";
  if (beyond > 0) caption += ". Arrowheads stand for those beyond the axis, which are on a bound or in doubt";
  if (estimates.subjects.size() <= most_error_bars) caption += ". Grey lines reach one standard error each way";
  caption += division.groups.empty()
                 ? ". The line is that of least squares, and r is Pearson's; neither allows for the estimates' errors"
                 : ". Boxes show the median and the quartiles";
  if (params.front().bounds)
    caption += division.groups.empty() ? ". Bounds are dashed where they are in view"
                                       : ". Bounds are in brackets, and dashed where they are in view";
  if (params.size() < estimates.params.size())
    caption += fmt::format(". These are the first {} parameters", params.size());
  page.figure(
      fmt::format("{}-parameters-{}", estimates.model, division.header), svg,
      fmt::format("Parameters of {}{}", estimates.model, division.header.empty() ? "" : ", by " + division.header),
      caption + ".");
}

Table quartile_table(const Estimates& estimates, std::span<const Division> divisions) {
  Table table{{"parameter", "subjects", "n", "lower quartile", "median", "upper quartile"}, 2};
  for (const Estimates::Param& param : estimates.params) {
    for (const Division& division : divisions) {
      for (std::size_t group = 0; group < division.groups.size(); ++group) {
        const std::vector<double> values = values_in(param.values, division, group);
        table.rows.push_back({param.name,
                              division.header.empty() ? "all" : division.header + " = " + division.groups[group],
                              std::to_string(count_known(values)), rounded(quantile(values, 0.25)),
                              rounded(quantile(values, 0.5)), rounded(quantile(values, 0.75))});
      }
    }
  }
  return table;
}

}  // namespace

std::optional<Division> divide_by(Page& page, const std::string& header,
                                  std::span<const std::optional<std::string_view>> cells) {
  Division division{header};
  std::map<std::pair<double, std::string>, std::vector<std::size_t>> members;
  bool numeric = true;
  for (std::size_t s = 0; s < cells.size(); ++s) {
    const std::optional<std::string_view>& text = cells[s];
    const double number = cell_number_or_nan(text.value_or(""));
    numeric = numeric && (!std::isnan(number) || !text);
    division.places.push_back(number);
    members[{std::isnan(number) ? HUGE_VAL : number, text ? value_key(*text) : ""}].push_back(s);
  }
  if (members.size() > most_groups) {
    if (numeric) return division;
    page.paragraph(fmt::format("Column {} has more than {} labels, so no figure is split by it.", header, most_groups));
    return std::nullopt;
  }
  for (const auto& [key, subjects] : members) {
    division.groups.emplace_back(cells[subjects.front()].value_or("NA"));
    for (const std::size_t s : subjects) division.places[s] = static_cast<double>(division.groups.size());
  }
  return division;
}

std::vector<Division> divide_by_kept(Page& page, const Dataset& data) {
  std::vector<Division> divisions;
  for (const int column : data.kept()) {
    std::vector<std::optional<std::string_view>> cells(data.subjects());
    for (long s = 0; s < data.subjects(); ++s) cells[s] = data.constant(s, column);
    if (auto division = divide_by(page, data.headers()[column], cells)) divisions.push_back(std::move(*division));
  }
  return divisions;
}

Table status_table(std::span<const Estimates> all) {
  std::vector statuses{FitStatus::ok, FitStatus::at_bound, FitStatus::flat, FitStatus::not_converged,
                       FitStatus::failed};
  if (all.front().statuses.empty()) statuses.clear();
  Table table{{"model", "parameters"}};
  for (const auto& [name, values] : all.front().scores) table.headers.push_back("median " + name);
  for (const FitStatus status : statuses) table.headers.emplace_back(status_name(status));
  for (const Estimates& one : all) {
    Cells& row = table.rows.emplace_back(Cells{one.model, std::to_string(one.params.size())});
    for (const auto& [name, values] : one.scores) row.push_back(with_decimals(quantile(values, 0.5), 2));
    for (const FitStatus status : statuses) row.push_back(std::to_string(std::ranges::count(one.statuses, status)));
  }
  return table;
}

void report_estimates(Page& page, const Estimates& estimates, std::vector<Division> divisions) {
  if (estimates.params.empty()) return;
  divisions.insert(divisions.begin(), {"", {"all"}, std::vector<double>(estimates.subjects.size(), 1)});
  for (const Division& division : std::span(divisions).subspan(divisions.size() > 1 ? 1 : 0)) {
    add_param_figure(page, estimates, division);
  }
  page.table(quartile_table(estimates, divisions));
}

Table subject_table(const Estimates& estimates) {
  const bool has_status = !estimates.statuses.empty();
  Table table{has_status ? Cells{"subject", "status"} : Cells{"subject"}, has_status ? 2U : 1U};
  for (const auto& [name, values] : estimates.scores) table.headers.push_back(name);
  for (const Estimates::Param& param : estimates.params) table.headers.push_back(param.name + " ± se");
  for (std::size_t s = 0; s < estimates.subjects.size(); ++s) {
    Cells& row = table.rows.emplace_back(Cells{estimates.subjects[s]});
    if (has_status) row.emplace_back(status_name(estimates.statuses[s]));
    for (const auto& [name, values] : estimates.scores) row.push_back(with_decimals(values[s], 2));
    for (const Estimates::Param& param : estimates.params) {
      row.push_back(rounded(param.values[s]) +
                    (std::isnan(param.errors[s]) ? "" : " ± " + rounded(param.errors[s], 2)));
    }
  }
  return table;
}

}  // namespace hunch::report
