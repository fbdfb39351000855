// The standing of each model, and the evidence behind it, subject by subject.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "runtime/data/table/cells.hpp"
#include "runtime/report/draw/heat.hpp"
#include "runtime/report/draw/panel.hpp"
#include "runtime/report/draw/words.hpp"
#include "runtime/report/pages/reports.hpp"

namespace hunch::report {
namespace {

constexpr double name_margin = 150;
constexpr long most_named = 54;

/// The standings' indices and names, best first.
struct Order {
  std::vector<std::size_t> indices;
  std::vector<std::string> names;

  Order(const Comparison& comparison, const Ranking& ranking) : indices(best_first(comparison, ranking)) {
    for (const std::size_t k : indices) names.push_back(ranking.standings[k].name);
  }
};

Svg draw_shares(const Ranking& ranking, const Order& order) {
  const std::array<std::pair<const char*, double Standing::*>, 3> measures{
      {{"expected frequency", &Standing::frequency},
       {"exceedance probability", &Standing::xp},
       {"protected exceedance", &Standing::pxp}}};
  const auto count = static_cast<double>(order.names.size());
  const PlotAxis models = downward(name_axis(order.names, static_cast<int>(count)));
  Svg svg;
  Box box{name_margin, 26, 228, 24 * count};
  for (const auto& [title, field] : measures) {
    const Panel panel(svg, box, {0, 1, {{0, "0"}, {0.5, "0.5"}, {1, "1"}}},
                      box.x == name_margin ? models : models.unlabelled(), name_margin);
    for (std::size_t i = 0; i < order.indices.size(); ++i) {
      const double share = ranking.standings[order.indices[i]].*field;
      const Point end = panel.place({share, static_cast<double>(i + 1)});
      svg.rectangle({box.x, end.y - 8, end.x - box.x, 16}, colour::blue);
      svg.text({end.x + (share > 0.8 ? -5 : 5), end.y}, with_decimals(share, 3),
               share > 0.8 ? Font{.align = Align::right, .colour = "#ffffff"} : Font{});
    }
    panel.frame();
    panel.heading(title);
    box.x += box.width + 26;
  }
  svg.height = box.bottom() + 26;
  return svg;
}

/// How far each model is behind each subject's best, in the order of the models. Subjects go by winner, and then by
/// lead.
struct Shortfalls {
  std::vector<std::string> subjects;
  Heat heat;

  Shortfalls(const Ranking& ranking, const Order& order) {
    const std::size_t models = order.indices.size();
    std::vector<std::tuple<long, double, std::size_t, std::vector<double>>> columns;
    for (std::size_t s = 0; s < ranking.subjects.size(); ++s) {
      std::vector<double> behind(models);
      for (std::size_t i = 0; i < models; ++i) behind[i] = ranking.evidence[s * models + order.indices[i]];
      const long winner = std::ranges::max_element(behind) - behind.begin();
      const double best = behind[winner];
      double runner_up = -std::numeric_limits<double>::infinity();
      for (long i = 0; i < std::ssize(behind); ++i) {
        behind[i] -= best;
        if (i != winner) runner_up = std::max(runner_up, behind[i]);
      }
      columns.emplace_back(winner, runner_up, s, std::move(behind));
    }
    std::ranges::sort(columns);
    heat = {static_cast<long>(models), std::ssize(columns)};
    for (const auto& column : columns) subjects.push_back(ranking.subjects[std::get<2>(column)]);
    for (std::size_t i = 0; i < models; ++i) {
      for (const auto& column : columns) heat.values.push_back(std::get<3>(column)[i]);
    }
  }
};

Heat posterior_of(Heat heat) {
  for (long subject = 0; subject < heat.columns; ++subject) {
    const auto cell = [&](long model) -> double& { return heat.values[model * heat.columns + subject]; };
    double total = 0;
    for (long model = 0; model < heat.rows; ++model) total += cell(model) = std::exp(cell(model));
    for (long model = 0; model < heat.rows; ++model) cell(model) /= total;
  }
  return heat;
}

/// Against the first model, which is the best.
Svg draw_differences(const Shortfalls& shortfalls, const Order& order) {
  const Heat& heat = shortfalls.heat;
  std::vector<std::vector<double>> differences(heat.rows - 1);
  Range range{0, 0};
  for (long cell = heat.columns; cell < std::ssize(heat.values); ++cell) {
    const double difference = heat.values[cell] - heat.values[cell % heat.columns];
    differences[cell / heat.columns - 1].push_back(difference);
    range.add(difference);
  }
  Svg svg;
  const Box box{name_margin, 10, std::min(730.0, 150.0 * static_cast<double>(differences.size())), 200};
  const Panel panel(svg, box, level_name_axis(std::span(order.names).subspan(1), box.width),
                    number_axis(range, 7, "difference in log evidence"), 80);
  panel.grid();
  panel.rule_at_y(0, {colour::ink, 1, "4 3"});
  for (std::size_t i = 0; i < differences.size(); ++i) panel.swarm(static_cast<double>(i + 1), differences[i]);
  panel.frame();
  svg.height = box.bottom() + 26;
  svg.width = box.right() + 20;
  return svg;
}

Svg draw_posterior(const Shortfalls& shortfalls, const Order& order) {
  constexpr long most_columns = 1300;
  const Heat heat = posterior_of(shortfalls.heat);
  const Range range{0, 1};
  const auto columns = static_cast<double>(heat.columns);
  const Box box{name_margin, 10, std::min(670.0, 40 * columns), std::max(30.0 * static_cast<double>(heat.rows), 110.0)};
  const bool named = heat.columns <= most_named;
  Svg svg;
  draw_heat(svg, box, heat.within(heat.rows, most_columns, Heat::Merge::mean), range);
  const Panel panel(svg, box, named ? PlotAxis{0.5, columns + 0.5} : count_axis(heat.columns, 10, "subjects, in order"),
                    downward(name_axis(order.names, static_cast<int>(heat.rows))), name_margin);
  panel.frame();
  std::vector<Point> winners;
  for (long s = 0; named && s < heat.columns; ++s) {
    for (long model = 0; model < heat.rows; ++model) {
      if (shortfalls.heat.values[model * heat.columns + s] != 0) continue;
      winners.push_back(panel.place({static_cast<double>(s + 1), static_cast<double>(model + 1)}));
    }
  }
  svg.dots(winners, {colour::ink, 8});
  svg.dots(winners, {"#ffffff", 6});
  double longest = named ? 0 : 28;
  for (long s = 0; named && s < heat.columns; ++s) {
    svg.text({panel.place({static_cast<double>(s + 1), 0}).x, box.bottom() + 5}, shortfalls.subjects[s],
             {.align = Align::right, .upward = true, .room = 110});
    longest = std::clamp(text_width(shortfalls.subjects[s], 11), longest, 110.0);
  }
  draw_heat_key(svg, {box.right() + 10, box.y}, box.height, {range, false, false, "probability"});
  svg.height = box.bottom() + longest + 12;
  svg.width = box.right() + 80;
  return svg;
}

Table evidence_table(const Ranking& ranking, const Order& order) {
  Table table{{"subject"}};
  table.headers.insert(table.headers.end(), order.names.begin(), order.names.end());
  for (std::size_t s = 0; s < ranking.subjects.size(); ++s) {
    Cells& row = table.rows.emplace_back(Cells{ranking.subjects[s]});
    for (const std::size_t k : order.indices)
      row.push_back(with_decimals(ranking.evidence[s * order.indices.size() + k], 2));
  }
  return table;
}

std::string evidence_words(Evidence evidence) {
  const std::string column = evidence_column(evidence);
  return evidence == Evidence::bic || evidence == Evidence::aic ? "−" + column + "/2" : column;
}

}  // namespace

void report_comparison(Page& page, const Comparison& comparison) {
  for (const std::string& warning : comparison.warnings) page.warning(warning);
  const std::string rivals = comparison.options.families.empty() ? "model" : "family";
  for (const Ranking& ranking : comparison.rankings) {
    const auto& by = comparison.options.by;
    const std::string stratum = by ? fmt::format("{} = {}", *by, ranking.stratum) : "";
    page.section(fmt::format("{}: {}", by ? stratum : "Ranking", show_count(std::ssize(ranking.subjects), "subject")));
    const std::vector<Cells> lines = rounded_ranking(comparison, ranking);
    page.table({lines.front(), 1, {lines.begin() + 1, lines.end()}});
    page.paragraph(!comparison.options.families.empty()
                       ? "Best first, by frequency. A subject's evidence for a family is the mean of its models'."
                       : fmt::format("Best first, by mean log evidence, which here is {}. {}",
                                     evidence_words(comparison.options.evidence),
                                     comparison.options.evidence == Evidence::loo
                                         ? "The table sums it over subjects."
                                         : "Figures up to bic are means over subjects."));
    const Order order(comparison, ranking);
    page.figure("frequencies-" + stratum, draw_shares(ranking, order), "How common each " + rivals + " is",
                fmt::format("Random-effects selection. Exceedance is the probability of being the commonest in the "
                            "population. The protected form allows for all being equally common, which here has "
                            "probability {}.",
                            rounded(ranking.omnibus_risk, 2)));
    const Shortfalls shortfalls(ranking, order);
    page.figure(
        "evidence-" + stratum, draw_posterior(shortfalls, order), "Evidence by subject",
        fmt::format("Each column is a subject: the probability of each {} on its data alone, if all are equally "
                    "likely beforehand. Subjects are ordered by their best, and then by its lead.{}",
                    rivals, shortfalls.heat.columns <= most_named ? " A dot marks the best." : ""));
    if (order.names.size() > 1) {
      page.figure(
          "differences-" + stratum, draw_differences(shortfalls, order),
          "Evidence against that of " + order.names.front(),
          fmt::format(
              "Each dot is a subject; below the dashed line, {} is the better. A difference of 3 is odds of 20 to 1.",
              order.names.front()));
    }
    page.table(evidence_table(ranking, order), "Each subject's log evidence");
  }
}

}  // namespace hunch::report
