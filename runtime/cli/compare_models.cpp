// `compare` from models and data.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "runtime/analysis/compare/comparability.hpp"
#include "runtime/analysis/fit/likelihood.hpp"
#include "runtime/analysis/fit/prior.hpp"
#include "runtime/cli/compare.hpp"
#include "runtime/cli/fitting.hpp"
#include "runtime/cli/job.hpp"
#include "runtime/cli/reporting.hpp"
#include "runtime/cli/sample_options.hpp"
#include "runtime/cli/sample_output.hpp"
#include "runtime/jobs/shards.hpp"
#include "runtime/model/error.hpp"
#include "runtime/report/pages/reports.hpp"

namespace hunch::cli {
namespace {

void require_proper_priors(std::span<const ModelFits> plans) {
  for (const ModelFits& plan : plans) {
    const ModelInfo& model = plan.model.info();
    for (const FreeParam& param : plan.free()) {
      if (Prior(param).proper()) continue;
      throw Error(
          fmt::format("model '{}' can have no log_evidence, since '{}' has neither a prior nor two bounds; add "
                      "one or the other, or choose another --evidence",
                      model.name, param.name));
    }
  }
}

/// Throws Error if it is already plain that this subject, who has responses, could not be ranked.
void check_rankable(const Call& call, const CompareOptions& options, const FitSubject& subject,
                    const std::string& stratum, bool has_params) {
  if (options.by && stratum.empty()) {
    throw Error(fmt::format("subject '{}' has no value of '{}'; fill it in, or leave the subject out", subject.name,
                            *options.by));
  }
  if (options.evidence != Evidence::heldout) return;
  const std::set<int> folds(subject.folds.begin(), subject.folds.end());
  if (folds.size() > 1 || (!has_params && !folds.contains(-1))) return;
  throw Error(
      fmt::format("subject '{}' has {} value of '{}', so no part of it can be held out and the rest fitted; "
                  "leave the subject out, or hold out by another column",
                  subject.name, folds.contains(-1) ? "no" : "only one", call.text("--holdout").value_or("")));
}

/// Refuses before the long work what would be refused after it.
void check_comparable(const Call& call, const CompareOptions& options, const Dataset& data,
                      std::span<const Model> models, std::span<const Binding> bindings,
                      std::span<const ModelFits> plans, std::span<const std::string> strata) {
  std::vector<std::vector<std::vector<kernel::Tally>>> tallies(data.subjects());
  for (std::size_t m = 0; m < models.size(); ++m) {
    const std::vector<double> declared = plans[m].free().declared();
    Likelihood likelihood(models[m], plans[m].options);
    const std::vector<FitSubject> subjects = subjects_to_fit(call, data, bindings[m]);
    for (long s = 0; s < data.subjects(); ++s) {
      likelihood.use(subjects[s], subjects[s].series);
      const Likelihood::Account account = likelihood.account(declared);
      tallies[s].push_back(account.fault.empty() ? account.tallies : std::vector<kernel::Tally>());
      if (std::ranges::any_of(tallies[s].back(), [](const kernel::Tally& tally) { return tally.count > 0; })) {
        check_rankable(call, options, subjects[s], strata[s], !declared.empty());
      }
    }
  }
  for (long s = 0; s < data.subjects(); ++s) check_same_cells(data, s, models, bindings, tallies[s]);
}

std::vector<std::string> read_strata(const Dataset& data, const std::optional<std::string>& by) {
  std::vector<std::string> strata(data.subjects());
  if (!by) return strata;
  const int column = data.require(*by, "name the column within whose values --by compares");
  for (long s = 0; s < data.subjects(); ++s) strata[s] = data.constant(s, column).value_or("");
  return strata;
}

/// Subject after subject.
std::vector<Score> score_by_fitting(const Call& call, const Dataset& data, std::span<const Model> models,
                                    std::span<const Binding> bindings, std::span<ModelFits> all, Resumable& resumable) {
  make_fits(call, data, bindings, all, resumable);
  std::vector<Score> scores;
  for (long s = 0; s < data.subjects(); ++s) {
    std::vector<std::vector<kernel::Tally>> tallies;
    for (std::size_t m = 0; m < models.size(); ++m) {
      tallies.push_back(all[m].fits[s].tallies);
      Score& score = scores.emplace_back(score_of(models[m].info().name, data.subject_name(s), all[m].fits[s]));
      if (all[m].group) score.integrated_bic = all[m].group->integrated_bic;
    }
    check_same_cells(data, s, models, bindings, tallies);
  }
  return scores;
}

/// Likewise. Only one model's draws are held at a time.
std::vector<Score> score_by_sampling(const Call& call, std::vector<GroupModel> groups, Resumable& resumable,
                                     std::vector<std::string>& doubts) {
  const ChainOptions chains = read_chain_options(call);
  const ChainWork work{read_threads(call), true, store_in(resumable)};
  std::vector<Score> scores(groups.front().study().subjects.size() * groups.size());
  for (const GroupModel& group : groups) {
    check_size_of_draws(group, chains);
    prepare_to_sample(group);
    prepare_to_leave_out(group.model());
  }
  for (std::size_t m = 0; m < groups.size(); ++m) {
    Sampled sampled = sample_posterior(groups[m], chains, work);
    const GroupPosterior posterior = summarise_posterior(std::move(groups[m]), std::move(sampled), true, work.threads);
    tell_of_posterior(posterior, true);
    for (const std::string& doubt : doubts_about(posterior))
      doubts.push_back(posterior.model.model().info().name + ": " + doubt);
    const Study& study = posterior.model.study();
    for (std::size_t n = 0; n < study.sessions.size(); ++n) {
      const SessionLoo& loo = posterior.loo[n];
      const Score own{.model = posterior.model.model().info().name,
                      .subject = study.subjects[study.sessions[n].subject],
                      .n_responses = static_cast<double>(loo.n_responses),
                      .elpd_loo = loo.elpd,
                      .p_loo = loo.p,
                      .k_high = static_cast<double>(loo.k_high)};
      Score& score = scores[study.sessions[n].subject * groups.size() + m];
      if (score.model.empty()) {
        score = own;
      } else {
        score.add_session(own);
      }
    }
  }
  return scores;
}

/// What `check_comparable` needs of each model, where nothing is fitted.
std::vector<ModelFits> plan_without_fits(const Call& call, std::span<const Model> models) {
  for (const Option& option : estimating_options() + Options{{"--holdout"}}) {
    if (call.has(option.name)) throw UsageError(option.name + " is for fitting, and --evidence loo samples");
  }
  const ParamOptions settings = read_param_options(call, models);
  std::vector<ModelFits> plans;
  for (const Model& model : models) plans.push_back({model, {.fixed = set_values(model.info(), settings.set)}});
  return plans;
}

}  // namespace

int compare_models(const Call& call, const CompareOptions& options) {
  if (options.evidence == Evidence::heldout && !call.has("--holdout")) {
    throw UsageError("--evidence heldout needs --holdout COLUMN, to say which rows are left out together");
  }
  const bool samples = options.evidence == Evidence::loo;
  for (const std::string& operand : call.operands) {
    if (separator_of(operand))
      throw UsageError(fmt::format("'{}' is a table, not a model; for saved fits, write --fits {}", operand, operand));
  }
  const std::vector<Model> models = call.models();
  std::vector<std::string> names;
  names.reserve(models.size());
  for (const Model& model : models) names.push_back(model.info().name);
  check_compare_options(options, names);
  const std::string path = read_output_path(call);
  const Reporter reporter(call);
  std::vector<ModelFits> all = samples ? plan_without_fits(call, models) : plan_fits(call, models);
  if (options.evidence == Evidence::laplace && !call.has("--pool")) require_proper_priors(all);
  const Dataset data = read_data(call, models);
  const std::vector<Binding> bindings = bind_models(data, models);
  const std::vector<std::string> strata = read_strata(data, options.by);
  std::vector<GroupModel> groups;
  if (samples) groups = read_group_models(call, models, data, bindings);
  check_comparable(call, options, data, models, bindings, all, strata);
  if (call.has("--holdout") && !call.has("--evidence"))
    warn("the ranking is by bic; add --evidence heldout to use --holdout");

  Resumable resumable(call, describe_job(call, models, &data));
  if (resumable.finished_before()) return 0;
  std::vector<std::string> doubts;
  std::vector<Score> scores = samples ? score_by_sampling(call, std::move(groups), resumable, doubts)
                                      : score_by_fitting(call, data, models, bindings, all, resumable);
  for (std::size_t i = 0; i < scores.size(); ++i) scores[i].stratum = strata[i / models.size()];
  const Comparison comparison = compare_scores(scores, options);
  show_comparison(call, comparison, path);
  record_output(call, models, &data);
  resumable.finish();
  if (reporter.wanted()) {
    report::Page page = reporter.page(models, &data);
    for (const std::string& doubt : doubts) page.warning(doubt);
    report::report_comparison(page, comparison);
    reporter.write(page);
  }
  return 0;
}

}  // namespace hunch::cli
