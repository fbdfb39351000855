#include "runtime/analysis/fit/fit_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "runtime/analysis/fit/prior.hpp"

namespace hunch {
namespace {

std::string indent_lines(std::string text) {
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    text.insert(at + 1, "    ");
  }
  return text;
}

std::string describe_statuses(const ModelFits& fits) {
  std::vector<std::string> counts;
  for (const FitStatus status :
       {FitStatus::ok, FitStatus::at_bound, FitStatus::flat, FitStatus::not_converged, FitStatus::failed}) {
    const auto count = std::ranges::count(fits.fits, status, &Fit::status);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, status_name(status)));
  }
  return fmt::format("model '{}': {}", fits.model.info().name, fmt::join(counts, ", "));
}

std::string describe_group(const ModelFits& fits, const Group& group) {
  std::string text;
  const std::vector<int> free = free_params(fits.model.info(), fits.options);
  for (std::size_t i = 0; i < free.size(); ++i) {
    const ParamInfo& param = fits.model.info().params[free[i]];
    const Prior prior(param);
    const Link link{prior.lower(), prior.upper()};
    text += fmt::format("\n  group {}: mean {:.4g} and sd {:.4g} on the {} scale (median {:.4g})", param.name,
                        group.prior.mean[i], group.prior.sd[i], link.name(), link.from_line(group.prior.mean[i]).value);
  }
  text += std::isnan(group.integrated_bic)
              ? "\n  there is no integrated BIC, since a fit failed"
              : fmt::format("\n  integrated BIC: {:.2f} (lower is better)", group.integrated_bic);
  if (!group.converged) text += "\n  warning: the group's means and deviations did not converge";
  return text;
}

}  // namespace

FitColumns::FitColumns(std::span<const ModelFits> models, const Extras& extras) : heldout_(extras.heldout) {
  const std::size_t count = models.size();
  const auto add_truth = [&](std::size_t truth) {
    column(extras.truths[truth] + ".true", Kind::truth, count).index.assign(count, static_cast<int>(truth));
  };
  bool can_collapse = false;
  for (std::size_t m = 0; m < count; ++m) {
    for (const int index : free_params(models[m].model.info(), models[m].options)) {
      const ParamInfo& param = models[m].model.info().params[index];
      can_collapse = can_collapse || param.response_sd;
      column(param.name, Kind::estimate, count).index[m] = index;
      column(param.name + ".se", Kind::se, count).index[m] = index;
      const auto truth = std::ranges::find(extras.truths, param.name);
      if (truth != extras.truths.end()) add_truth(truth - extras.truths.begin());
    }
  }
  for (std::size_t truth = 0; truth < extras.truths.size(); ++truth) add_truth(truth);
  for (std::size_t m = 0; m < count; ++m) {
    const auto& names = models[m].model.info().summaries;
    for (int i = 0; i < std::ssize(names); ++i) column(names[i], Kind::summary, count).index[m] = i;
  }
  for (std::size_t m = 0; extras.pooled && m < count; ++m) {
    const std::vector<int> free = free_params(models[m].model.info(), models[m].options);
    for (int i = 0; i < std::ssize(free); ++i) {
      const std::string& name = models[m].model.info().params[free[i]].name;
      column(name + ".group_mean", Kind::group_mean, count).index[m] = i;
      column(name + ".group_sd", Kind::group_sd, count).index[m] = i;
    }
  }
  if (extras.pooled) add_unless_declared("ibic", Kind::integrated_bic, count);
  if (can_collapse) add_unless_declared("collapsed", Kind::collapsed, count);
}

FitColumns::Column& FitColumns::column(const std::string& header, Kind kind, std::size_t models) {
  for (Column& found : columns_) {
    if (found.header == header && found.kind == kind) return found;
  }
  columns_.push_back({header, kind, std::vector(models, -1)});
  return columns_.back();
}

void FitColumns::add_unless_declared(const std::string& header, Kind kind, std::size_t models) {
  if (std::ranges::find(columns_, header, &Column::header) != columns_.end()) return;
  column(header, kind, models).index.assign(models, 0);
}

std::vector<std::string> FitColumns::headers() const {
  std::vector<std::string> headers{"status",        "n_responses", "n_params", "loglik",
                                   "loglik_chance", "aic",         "bic",      "log_evidence"};
  if (heldout_) headers.emplace_back("loglik_heldout");
  for (const Column& column : columns_) headers.push_back(column.header);
  return headers;
}

void FitColumns::write(RowBlock& row, std::size_t model, const Fit& fit, std::span<const double> truths,
                       const Group* group) const {
  row.text(status_name(fit.status));
  if (fit.tallies.empty()) {
    row.missing();
  } else {
    row.integer(fit.n_responses);
  }
  row.integer(fit.n_params);
  for (const double value : {fit.loglik, fit.loglik_chance, fit.aic(), fit.bic(), fit.log_evidence}) row.number(value);
  if (heldout_) row.number(fit.loglik_heldout);
  const auto value = [&](Kind kind, int index) -> double {
    switch (kind) {
      case Kind::estimate: return fit.params[index];
      case Kind::se: return fit.se[index];
      case Kind::truth: return truths[index];
      case Kind::summary: return fit.summaries[index];
      case Kind::group_mean: return group->prior.mean[index];
      case Kind::group_sd: return group->prior.sd[index];
      case Kind::integrated_bic: return group->integrated_bic;
      case Kind::collapsed: return fit.collapsed ? 1 : 0;
    }
    return not_available;
  };
  for (const Column& column : columns_) {
    row.number(column.index[model] < 0 ? not_available : value(column.kind, column.index[model]));
  }
}

std::string name_subjects(std::span<const std::string> subjects) {
  constexpr std::size_t most = 6;
  if (subjects.size() == 1) return fmt::format("subject {}", subjects[0]);
  if (subjects.size() <= most) return fmt::format("subjects {}", fmt::join(subjects, ", "));
  return fmt::format("subjects {} and {} more", fmt::join(subjects.first(most - 1), ", "), subjects.size() - most + 1);
}

std::string describe_fits(const ModelFits& fits, std::span<const std::string> subjects) {
  constexpr long most_failures = 3;
  std::vector<std::string> notes, further_failures;
  std::vector<std::vector<std::string>> concerned;
  long failures = 0;
  for (std::size_t s = 0; s < fits.fits.size(); ++s) {
    for (const std::string& note : fits.fits[s].notes) {
      const std::size_t index = std::ranges::find(notes, note) - notes.begin();
      if (index == notes.size() && fits.fits[s].status == FitStatus::failed && ++failures > most_failures) {
        further_failures.push_back(subjects[s]);
        continue;
      }
      if (index == notes.size()) notes.push_back(note);
      concerned.resize(notes.size());
      concerned[index].push_back(subjects[s]);
    }
  }
  if (notes.empty() && !fits.group) return {};
  std::string text = describe_statuses(fits);
  for (std::size_t i = 0; i < notes.size(); ++i) {
    text += fmt::format("\n  {}: {}", name_subjects(concerned[i]), indent_lines(notes[i]));
  }
  if (!further_failures.empty()) text += fmt::format("\n  {} failed too", name_subjects(further_failures));
  return fits.group ? text + describe_group(fits, *fits.group) : text;
}

}  // namespace hunch
