#include "runtime/analysis/sample/posterior_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/data/table/cells.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/parallel.hpp"
#include "runtime/sample/psis.hpp"

namespace hunch {
namespace {

/// Among thousands of subjects' values, a few would miss the table's limits by chance.
constexpr double highest_session_rhat = 1.05, least_session_ess = 100;

std::vector<sample::Summary> summarise_columns(const PosteriorDraws& draws, std::size_t count, std::size_t whole,
                                               int threads) {
  const sample::Summariser summariser(draws.chains.size(), draws.length());
  std::vector<sample::Summary> summaries(count);
  parallel_for(static_cast<long>(count), threads, [&](long column, int) {
    const std::vector<double> values = draws.column(column);
    summaries[column] =
        std::cmp_less(column, whole) ? summariser.summarise(values) : summariser.summarise_briefly(values);
  });
  return summaries;
}

/// The names of the columns that `value_of` puts above the limit, the worst first, each with its value.
template <class ValueOf>
std::vector<std::string> columns_past(const PosteriorDraws& draws, std::span<const sample::Summary> table, double limit,
                                      int decimals, const ValueOf& value_of) {
  std::vector<std::pair<double, std::size_t>> found;
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (value_of(table[row]) > limit) found.emplace_back(-value_of(table[row]), row);
  }
  std::ranges::sort(found);
  std::vector<std::string> names;
  names.reserve(found.size());
  for (const auto& [value, row] : found) {
    names.push_back(fmt::format("{} ({:.{}f})", draws.columns[row], std::abs(value), decimals));
  }
  return names;
}

template <class Test>
std::vector<std::string> sessions_where(const Study& study, const Test& test) {
  std::vector<std::string> names;
  for (std::size_t n = 0; n < study.sessions.size(); ++n) {
    const std::string name = study.name_of(study.sessions[n]);
    if (test(n)) names.push_back(study.within ? "[" + name + "]" : name);
  }
  return names;
}

void doubt_sessions(const GroupPosterior& posterior, std::vector<std::string>& doubts) {
  const GroupModel& model = posterior.model;
  const auto unsettled = sessions_where(model.study(), [&](std::size_t n) {
    return !model.options().separate && std::ranges::any_of(model.params(), [&](const SampledParam& param) {
      const sample::Summary& own = posterior.of_session(n, param);
      return !param.common && !(own.rhat <= highest_session_rhat && own.ess_bulk >= least_session_ess);
    });
  });
  if (!unsettled.empty()) {
    doubts.push_back(
        fmt::format("{} an R-hat above {} or a bulk ESS below {}: {}\n  hint: their own estimates are not "
                    "to be trusted, and the group's may suffer; raise --draws and --warmup",
                    show_count(std::ssize(unsettled), "subject") + (unsettled.size() == 1 ? " has" : " have"),
                    highest_session_rhat, least_session_ess, show_list(unsettled)));
  }
  const std::vector<int>& modes = posterior.sampled.modes;
  const auto split = sessions_where(model.study(), [&](std::size_t n) { return !modes.empty() && modes[n] > 1; });
  if (!split.empty()) {
    doubts.push_back(
        fmt::format("the posterior has several modes for {}: {}\n  hint: the chains jump between them, so "
                    "the table holds, but such a subject's mean may lie between its modes; look at its "
                    "draws, from --save",
                    show_count(std::ssize(split), "subject"), show_list(split)));
  }
}

void doubt_effects(const GroupPosterior& posterior, std::vector<std::string>& doubts) {
  const GroupModel& model = posterior.model;
  std::vector<std::string> unmoved;
  for (std::size_t r = 0; r < model.rows().size() && !model.options().prior_only; ++r) {
    const GroupRow& row = model.rows()[r];
    const sample::Marginal& prior = model.hierarchy().group[row.number];
    const sample::Summary& found = posterior.summaries[r];
    if (row.kind == GroupRow::Kind::effect && found.sd > 0.85 * prior.spread &&
        std::abs(found.mean - prior.centre) < prior.spread) {
      unmoved.push_back(row.name);
    }
  }
  if (unmoved.empty()) return;
  doubts.push_back(
      fmt::format("the data hardly moved {} from the prior\n  hint: that is no evidence against an effect; "
                  "it needs more subjects or trials, and 'hunch recover' shows whether the task measures "
                  "the parameter",
                  show_list(unmoved)));
}

}  // namespace

std::vector<sample::Summary> summarise_table(const PosteriorDraws& draws, std::size_t rows, int threads) {
  return summarise_columns(draws, rows, rows, threads);
}

bool has_converged(const sample::Summary& summary) {
  return summary.rhat <= highest_rhat && summary.ess_bulk >= least_ess;
}

GroupPosterior summarise_posterior(GroupModel model, Sampled sampled, bool with_loo, int threads) {
  const std::vector<std::string>& found = sampled.draws.columns;
  if (found != model.columns()) {
    const auto [theirs, ours] = std::ranges::mismatch(found, model.columns());
    throw Error(
        fmt::format("the draws are of another model or study: they have {} where this call has {}\n  hint: give "
                    "the model, data and options that they were sampled with",
                    theirs == found.end() ? "no more columns" : show_cell(*theirs),
                    ours == model.columns().end() ? "none" : show_cell(*ours)));
  }
  GroupPosterior posterior{std::move(model), std::move(sampled)};
  const PosteriorDraws& draws = posterior.sampled.draws;
  posterior.summaries = summarise_columns(draws, draws.columns.size(), posterior.model.table_rows(), threads);
  if (with_loo && !posterior.model.options().prior_only)
    posterior.loo = leave_rows_out(posterior.model, draws, threads);
  return posterior;
}

std::vector<std::string> doubts_about(const PosteriorDraws& draws, std::span<const sample::Summary> table) {
  using sample::Summary;
  std::vector<std::string> doubts;
  if (const long count = draws.divergences(); count > 0) {
    doubts.push_back(
        fmt::format("{} of {} transitions diverged, so a part of the posterior may have been missed\n  "
                    "hint: raise --acceptance toward 0.99; if they remain, narrow the priors or bounds, or "
                    "make a poorly measured parameter --common",
                    count, draws.size()));
  }
  if (std::ranges::any_of(table, [](const Summary& row) { return std::isnan(row.rhat); })) {
    doubts.emplace_back(
        "some rows have no R-hat or ESS, as their draws are too few or never vary\n  hint: do not "
        "report these results; raise --draws and --warmup");
  }
  const auto apart = columns_past(draws, table, highest_rhat, 3, [](const Summary& row) { return row.rhat; });
  if (!apart.empty()) {
    doubts.push_back(
        fmt::format("the chains disagree: R-hat is above {} for {}\n  hint: do not report these results; "
                    "raise --draws and --warmup and, if it stays high, look for parameters that trade off",
                    highest_rhat, show_list(apart)));
  }
  const auto few = columns_past(draws, table, -least_ess, 0,
                                [](const Summary& row) { return -std::fmin(row.ess_bulk, row.ess_tail); });
  if (!few.empty()) {
    doubts.push_back(
        fmt::format("the bulk or tail ESS is below {} for {}\n  hint: their means or intervals are rough; "
                    "raise --draws",
                    least_ess, show_list(few)));
  }
  return doubts;
}

std::vector<std::string> doubts_about(const GroupPosterior& posterior) {
  std::vector<std::string> doubts = doubts_about(posterior.sampled.draws, posterior.table());
  doubt_sessions(posterior, doubts);
  doubt_effects(posterior, doubts);
  if (const SessionLoo loo = total_loo(posterior.loo); loo.k_high * 20 > loo.points) {
    doubts.push_back(
        fmt::format("{} of {} rows have a high Pareto k, so elpd_loo is too hopeful\n  hint: single rows "
                    "sway their subjects' estimates; allow for lapses, or compare with --holdout",
                    loo.k_high, loo.points));
  }
  return doubts;
}

std::vector<std::string> notes_on(const GroupPosterior& posterior) {
  const Sampled& sampled = posterior.sampled;
  std::string first =
      fmt::format("{} of {} draws", show_count(std::ssize(sampled.draws.chains), "chain"), sampled.draws.length());
  if (sampled.drawing.all > 0) {
    const auto sessions = static_cast<double>(posterior.model.study().sessions.size());
    first += fmt::format(", from {:.0f} gradients", (sampled.warming.all + sampled.drawing.all) / sessions);
  }
  std::vector<std::string> notes{first};
  if (!sampled.stepped.empty()) {
    notes.push_back(
        fmt::format("the likelihood has steps in {}, which got Metropolis updates", show_list(sampled.stepped)));
  }
  if (sampled.drawing.impossible > 0) {
    notes.push_back(fmt::format("{:.0f} of the {:.0f} points tried for a subject were impossible, and were rejected",
                                sampled.drawing.impossible, sampled.drawing.all));
  }
  if (sampled.drawing.differenced > 0) {
    notes.push_back(
        fmt::format("at {:.0f} of {:.0f} points the gradient was not finite, and finite differences were used",
                    sampled.drawing.differenced, sampled.drawing.all));
  }
  if (!posterior.loo.empty()) {
    const SessionLoo loo = total_loo(posterior.loo);
    notes.push_back(fmt::format("elpd_loo {:.1f}, p_loo {:.1f}; {} of {} rows have a Pareto k above {:.2g}", loo.elpd,
                                loo.p, loo.k_high, loo.points, sample::highest_sound_k(sampled.draws.size())));
  }
  return notes;
}

}  // namespace hunch
