#include "runtime/analysis/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <set>

#include "runtime/analysis/parallel.hpp"
#include "runtime/analysis/posterior.hpp"
#include "runtime/analysis/verdict.hpp"
#include "runtime/model/error.hpp"
#include "runtime/optimise/explore.hpp"

namespace hunch {
namespace {

constexpr std::array<std::string_view, 5> fit_status_names{"failed", "not_converged", "flat", "at_bound", "ok"};

long count_responses(std::span<const kernel::Tally> tallies) {
  double count = 0;
  for (const kernel::Tally& tally : tallies) count += tally.count;
  return static_cast<long>(count);
}

double chance_loglik(const ModelInfo& info, std::span<const kernel::Tally> tallies) {
  double loglik = 0;
  for (std::size_t r = 0; r < tallies.size(); ++r) {
    const std::size_t levels = info.inputs[info.responses[r].input].levels.names.size();
    if (levels == 0) return not_available;
    loglik -= tallies[r].count * std::log(static_cast<double>(levels));
  }
  return loglik;
}

template <class MakeAxis>
std::vector<Axis> axes_of(const ModelInfo& info, std::span<const int> free, MakeAxis make) {
  std::vector<Axis> axes;
  for (std::size_t i = 0; i < free.size(); ++i) axes.push_back(make(info.params[free[i]], i));
  return axes;
}

}  // namespace

std::string_view status_name(FitStatus status) { return fit_status_names.at(static_cast<std::size_t>(status)); }

std::optional<FitStatus> parse_status(std::string_view name) {
  const auto* const found = std::ranges::find(fit_status_names, name);
  if (found == fit_status_names.end()) return std::nullopt;
  return static_cast<FitStatus>(found - fit_status_names.begin());
}

std::vector<int> free_params(const ModelInfo& info, const FitOptions& options) {
  std::vector<int> free;
  for (std::size_t i = 0; i < info.params.size(); ++i) {
    const ParamInfo& param = info.params[i];
    const bool fixed = (i < options.fixed.size() && options.fixed[i]) || param.lower == param.upper;
    if (param.free && !fixed) free.push_back(static_cast<int>(i));
  }
  return free;
}

double Fit::aic() const { return -2 * loglik + 2 * n_params; }

double Fit::bic() const { return -2 * loglik + n_params * std::log(static_cast<double>(n_responses)); }

void prepare_to_fit(const Model& model, const FitOptions& options) {
  const ModelInfo& info = model.info();
  if (info.responses.empty()) {
    throw Error(
        fmt::format("model '{}' has no response, so there is nothing to fit; say how the participant answers "
                    "with 'response NAME ~ ...', or fit an observer to its own input y with 'response y ~ "
                    "forecast(y)'",
                    info.name));
  }
  const std::vector<int> free = free_params(info, options);
  for (const int index : free) (void)Prior(info.params[index]);
  if (!free.empty()) model.prefetch(Purpose::gradient, Lanes::points);
  model.prefetch(Purpose::summaries, Lanes::one);
}

struct Fitter::State {
  /// The best minimum, polished, and the others.
  struct Found {
    optimise::Minimum best;
    std::vector<optimise::Point> rivals;
  };

  Model model;
  FitOptions options;
  std::vector<int> free;
  Likelihood likelihood;
  Posterior posterior;
  Posterior on_line;
  std::vector<double> declared;

  State(const Model& fitted, const FitOptions& chosen)
      : model(fitted),
        options(chosen),
        free(free_params(fitted.info(), chosen)),
        likelihood(fitted, chosen),
        posterior(likelihood, axes_of(fitted.info(), free,
                                      [&](const ParamInfo& param, std::size_t i) {
                                        if (!chosen.group) return Axis::declared(param);
                                        return Axis::in_group(param, chosen.group->mean[i], chosen.group->sd[i]);
                                      })),
        on_line(likelihood, axes_of(fitted.info(), free,
                                    [](const ParamInfo& param, std::size_t) { return Axis::on_line(param); })) {
    for (const int index : free) declared.push_back(fitted.info().params[index].value);
  }

  std::optional<Found> search(const FitSubject& subject, optimise::Draws& draws) {
    optimise::Starts starts{
        .given = {posterior.coordinates(declared)},
        .place = [&](std::size_t axis, double p, long index) { return posterior.axes()[axis].start(p, index); },
        .searches = options.starts};
    if (!subject.hint.empty()) starts.given.insert(starts.given.begin(), posterior.coordinates(subject.hint));
    std::vector<optimise::Point> minima = optimise::explore(posterior, starts, draws);
    if (minima.empty()) return std::nullopt;
    return Found{optimise::polish(posterior, minima[0], draws), {minima.begin() + 1, minima.end()}};
  }

  /// The search stops just short of the bounds. Each that it got to is taken, if that is no worse.
  std::vector<double> estimates(const optimise::Point& point) {
    const std::vector<double> inside = posterior.values(point.at);
    const auto score = [&](const std::vector<double>& values) {
      double sum = likelihood.at(values);
      for (std::size_t i = 0; i < free.size(); ++i) {
        const Prior& prior = posterior.axes()[i].prior();
        if (!prior.flat()) sum += prior.log_density(values[i]).value;
      }
      return sum;
    };
    std::vector<double> all = inside;
    optimise::Indices reached;
    for (std::size_t i = 0; i < free.size() && !options.group; ++i) {
      const Prior& prior = posterior.axes()[i].prior();
      const double bound = point.at[i] <= posterior.box().lower[i] ? prior.lower() : prior.upper();
      if (!posterior.box().on_side(point, i) || std::isinf(bound)) continue;
      all[i] = bound;
      reached.push_back(i);
    }
    const double enough = -point.cost - 1e-9 - point.noise();
    if (reached.empty() || score(all) >= enough) return all;
    std::vector<double> values = inside;
    for (const std::size_t i : reached) {
      values[i] = all[i];
      if (reached.size() == 1 || !(score(values) >= enough)) values[i] = inside[i];
    }
    return values;
  }

  void add_evidence(const Found& found, optimise::Draws& draws, Fit& fit) {
    const auto proper = [](const Axis& axis) { return axis.prior().proper(); };
    if (!options.group && !std::ranges::all_of(on_line.axes(), proper)) return;
    const std::optional<double> evidence = options.group
                                               ? laplace_integral(posterior.box(), found.best)
                                               : laplace_evidence(on_line, posterior, found.best, found.rivals, draws);
    fit.log_evidence = evidence.value_or(not_available);
    if (!evidence) fit.notes.emplace_back("the posterior is not bowl-shaped at its mode, so there is no log_evidence");
  }

  [[nodiscard]] Fit failure(std::string why, const Likelihood::Account& account) const {
    const ModelInfo& info = model.info();
    Fit fit{.n_params = static_cast<int>(free.size()),
            .params = likelihood.all_params(std::vector(free.size(), not_available)),
            .se = std::vector(info.params.size(), not_available),
            .summaries = std::vector(info.summaries.size(), not_available)};
    if (!why.empty()) fit.notes.push_back(std::move(why));
    if (!account.fault.empty()) return fit;
    fit.tallies = account.tallies;
    fit.n_responses = count_responses(fit.tallies);
    return fit;
  }

  Fit fit(const FitSubject& subject) {
    constexpr const char* no_responses = "there is no response to score";
    const ModelInfo& info = model.info();
    likelihood.use(subject, subject.series);
    const Likelihood::Account first = likelihood.account(declared);
    if (first.fault.empty() && count_responses(first.tallies) == 0) return failure(no_responses, first);
    optimise::Draws draws(options.seed, subject.name);
    const std::optional<Found> found = free.empty() ? std::nullopt : search(subject, draws);
    if (free.empty() ? !first.fault.empty() || !std::isfinite(first.loglik) : !found) {
      const char* const lead = free.empty() ? "" : "no values that were tried are possible; at the declared ones:\n";
      return failure(lead + likelihood.why_impossible(declared), first);
    }
    const std::vector<double> values = found ? estimates(found->best.point) : declared;
    const Likelihood::Account last = found ? likelihood.account(values) : first;
    if (!last.fault.empty()) return failure(last.fault, first);
    if (count_responses(last.tallies) == 0) return failure(no_responses, last);

    Fit fit = failure("", last);
    fit.status = FitStatus::ok;
    fit.params = likelihood.all_params(values);
    fit.summaries = last.summaries;
    fit.loglik = last.loglik;
    fit.loglik_chance = chance_loglik(info, fit.tallies);
    if (!found) {
      fit.log_evidence = fit.loglik;
      return fit;
    }
    judge_minimum(info, free, posterior, found->best, fit);
    judge_collapse(info, free, posterior, found->best, subject.series, fit);
    add_evidence(*found, draws, fit);
    if (first.fault.empty() && count_responses(first.tallies) != fit.n_responses) {
      fit.notes.emplace_back(
          "which responses are scored depends on the parameters, so the fit can gain by dropping "
          "some; take the parameters out of the response's 'when'");
    }
    return fit;
  }

  void cross_validate(const FitSubject& subject, int fold, Fit& fit) {
    std::vector<bool> in_fold(subject.folds.size());
    for (std::size_t row = 0; row < in_fold.size(); ++row) in_fold[row] = subject.folds[row] == fold;
    const OwnedSeries training = subject.series.holding_out(in_fold);
    in_fold.flip();
    const OwnedSeries testing = subject.series.holding_out(in_fold);
    const auto note = [&](const char* text) {
      if (std::ranges::find(fit.notes, text) == fit.notes.end()) fit.notes.emplace_back(text);
    };

    std::vector<double> values;
    for (const int index : free) values.push_back(fit.params[index]);
    likelihood.use(subject, training);
    const long trained = count_responses(likelihood.account(values).tallies);
    if (trained == fit.n_responses) return;
    if (!free.empty()) {
      // The whole fit is no start: along a level direction it would carry the held-out rows into the estimate.
      optimise::Draws draws(options.seed, subject.name);
      const std::optional<Found> found = trained > 0 ? search(subject, draws) : std::nullopt;
      if (!found) {
        fit.loglik_heldout = not_available;
        return note(trained > 0 ? "no possible values were found with a part held out, so there is no loglik_heldout"
                                : "holding out leaves no response to fit, so there is no loglik_heldout");
      }
      if (!found->best.converged) note("a fit with a part held out did not converge");
      values = estimates(found->best.point);
    }
    likelihood.use(subject, testing);
    fit.loglik_heldout += likelihood.at(values);
  }
};

Fitter::Fitter(const Model& model, const FitOptions& options) : state_(std::make_unique<State>(model, options)) {}
Fitter::Fitter(Fitter&&) noexcept = default;
Fitter& Fitter::operator=(Fitter&&) noexcept = default;
Fitter::~Fitter() = default;

Fit Fitter::fit(const FitSubject& subject) { return state_->fit(subject); }

void Fitter::cross_validate(const FitSubject& subject, int fold, Fit& fit) {
  if (fit.status != FitStatus::failed) state_->cross_validate(subject, fold, fit);
}

std::vector<int> begin_cross_validation(const FitSubject& subject, Fit& fit) {
  std::set<int> folds(subject.folds.begin(), subject.folds.end());
  std::erase_if(folds, [](int fold) { return fold < 0; });
  if (fit.status == FitStatus::failed) return {};
  if (!folds.empty()) fit.loglik_heldout = 0;
  if (folds.empty() && !subject.folds.empty()) fit.notes.emplace_back("the column to hold out by is empty");
  return {folds.begin(), folds.end()};
}

std::vector<Fit> fit_subjects(const Model& model, std::span<const FitSubject> subjects, const FitOptions& options,
                              const FitBatch& batch) {
  std::vector<Fit> fits(subjects.size());
  std::vector<long> pending;
  for (long s = 0; s < std::ssize(subjects); ++s) {
    if (s < std::ssize(batch.finished) && batch.finished[s]) {
      fits[s] = *batch.finished[s];
    } else {
      pending.push_back(s);
    }
  }
  std::mutex reporting;
  const auto fit_one = [&](Fitter& fitter, long index) {
    const long s = pending[index];
    fits[s] = fitter.fit(subjects[s]);
    for (const int fold : begin_cross_validation(subjects[s], fits[s])) {
      fitter.cross_validate(subjects[s], fold, fits[s]);
    }
    const std::lock_guard lock(reporting);
    if (batch.report) batch.report(s, fits[s]);
  };
  parallel_for(
      std::ssize(pending), batch.threads, [&] { return Fitter(model, options); }, fit_one);
  return fits;
}

}  // namespace hunch
