#include "runtime/cli/fitting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "runtime/model/error.hpp"

namespace hunch::cli {

namespace {

constexpr long most_starts_of_a_fit = 10'000'000;
constexpr long most_holdout_fits = 10'000'000;

/// Says how much work --holdout makes, where it is more than a split into blocks would.
void weigh_holdout(const std::string& header, std::span<const FitSubject> subjects, long models) {
  constexpr long usual_folds = 30;
  long fits = 0, most_folds = 0;
  for (const FitSubject& subject : subjects) {
    std::set<int> folds(subject.folds.begin(), subject.folds.end());
    folds.erase(-1);
    most_folds = std::max<long>(most_folds, std::ssize(folds));
    fits += models * (1 + std::ssize(folds));
  }
  const std::string text =
      fmt::format("--holdout {} makes {} fits, as a subject has up to {} values of it", header, fits, most_folds);
  if (fits > most_holdout_fits) {
    throw UsageError(fmt::format("{}, and the limit is {}; hold out by blocks", text, most_holdout_fits));
  }
  if (most_folds > usual_folds) say(text + "; a column of blocks would make fewer");
}

}  // namespace

Options estimating_options() {
  using Takes = Option::Takes;
  return {{"--starts", Takes::one, "N", "Starting points for each fit (default: as many as needed)."},
          {"--jacobian", Takes::nothing, "", "Maximises the posterior on each parameter's log or logit scale."},
          {"--pool", Takes::nothing, "", "Estimates a group prior, and shrinks each subject toward it."}};
}

Options fitting_options() {
  const Options holdout{
      {"--holdout", Option::Takes::one, "COLUMN", "Cross-validates, leaving each value of the column out in turn."}};
  return set_option() + estimating_options() + holdout + resume_option();
}

std::vector<ModelFits> plan_fits(const Call& call, std::span<const Model> models) {
  return plan_fits(call, models, read_param_options(call, models));
}

std::vector<ModelFits> plan_fits(const Call& call, std::span<const Model> models, const ParamOptions& settings) {
  FitOptions options{
      .starts = call.integer("--starts", 1).value_or(0), .seed = read_seed(call), .jacobian = call.has("--jacobian")};
  if (options.starts > most_starts_of_a_fit) {
    throw UsageError(fmt::format("--starts {} is past the limit of {}; 500 is already a thorough search",
                                 options.starts, most_starts_of_a_fit));
  }
  std::vector<ModelFits> plans;
  for (const Model& model : models) {
    options.fixed = set_values(model.info(), settings.set);
    prepare_to_fit(model, options);
    plans.push_back({model, options});
  }
  std::ranges::for_each(doubt_declarations(plans), warn);
  return plans;
}

std::vector<FitSubject> subjects_to_fit(const Call& call, const Dataset& data, const Binding& binding) {
  std::vector<FitSubject> subjects;
  subjects.reserve(data.subjects());
  for (long s = 0; s < data.subjects(); ++s) {
    subjects.push_back({data.subject_name(s), binding.owned(s), [&data, s](long row) { return data.where(s, row); }});
  }
  const auto header = call.text("--holdout");
  if (!header) return subjects;
  const int column = data.require(*header, "name the column whose values --holdout leaves out in turn");
  // Folds are numbered in the order of their text, so that other subjects cannot change the order of a sum.
  std::map<std::string_view, int> folds;
  for (long s = 0; s < data.subjects(); ++s) {
    data.for_each_cell(s, column, [&](long, std::string_view text) { folds.try_emplace(text); });
  }
  int count = 0;
  for (auto& [text, fold] : folds) fold = data.is_missing(text) ? -1 : count++;
  for (long s = 0; s < data.subjects(); ++s) {
    data.for_each_cell(s, column, [&](long, std::string_view text) { subjects[s].folds.push_back(folds.at(text)); });
  }
  return subjects;
}

void make_fits_of(const Call& call, const std::string& label, std::span<const FitSubject> subjects, ModelFits& plan,
                  Resumable& resumable) {
  const int threads = read_threads(call);
  const auto fit = [&](const std::string& stage, std::span<const FitSubject> some, const FitOptions& options) {
    return resumable.fit(label + stage, plan.model, some, options, threads);
  };
  if (!call.has("--pool")) {
    plan.fits = fit("", subjects, plan.options);
    return;
  }
  const auto compute = [&](const std::string& stage, const std::function<std::vector<double>()>& work) {
    return resumable.compute(label + stage, work);
  };
  PooledFits pooled = fit_pooled(plan.model, subjects, plan.options, threads, {fit, compute});
  plan.fits = std::move(pooled.fits);
  plan.group = std::move(pooled.group);
}

void make_fits(const Call& call, const Dataset& data, std::span<const Binding> bindings, std::span<ModelFits> plans,
               Resumable& resumable) {
  if (call.has("--pool") && data.subjects() < 3) warn("--pool can tell little about a group from so few subjects");
  std::vector<std::string> names;
  names.reserve(data.subjects());
  for (long s = 0; s < data.subjects(); ++s) names.push_back(data.subject_name(s));
  for (std::size_t m = 0; m < plans.size(); ++m) {
    ModelFits& plan = plans[m];
    const std::vector<FitSubject> subjects = subjects_to_fit(call, data, bindings[m]);
    if (const auto header = call.text("--holdout"); header && m == 0)
      weigh_holdout(*header, subjects, std::ssize(plans));
    make_fits_of(call, "fit " + plan.model.info().name, subjects, plan, resumable);
    if (const std::string text = describe_fits(plan, names); !text.empty()) say(text);
  }
}

}  // namespace hunch::cli
