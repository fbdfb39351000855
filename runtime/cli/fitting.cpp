#include "runtime/cli/fitting.hpp"

#include <algorithm>
#include <map>

namespace hunch::cli {

Options fitting_options() {
  using Takes = Option::Takes;
  return set_option() +
         Options{{"--starts", Takes::one, "N", "Starting points for each fit (default: as many as needed)."},
                 {"--holdout", Takes::one, "COLUMN", "Cross-validates, leaving each value of the column out in turn."},
                 {"--pool", Takes::nothing, "", "Estimates a group prior, and shrinks each subject toward it."}} +
         resume_option();
}

std::vector<ModelFits> plan_fits(const Call& call, std::span<const Model> models) {
  const ParamOptions settings = read_param_options(call, models);
  FitOptions options{.starts = call.integer("--starts", 1).value_or(0), .seed = read_seed(call)};
  std::vector<ModelFits> plans;
  for (const Model& model : models) {
    options.fixed = set_values(model.info(), settings.set);
    prepare_to_fit(model, options);
    plans.push_back({model, options});
  }
  return plans;
}

std::vector<FitSubject> subjects_to_fit(const Call& call, const Dataset& data, const Binding& binding) {
  std::vector<FitSubject> subjects;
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

void make_fits(const Call& call, const Dataset& data, std::span<const Binding> bindings, std::span<ModelFits> plans,
               Resumable& resumable) {
  const int threads = read_threads(call);
  if (call.has("--pool") && data.subjects() < 3) warn("--pool can tell little about a group from so few subjects");
  std::vector<std::string> names;
  for (long s = 0; s < data.subjects(); ++s) names.push_back(data.subject_name(s));
  for (std::size_t m = 0; m < plans.size(); ++m) {
    ModelFits& plan = plans[m];
    const std::vector<FitSubject> subjects = subjects_to_fit(call, data, bindings[m]);
    if (call.has("--pool")) {
      PooledFits pooled = fit_pooled(plan.model, subjects, plan.options, threads);
      plan.fits = std::move(pooled.fits);
      plan.group = std::move(pooled.group);
    } else {
      plan.fits = resumable.fit("fit " + plan.model.info().name, plan.model, subjects, plan.options, threads);
    }
    if (const std::string text = describe_fits(plan, names); !text.empty()) say(text);
  }
}

}  // namespace hunch::cli
