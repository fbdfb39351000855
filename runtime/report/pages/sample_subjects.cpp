// The subjects' posteriors: by each covariate, in order, and against what their own data say.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <set>

#include "runtime/analysis/fit/fit.hpp"
#include "runtime/report/draw/panel.hpp"
#include "runtime/report/pages/sample_report.hpp"

namespace hunch::report {
namespace {

constexpr std::size_t most_param_tiles = 24;

std::span<const SampledParam> drawn_params(const GroupModel& model) {
  const std::size_t varying = std::ranges::count(model.drawn(), false, &SampledParam::common);
  return std::span(model.drawn()).first(std::min(varying, most_param_tiles));
}

std::vector<double> posterior_means(const GroupPosterior& posterior, const SampledParam& param) {
  std::vector<double> means;
  means.reserve(posterior.model.study().sessions.size());
  for (std::size_t n = 0; n < posterior.model.study().sessions.size(); ++n) {
    means.push_back(posterior.of_session(n, param).mean);
  }
  return means;
}

/// The 2.5%, 50% and 97.5% quantiles of the typical value, for someone with the weights of the covariate's entry
/// `from`, or `share` of the way to those of `to`.
std::array<double, 3> typical_at(const GroupPosterior& posterior, const SampledParam& param, const Covariate& covariate,
                                 std::size_t from, std::size_t to = 0, double share = 0) {
  const GroupModel& model = posterior.model;
  const PosteriorDraws& draws = posterior.sampled.draws;
  const int simplex = model.model().info().params[param.index].simplex;
  std::vector<double> values(draws.size(), 1);
  // An entry of a simplex is its stick's share of what the earlier sticks leave.
  for (const SampledParam& part : model.params()) {
    if (part.index > param.index || part.index < (simplex < 0 ? param.index : simplex)) continue;
    std::vector<double> zs = draws.column(model.find_row(part.name + ".mean").value());
    for (const Contrast& contrast : covariate.contrasts) {
      const double weight = std::lerp(contrast.weights[from], contrast.weights[to], share);
      const auto row = model.find_row(part.name + "." + contrast.name);
      for (std::size_t draw = 0; row && draw < zs.size(); ++draw) zs[draw] += weight * draws.at(draw, *row);
    }
    for (std::size_t draw = 0; draw < zs.size(); ++draw) {
      const double x = part.link.from_line(zs[draw]).value;
      values[draw] *= part.index == param.index ? x : 1 - x;
    }
  }
  std::ranges::sort(values);
  const auto at = [&](double p) { return sample::quantile_of_sorted(values, p); };
  return {at(0.025), at(0.5), at(0.975)};
}

void draw_by_label(Svg& svg, const Box& box, const GroupPosterior& posterior, const SampledParam& param,
                   const Covariate& covariate, bool within) {
  const std::vector<Session>& sessions = posterior.model.study().sessions;
  const std::vector<double> means = posterior_means(posterior, param);
  Range range;
  range.add(means);
  std::vector<std::array<double, 3>> typical;
  for (std::size_t label = 0; label < covariate.labels.size(); ++label) {
    const std::size_t entry = std::ranges::find(covariate.label_of, label) - covariate.label_of.begin();
    range.add(typical.emplace_back(typical_at(posterior, param, covariate, entry)));
  }
  const auto label_of = [&](const Session& session) {
    return covariate.label_of[within ? session.condition : session.subject];
  };
  std::vector<long> counts(covariate.labels.size());
  for (std::size_t n = 0; n < sessions.size(); ++n) {
    if (within || n == 0 || sessions[n - 1].subject != sessions[n].subject) ++counts[label_of(sessions[n])];
  }
  const Panel panel(svg, box, group_axis(covariate.labels, counts, box.width, covariate.column), number_axis(range, 5));
  panel.grid();
  std::vector<Point> points;
  std::vector<std::vector<Point>> by_label(counts.size());
  for (std::size_t n = 0; n < sessions.size(); ++n) {
    const std::size_t label = label_of(sessions[n]);
    points.push_back({static_cast<double>(label + 1) - 0.08 + 0.8 * jitter(sessions[n].subject), means[n]});
    by_label[label].push_back(points.back());
    if (within && n > 0 && sessions.size() <= 200 && sessions[n - 1].subject == sessions[n].subject) {
      panel.line(std::span(points).last(2), {colour::rule, 0.6});
    }
  }
  for (std::size_t label = 0; label < typical.size(); ++label) {
    panel.dots(by_label[label], group_colour(label), points.size());
    const double x = static_cast<double>(label) + 1.28;
    panel.line(std::array{Point{x, typical[label][0]}, Point{x, typical[label][2]}}, {colour::ink, 2.4});
    svg.dots(std::array{panel.place({x, typical[label][1]})}, {colour::ink, 7});
  }
  panel.frame();
  panel.heading(param.name);
}

void draw_by_number(Svg& svg, const Box& box, const GroupPosterior& posterior, const SampledParam& param,
                    const Covariate& covariate) {
  const std::vector<Session>& sessions = posterior.model.study().sessions;
  const std::vector<double>& numbers = covariate.numbers;
  const std::vector<double> means = posterior_means(posterior, param);
  const auto [lowest, highest] = std::ranges::minmax_element(numbers);
  Range range;
  range.add(means);
  std::array<std::vector<Point>, 3> curves;
  for (int step = 0; step <= 20; ++step) {
    const double share = step / 20.0;
    const auto typical =
        typical_at(posterior, param, covariate, lowest - numbers.begin(), highest - numbers.begin(), share);
    range.add(typical);
    for (std::size_t i = 0; i < 3; ++i) curves[i].push_back({std::lerp(*lowest, *highest, share), typical[i]});
  }
  std::vector<Point> points;
  points.reserve(sessions.size());
  for (std::size_t n = 0; n < sessions.size(); ++n) points.push_back({numbers[sessions[n].subject], means[n]});
  const Panel panel(svg, box, number_axis({*lowest, *highest}, 6, covariate.column), number_axis(range, 5));
  panel.grid();
  panel.dots(points, colour::blue);
  panel.band(curves[0], curves[2], colour::ink);
  panel.line(curves[1], {colour::ink, 2});
  panel.frame();
  panel.heading(param.name);
}

void add_by_covariate(Page& page, const GroupPosterior& posterior, const Covariate& covariate, bool within) {
  const GroupModel& model = posterior.model;
  std::vector<const SampledParam*> shifted;
  for (const SampledParam& param : model.params()) {
    if (shifted.size() == most_param_tiles || !model.find_row(param.name + "." + covariate.contrasts[0].name)) continue;
    shifted.push_back(&param);
  }
  if (shifted.empty()) return;
  Svg svg;
  Tiles tiles(svg, shifted.size(), 3, 200);
  for (const SampledParam* const param : shifted) {
    if (covariate.labels.empty()) {
      draw_by_number(svg, tiles.next(), posterior, *param, covariate);
    } else {
      draw_by_label(svg, tiles.next(), posterior, *param, covariate, within);
    }
  }
  page.figure(
      model.model().info().name + "-by-" + covariate.column, svg, "Parameters by " + covariate.column,
      "Coloured dots are subjects' posterior means. In black is the typical value with its 95% interval, with any "
      "other column at its average." +
          std::string(model.study().within && !within ? " A subject has a dot for each condition." : ""));
}

void add_ordered_subjects(Page& page, const GroupPosterior& posterior) {
  const GroupModel& model = posterior.model;
  const std::size_t count = model.study().sessions.size(), stride = (count + 239) / 240;
  Svg svg;
  Tiles tiles(svg, drawn_params(model).size(), 3, 170);
  for (const SampledParam& param : drawn_params(model)) {
    const auto own = std::span(posterior.summaries).subspan(param.column, count);
    std::vector<sample::Summary> sorted(own.begin(), own.end());
    std::ranges::sort(sorted, {}, &sample::Summary::mean);
    Range range;
    for (const sample::Summary& one : sorted) range.add(std::array{one.lower, one.upper});
    const Panel panel(svg, tiles.next(),
                      count_axis(static_cast<long>(count), 4,
                                 model.study().within ? "subjects by conditions, in order" : "subjects, in order"),
                      number_axis(range, 5));
    panel.grid();
    std::vector<Point> means;
    std::string intervals;
    for (std::size_t i = 0; i < count; i += stride) {
      const Point& mean = means.emplace_back(Point{static_cast<double>(i + 1), sorted[i].mean});
      intervals +=
          "M" + spelt(panel.place({mean.x, sorted[i].lower})) + "L" + spelt(panel.place({mean.x, sorted[i].upper}));
    }
    svg.path(intervals, {colour::sky, count > 80 ? 0.8 : 1.6});
    panel.dots(means, colour::ink);
    panel.frame();
    panel.heading(param.name);
  }
  page.figure(model.model().info().name + "-subjects", svg, "Subjects",
              "Each subject's posterior mean and 95% interval." +
                  (stride > 1 ? fmt::format(" One subject in {} is drawn.", stride) : ""));
}

void add_shrinkage(Page& page, const GroupPosterior& posterior, int threads) {
  const GroupModel& model = posterior.model;
  FitOptions options{.fixed = model.options().fixed};
  for (const SampledParam& param : model.drawn()) {
    if (param.common) options.fixed[param.index] = posterior.of_session(0, param).mean;
  }
  std::vector<FitSubject> subjects;
  for (const Session& session : model.study().sessions) {
    subjects.push_back({model.study().name_of(session), session.series, session.where});
  }
  prepare_to_fit(model.model(), options);
  const std::vector<Fit> fits = fit_subjects(model.model(), subjects, options, {.threads = threads});
  Svg svg;
  Tiles tiles(svg, drawn_params(model).size(), 3, 224);
  for (const SampledParam& param : drawn_params(model)) {
    std::vector<Point> points;
    Range range;
    for (std::size_t n = 0; n < fits.size(); ++n) {
      if (fits[n].status == FitStatus::failed) continue;
      const Point& point = points.emplace_back(Point{fits[n].params[param.index], posterior.of_session(n, param).mean});
      range.add(std::array{point.x, point.y});
    }
    const Panel panel(svg, tiles.next(), number_axis(range, 6, "fitted alone"), number_axis(range, 6, "in the group"));
    panel.identity();
    panel.dots(points, colour::blue);
    panel.rule_at_y(posterior.summaries[model.find_row(param.name + ".typical").value()].median,
                    {colour::vermilion, 1.4});
    panel.frame();
    panel.heading(param.name);
  }
  page.figure(
      model.model().info().name + "-shrinkage", svg, "Shrinkage",
      "Each subject's posterior mean against the estimate of 'hunch fit'. The less a subject's own data say, the "
      "further it moves from the dashed line toward the typical value, in orange.");
}

}  // namespace

void report_sampled_subjects(Page& page, const GroupPosterior& posterior, std::optional<int> threads) {
  const GroupModel& model = posterior.model;
  if (model.hierarchy().varying == 0) return;
  if (model.hierarchy().varying > most_param_tiles) {
    page.paragraph(fmt::format("The figures of subjects show {} parameters at most.", most_param_tiles));
  }
  std::set<std::string> drawn;
  for (const Covariate& covariate : model.study().covariates) {
    if (drawn.insert(covariate.column).second) add_by_covariate(page, posterior, covariate, false);
  }
  if (const auto& within = model.study().within) add_by_covariate(page, posterior, *within, true);
  add_ordered_subjects(page, posterior);
  if (threads && !model.options().separate && !model.options().prior_only) add_shrinkage(page, posterior, *threads);
}

}  // namespace hunch::report
