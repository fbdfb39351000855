#include "runtime/analysis/fit/fit_table.hpp"

#include <algorithm>

#include "runtime/model/doubts.hpp"

namespace hunch {

FitColumns::FitColumns(std::span<const ModelFits> models, const Extras& extras)
    : heldout_(extras.heldout), taken_(extras.taken) {
  const std::size_t count = models.size();
  const auto add_truth = [&](std::size_t truth) {
    column(extras.truths[truth] + ".true", Kind::truth, count).index.assign(count, static_cast<int>(truth));
  };
  bool can_collapse = false;
  for (std::size_t m = 0; m < count; ++m) {
    const FreeParams free = models[m].free();
    for (const int index : free.estimated()) {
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
    const FreeParams free = models[m].free();
    for (const int index : free.estimated()) {
      const std::string& name = models[m].model.info().params[index].name;
      const auto axis = std::ranges::find(free, index, &FreeParam::index);
      const int i = axis == free.end() ? -1 : static_cast<int>(axis - free.begin());
      column(name + ".group_mean", Kind::group_mean, count).index[m] = i;
      column(name + ".group_sd", Kind::group_sd, count).index[m] = i;
    }
  }
  if (extras.pooled) add_unless_declared("ibic", Kind::integrated_bic, count);
  if (can_collapse) add_unless_declared("collapsed", Kind::collapsed, count);
  if (!has("response_leaks") &&
      std::ranges::any_of(models, [](const ModelFits& one) { return has_leak(one.model.info()); })) {
    std::vector<int>& marks = column("response_leaks", Kind::leaks, count).index;
    for (std::size_t m = 0; m < count; ++m) marks[m] = has_leak(models[m].model.info()) ? 1 : 0;
  }
  add_unless_declared("n_optima", Kind::n_optima, count);
  add_unless_declared("runner_up", Kind::runner_up, count);
  if (extras.held) add_held(models);
}

void FitColumns::add_held(std::span<const ModelFits> models) {
  for (std::size_t m = 0; m < models.size(); ++m) {
    for (int index = 0; index < std::ssize(models[m].options.fixed); ++index) {
      if (!models[m].options.fixed[index]) continue;
      const std::string& name = models[m].model.info().params[index].name;
      const auto is_it = [&](const Column& other) { return other.header == name && other.kind == Kind::estimate; };
      if (!has(name) || std::ranges::any_of(columns_, is_it))
        column(name, Kind::estimate, models.size()).index[m] = index;
    }
  }
}

bool FitColumns::has(const std::string& header) const {
  return std::ranges::count(headers(), header) + std::ranges::count(taken_, header) > 0;
}

FitColumns::Column& FitColumns::column(const std::string& header, Kind kind, std::size_t models) {
  for (Column& found : columns_) {
    if (found.header == header && found.kind == kind) return found;
  }
  columns_.push_back({header, kind, std::vector(models, -1)});
  return columns_.back();
}

void FitColumns::add_unless_declared(const std::string& header, Kind kind, std::size_t models) {
  if (has(header)) return;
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
      case Kind::leaks: return index;
      case Kind::n_optima: return fit.n_optima;
      case Kind::runner_up: return fit.runner_up;
    }
    return not_available;
  };
  for (const Column& column : columns_) {
    row.number(column.index[model] < 0 ? not_available : value(column.kind, column.index[model]));
  }
}

}  // namespace hunch
