// Each parameter across subjects, and how the fits went.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "runtime/data/table/cells.hpp"
#include "runtime/report/draw/panel.hpp"
#include "runtime/report/draw/words.hpp"
#include "runtime/report/pages/reports.hpp"

namespace hunch::report {
namespace {

constexpr std::size_t most_groups = 8;
constexpr std::size_t most_params_drawn = 48;
constexpr std::size_t most_error_bars = 300;

/// Where each subject goes along a plot: in a group, or at its number in a kept column.
struct Division {
  std::string header;
  std::vector<std::string> groups;
  std::vector<double> places;  ///< By subject; groups count from 1.
};

/// Nothing if the column has many values, and they are not numbers.
std::optional<Division> divide_by(const Dataset& data, int column) {
  Division division{data.headers()[column]};
  std::map<std::pair<double, std::string>, std::vector<long>> members;
  std::vector<double> numbers;
  bool numeric = true;
  for (long s = 0; s < data.subjects(); ++s) {
    const auto text = data.constant(s, column);
    const double number = cell_number(text.value_or("")).value_or(NAN);
    numeric = numeric && (!std::isnan(number) || !text);
    numbers.push_back(number);
    members[{std::isnan(number) ? HUGE_VAL : number, text ? value_key(*text) : ""}].push_back(s);
  }
  if (members.size() > most_groups)
    return numeric ? std::optional(Division{division.header, {}, numbers}) : std::nullopt;
  division.places.resize(data.subjects());
  for (const auto& [key, subjects] : members) {
    division.groups.emplace_back(data.constant(subjects.front(), column).value_or("NA"));
    for (const long s : subjects) division.places[s] = static_cast<double>(division.groups.size());
  }
  return division;
}

/// NaN for a fit that failed, and for a subject outside the group, if one is given.
std::vector<double> estimates_of(const ModelFits& fits, int param, const Division& division, std::size_t group = 0) {
  std::vector<double> values(fits.fits.size(), NAN);
  for (std::size_t s = 0; s < values.size(); ++s) {
    const bool inside = group == 0 || division.places[s] == static_cast<double>(group);
    if (inside && fits.fits[s].status != FitStatus::failed) values[s] = fits.fits[s].params[param];
  }
  return values;
}

void draw_param(Svg& svg, const Box& box, const ModelFits& fits, int index, const Division& division) {
  const ParamInfo& param = fits.model.info().params[index];
  const std::vector<double> values = estimates_of(fits, index, division);
  Range range, places;
  range.add(values);
  places.add(division.places);
  // Estimates that agree only because the data says nothing would look sharp on a scale of their own.
  std::vector<double> errors(values.size(), NAN);
  for (std::size_t s = 0; s < values.size(); ++s) {
    if (!std::isnan(values[s]) && std::isfinite(fits.fits[s].se[index])) errors[s] = fits.fits[s].se[index];
  }
  const auto bounded = [&](double value) { return std::clamp(value, param.lower, param.upper); };
  for (const double side : {-1, 1}) range.add(bounded(quantile(values, 0.5) + side * quantile(errors, 0.5)));
  // A bound that is far from every estimate would flatten them.
  const Range of_estimates = range.opened();
  const double reach = 3 * (of_estimates.high - of_estimates.low);
  for (const double bound : {param.lower, param.upper}) {
    if (bound >= of_estimates.low - reach && bound <= of_estimates.high + reach) range.add(bound);
  }
  const bool grouped = !division.groups.empty();
  PlotAxis across =
      grouped ? name_axis(division.groups, most_groups, division.header) : number_axis(places, 5, division.header);
  if (division.header.empty()) across.ticks.clear();
  const Panel panel(svg, box, across, number_axis(range, 6));
  panel.grid();
  for (const double bound : {param.lower, param.upper}) panel.rule_at_y(bound, {colour::ink, 1, "4 3"});
  std::vector<Point> sound, doubtful, bars;
  for (std::size_t s = 0; s < values.size(); ++s) {
    const bool settled = fits.fits[s].status >= FitStatus::at_bound;
    const double x = division.places[s] + (grouped ? jitter(s) : 0);
    (settled ? sound : doubtful).push_back({x, values[s]});
    if (values.size() > most_error_bars || std::isnan(x) || std::isnan(errors[s])) continue;
    bars.insert(bars.end(), {{x, bounded(values[s] - errors[s])}, {x, bounded(values[s] + errors[s])}, {x, NAN}});
  }
  if (!bars.empty()) panel.line(bars, {colour::sky, 1, "", 0.6});
  panel.dots(sound, colour::blue);
  panel.crosses(doubtful);
  for (std::size_t group = 1; group <= division.groups.size(); ++group) {
    panel.quartiles(static_cast<double>(group), estimates_of(fits, index, division, group));
  }
  panel.frame();
  panel.heading(param.name, fmt::format("[{}, {}]", rounded(param.lower), rounded(param.upper)));
}

void add_param_figure(Page& page, const ModelFits& fits, const std::vector<int>& params, const Division& division) {
  const std::size_t count = std::min(params.size(), most_params_drawn);
  Svg svg;
  Tiles tiles(svg, count, division.header.empty() ? 4 : division.groups.size() > 3 ? 2 : 3, 190);
  for (std::size_t i = 0; i < count; ++i) draw_param(svg, tiles.next(), fits, params[i], division);
  const std::string& model = fits.model.info().name;
  const auto doubtful = [](const Fit& fit) {
    return fit.status == FitStatus::flat || fit.status == FitStatus::not_converged;
  };
  page.figure(
      fmt::format("{}-parameters-{}", model, division.header), svg,
      fmt::format("Parameters of {}{}", model, division.header.empty() ? "" : ", by " + division.header),
      fmt::format(
          "Each dot is a subject{}. {}{}Bounds are in brackets, and dashed where they are in view.{}",
          std::ranges::any_of(fits.fits, doubtful) ? ", and each cross one whose fit is flat or has not converged" : "",
          fits.fits.size() > most_error_bars ? "" : "Pale lines reach one standard error each way. ",
          division.groups.empty() ? "" : "Boxes show the median and the quartiles. ",
          count < params.size() ? fmt::format(" These are the first {} parameters.", count) : ""));
}

Table quartile_table(const ModelFits& fits, const std::vector<int>& params, std::span<const Division> divisions) {
  Table table{{"parameter", "subjects", "n", "lower quartile", "median", "upper quartile"}, 2};
  for (const int param : params) {
    for (const Division& division : divisions) {
      for (std::size_t group = 1; group <= division.groups.size(); ++group) {
        const std::vector<double> values = estimates_of(fits, param, division, group);
        table.rows.push_back(
            {fits.model.info().params[param].name,
             division.header.empty() ? "all" : division.header + " = " + division.groups[group - 1],
             std::to_string(std::ranges::count_if(values, [](double value) { return !std::isnan(value); })),
             rounded(quantile(values, 0.25)), rounded(quantile(values, 0.5)), rounded(quantile(values, 0.75))});
      }
    }
  }
  return table;
}

Table subject_table(const ModelFits& fits, const std::vector<int>& params, const Dataset& data) {
  Table table{{"subject", "status", "loglik", "bic"}, 2};
  for (const int param : params) table.headers.push_back(fits.model.info().params[param].name + " ± se");
  for (long s = 0; s < data.subjects(); ++s) {
    const Fit& fit = fits.fits[s];
    Cells& row = table.rows.emplace_back(Cells{data.subject_name(s), std::string(status_name(fit.status)),
                                               with_decimals(fit.loglik, 2), with_decimals(fit.bic(), 2)});
    for (const int param : params) {
      if (fit.status == FitStatus::failed) {
        row.push_back(rounded(NAN));
      } else {
        row.push_back(rounded(fit.params[param]) +
                      (std::isnan(fit.se[param]) ? "" : " ± " + rounded(fit.se[param], 2)));
      }
    }
  }
  return table;
}

Table status_table(std::span<const ModelFits> all) {
  constexpr std::array statuses{FitStatus::ok, FitStatus::at_bound, FitStatus::flat, FitStatus::not_converged,
                                FitStatus::failed};
  Table table{{"model", "parameters", "median loglik", "median bic"}};
  for (const FitStatus status : statuses) table.headers.emplace_back(status_name(status));
  for (const ModelFits& fits : all) {
    std::vector<double> logliks, bics;
    for (const Fit& fit : fits.fits) logliks.push_back(fit.loglik), bics.push_back(fit.bic());
    Cells& row = table.rows.emplace_back(
        Cells{fits.model.info().name, std::to_string(free_params(fits.model.info(), fits.options).size()),
              with_decimals(quantile(logliks, 0.5), 2), with_decimals(quantile(bics, 0.5), 2)});
    for (const FitStatus status : statuses)
      row.push_back(std::to_string(std::ranges::count(fits.fits, status, &Fit::status)));
  }
  return table;
}

}  // namespace

void report_fits(Page& page, std::span<const ModelFits> all, const Dataset& data, std::span<const Binding> bindings) {
  for (const ModelFits& fits : all) fits.model.prefetch(Purpose::predictions, Lanes::one);
  page.section("Statuses");
  page.table(status_table(all));
  std::vector<Division> divisions{{"", {"all"}, std::vector<double>(data.subjects(), 1)}};
  for (const int column : data.kept()) {
    if (auto division = divide_by(data, column)) {
      divisions.push_back(std::move(*division));
    } else {
      page.paragraph(fmt::format("Column {} has more than {} labels, so no figure is split by it.",
                                 data.headers()[column], most_groups));
    }
  }
  std::vector<std::string> names(data.subjects());
  for (long s = 0; s < data.subjects(); ++s) names[s] = data.subject_name(s);
  for (std::size_t m = 0; m < all.size(); ++m) {
    const ModelFits& fits = all[m];
    const std::vector<int> params = free_params(fits.model.info(), fits.options);
    page.section("Model " + fits.model.info().name);
    if (const std::string text = describe_fits(fits, names); !text.empty()) page.warning(text);
    if (!params.empty()) {
      for (const Division& division : std::span(divisions).subspan(divisions.size() > 1 ? 1 : 0)) {
        add_param_figure(page, fits, params, division);
      }
      page.table(quartile_table(fits, params, divisions));
    }
    report_predictions(page, fits, bindings[m]);
    page.table(subject_table(fits, params, data), "Each subject");
  }
}

}  // namespace hunch::report
