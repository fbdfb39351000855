#include "compiler/embed/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "compiler/commands/arguments.hpp"
#include "compiler/commands/check_json.hpp"
#include "runtime/analysis/common/special.hpp"
#include "runtime/cli/fitting.hpp"
#include "runtime/cli/parse.hpp"
#include "runtime/model/error.hpp"

namespace hunch::embed {
namespace {

constexpr double impossible = -std::numeric_limits<double>::infinity();

cli::Call call_of(const std::vector<std::string>& arguments) {
  const cli::Command command{
      .name = "likelihood", .operands = "MODEL", .options = cli::data_options() + cli::set_option()};
  cli::Call call = cli::parse_call(command, arguments);
  call.loader = cli::build_models;
  return call;
}

Model only_model(const cli::Call& call) {
  const std::vector<Model> models = call.models();
  if (models.size() != 1) throw UsageError("a likelihood is of one model");
  return models.front();
}

}  // namespace

Session::Session(const std::vector<std::string>& arguments) : Session(call_of(arguments)) {}

Session::Session(const cli::Call& call)
    : model_(only_model(call)),
      options_(cli::plan_fits(call, {&model_, 1}).front().options),
      data_(cli::read_data_options(call, {&model_, 1})),
      likelihood_(model_, options_, FreeParams::Rows::as_entries) {
  const Binding binding(data_, model_.info());
  warnings_ = binding.warnings();
  subjects_ = cli::subjects_to_fit(call, data_, binding);
  std::map<int, double> row_counts;
  for (const FreeParam& param : likelihood_.free()) {
    priors_.emplace_back(param);
    if (param.simplex < 0) continue;
    row_counts[param.simplex] += param.concentration;
    log_dirichlet_constants_ -= special::log_gamma(param.concentration);
  }
  for (const auto& [row, counts] : row_counts) log_dirichlet_constants_ += special::log_gamma(counts);
  // With no build left running in the background, the caller may fork.
  (void)model_.entry(Purpose::gradient, Lanes::points);
  (void)model_.entry(Purpose::summaries, Lanes::one);
}

std::string Session::describe() const {
  using Json = nlohmann::ordered_json;
  Json about = {
      {"found", data_.describe()}, {"warnings", warnings_}, {"subjects", Json::array()}, {"parameters", Json::array()}};
  for (const FitSubject& subject : subjects_) about["subjects"].push_back(subject.name);
  for (const FreeParam& param : likelihood_.free()) {
    about["parameters"].push_back(cli::param_as_json(param));
    about["parameters"].back()["simplex"] = param.simplex < 0 ? Json() : Json(param.simplex);
  }
  return about.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string Session::out_of_bounds(const double* point) const {
  std::vector<std::optional<double>> entries;
  for (const FreeParam& param : likelihood_.free()) {
    const double value = *point++;
    if (!std::isfinite(value) || value < param.lower || value > param.upper) {
      return fmt::format("{} = {} is outside its bounds, [{}, {}]", param.name, value, param.lower, param.upper);
    }
    if (param.simplex < 0) continue;
    entries.resize(model_.info().params.size());
    entries[param.index] = value;
  }
  return entries.empty() ? "" : simplex_problem(model_.info(), entries);
}

std::vector<bool> Session::across_subjects(std::span<const std::int64_t> subjects, const double* points, double* values,
                                           double* slopes) {
  const FreeParams& free = likelihood_.free();
  std::vector<bool> settled(subjects.size());
  const bool differ = std::ranges::adjacent_find(subjects) == subjects.end();
  if (!differ || free.empty() || lanes_for(model_.info(), std::ssize(subjects), 1) != Lanes::subjects) return settled;
  if (!by_subject_) by_subject_.emplace(model_, Purpose::gradient, Lanes::subjects);

  const std::size_t size = free.size();
  std::vector<std::size_t> places;
  std::vector<std::vector<double>> params(subjects.size());
  std::vector gradients(subjects.size(), std::vector<double>(model_.info().params.size()));
  std::vector<kernel::Run> runs;
  for (std::size_t place = 0; place < subjects.size(); ++place) {
    if (!out_of_bounds(points + place * size).empty()) continue;
    places.push_back(place);
    params[place] = free.params({points + place * size, size});
    runs.push_back({.series = &subjects_.at(subjects[place]).series.series(),
                    .params = params[place].data(),
                    .gradient = gradients[place].data()});
  }
  by_subject_->evaluate(runs);

  for (std::size_t run = 0; run < runs.size(); ++run) {
    const std::size_t place = places[run];
    const std::span slope(slopes + place * size, size);
    std::ranges::transform(free, slope.begin(), [&](const FreeParam& param) { return gradients[place][param.index]; });
    const bool possible = runs[run].fault.site < 0 && std::isfinite(runs[run].loglik);
    if (possible) values[place] = runs[run].loglik;
    // Likelihood mends a slope that is not finite.
    settled[place] = !possible || std::ranges::all_of(slope, [](double x) { return std::isfinite(x); });
  }
  return settled;
}

void Session::log_likelihood(std::span<const std::int64_t> subjects, const double* points, double* values,
                             double* slopes) {
  const std::size_t size = priors_.size();
  std::fill_n(values, subjects.size(), impossible);
  const std::vector<bool> settled = across_subjects(subjects, points, values, slopes);
  const auto is_due = [&](std::size_t run) { return !settled[run] && out_of_bounds(points + run * size).empty(); };
  // Neighbouring points on one subject share the lanes.
  for (std::size_t first = 0, end = 1; first < subjects.size(); first = end++) {
    if (!is_due(first)) continue;
    while (end < subjects.size() && subjects[end] == subjects[first] && is_due(end)) ++end;
    const FitSubject& subject = subjects_.at(subjects[first]);
    likelihood_.use(subject, subject.series);
    const std::size_t count = end - first;
    likelihood_.evaluate({points + first * size, count * size}, {values + first, count},
                         {slopes + first * size, count * size});
  }
  for (std::size_t run = 0; run < subjects.size(); ++run) {
    if (values[run] == impossible) std::fill_n(slopes + run * size, size, 0);
  }
}

void Session::log_prior(std::int64_t count, const double* points, double* values, double* slopes) const {
  const std::size_t size = priors_.size();
  for (std::int64_t run = 0; run < count; ++run, points += size, slopes += size) {
    values[run] = out_of_bounds(points).empty() ? log_dirichlet_constants_ : impossible;
    for (std::size_t i = 0; i < size && values[run] != impossible; ++i) {
      const FreeParam& param = likelihood_.free()[i];
      const Sloped density =
          param.simplex < 0 ? priors_[i].log_density(points[i]) : log_power(points[i], param.concentration - 1);
      values[run] = density.value == impossible ? impossible : values[run] + density.value;
      slopes[i] = density.slope;
    }
    if (values[run] == impossible) std::fill_n(slopes, size, 0);
  }
}

std::string Session::why_impossible(std::int64_t subject, const double* point) {
  if (std::string problem = out_of_bounds(point); !problem.empty()) return problem;
  const std::span values(point, priors_.size());
  likelihood_.use(subjects_.at(subject), subjects_[subject].series);
  return likelihood_.at(values) == impossible ? likelihood_.why_impossible(values) : "";
}

}  // namespace hunch::embed
