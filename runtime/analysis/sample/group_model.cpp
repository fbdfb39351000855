#include "runtime/analysis/sample/group_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "runtime/analysis/fit/fit.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

using RowKind = GroupRow::Kind;

constexpr double no_bound = std::numeric_limits<double>::infinity();
constexpr Link whole_line{-no_bound, no_bound}, above_zero{0, no_bound};

/// The prior of x, carried to the line of `link` with its Jacobian.
sample::Marginal carry_to_line(const Prior& prior, Link link) {
  const auto quantile = [prior, link](double p) {
    const double z = link.to_line(prior.quantile(p));
    // A prior may have much of its mass nearer to a bound than a double can get.
    return std::isfinite(z) ? z : std::copysign(30, z);
  };
  const auto log_density = [prior, link](double z, double& slope) {
    const Sloped x = link.from_line(z), jacobian = link.log_jacobian(z), density = prior.log_density(x.value);
    slope = density.slope * x.slope + jacobian.slope;
    return std::isfinite(density.value + slope) ? density.value + jacobian.value : sample::log_zero;
  };
  constexpr double below_one_sd = 0.158655;
  return {log_density, quantile(0.5), (quantile(1 - below_one_sd) - quantile(below_one_sd)) / 2, quantile};
}

sample::Marginal marginal_of(const std::string& name, const PriorInfo& shape, Link link) {
  return carry_to_line(Prior({.name = name, .lower = link.lower, .upper = link.upper, .prior = shape}), link);
}

/// Keeps an orthonormal basis of the weights so far. False if these add nothing to it.
bool extend_basis(std::vector<std::vector<double>>& basis, std::vector<double> weights) {
  const auto product = [&](const std::vector<double>& other) {
    return sample::sum_of_products(weights.size(), weights.data(), other.data());
  };
  const double whole = product(weights);
  for (const std::vector<double>& earlier : basis) {
    const double along = product(earlier);
    for (std::size_t i = 0; i < weights.size(); ++i) weights[i] -= along * earlier[i];
  }
  const double rest = product(weights);
  for (double& weight : weights) weight /= std::sqrt(rest);
  basis.push_back(std::move(weights));
  return rest > 1e-9 * whole;
}

}  // namespace

bool is_among(const ParamInfo& param, std::span<const std::string> names) {
  return std::ranges::any_of(names,
                             [&](const std::string& name) { return name == param.name || name == param.declared; });
}

GroupModel::GroupModel(Model model, Study study, GroupOptions options)
    : model_(std::move(model)),
      study_(std::move(study)),
      options_(std::move(options)),
      free_(model_.info(), {.fixed = options_.fixed}) {
  if (model_.info().responses.empty()) {
    throw Error(
        fmt::format("model '{}' has no response, so there is nothing to sample from; say how the participant "
                    "answers with 'response NAME ~ ...'",
                    model_.info().name));
  }
  if (study_.subjects.size() == 1) options_.separate = true;
  if (options_.separate && !study_.covariates.empty()) {
    throw UsageError("--effect needs a group, and with --separate there is none");
  }
  choose_params();
  if (study_.within && !options_.separate) hierarchy_.tiers.push_back({.units = study_.subjects.size()});
  hierarchy_.tiers.push_back({.units = study_.sessions.size()});
  for (const Session& session : study_.sessions) hierarchy_.tiers.back().parents.push_back(session.subject);
  for (std::size_t param = 0; param < params_.size(); ++param) add_rows(param);

  for (const GroupRow& row : rows_) columns_.push_back(row.name);
  for (SampledParam& param : drawn_) {
    if (param.common) continue;
    param.column = columns_.size();
    for (const Session& session : study_.sessions) {
      columns_.push_back(fmt::format("{}[{}]", param.name, study_.name_of(session)));
    }
  }
  for (SampledParam& param : params_) param = *std::ranges::find(drawn_, param.index, &SampledParam::index);
  std::set<std::string_view> seen;
  for (const std::string& name : columns_) {
    if (seen.insert(name).second) continue;
    throw Error(
        fmt::format("two results would both be named {}; rename the column that it comes from", show_cell(name)));
  }
}

void GroupModel::choose_params() {
  const ModelInfo& info = model_.info();
  options_.fixed.resize(info.params.size());
  for (std::size_t i = 0; i < info.params.size(); ++i) {
    held_values_.push_back(options_.fixed[i].value_or(info.params[i].value));
  }
  for (const FreeParam& param : free_) {
    const Prior prior(param);
    const bool common = is_among(param, options_.common);
    if (param.simplex >= 0 && free_.row_of(param.index)[0] != param.index && common != params_.back().common) {
      throw UsageError(fmt::format("--common: '{}' and '{}' are of one row of a simplex; name both, or all of '{}'",
                                   params_.back().name, param.name, param.declared));
    }
    params_.push_back({param.index, param.name, {prior.lower(), prior.upper()}, common});
    for (const Covariate& covariate : study_.covariates) {
      if (!params_.back().common || !is_among(param, covariate.params)) continue;
      throw UsageError(fmt::format("'{}' has one value for everybody, by --common, so {} can have no effect on it",
                                   param.name, show_cell(covariate.column)));
    }
  }
  std::ranges::stable_sort(params_, {}, &SampledParam::common);
  hierarchy_.varying = std::ranges::count(params_, false, &SampledParam::common);
}

const FreeParam& GroupModel::info_of(std::size_t param) const {
  return *std::ranges::find(free_, params_[param].index, &FreeParam::index);
}

std::optional<PriorInfo> GroupModel::given_prior(std::size_t param, const std::string& suffix) {
  const ParamInfo& info = info_of(param);
  std::optional<PriorInfo> given;
  for (const std::string& name : {info.declared, info.name}) {
    const auto found = options_.priors.find(name + "." + suffix);
    if (found == options_.priors.end()) continue;
    priors_taken_.push_back(found->first);
    given = found->second;
  }
  return given;
}

sample::Marginal GroupModel::prior_of_mean(std::size_t param) {
  const SampledParam& sampled = params_[param];
  const ParamInfo& info = info_of(param);
  const bool alone = options_.separate && !sampled.common;
  if (!alone) {
    const auto on_line = given_prior(param, "mean"), as_declared = given_prior(param, "typical");
    if (on_line && as_declared) {
      throw UsageError(
          fmt::format("--prior: {0}.mean and {0}.typical are one number on two scales; give one", info.name));
    }
    if (as_declared && info.simplex >= 0) {
      throw UsageError(
          fmt::format("--prior: {0}.typical is an entry of a simplex, whose prior is the model's "
                      "'dirichlet'; change that, or give {0}.mean for its stick",
                      info.name));
    }
    if (on_line) return marginal_of(info.name + ".mean", *on_line, whole_line);
    if (as_declared) return marginal_of(info.name + ".typical", *as_declared, sampled.link);
  }
  const Prior declared(info);
  if (!declared.proper()) {
    throw Error(
        fmt::format("in model '{}', '{}' has neither a prior nor two bounds, and sampling needs one or the "
                    "other\n  hint: declare a prior, as in 'param {} ... ~ {}(0, 1)'",
                    model_.info().name, info.name, info.declared, info.lower == 0 ? "lognormal" : "normal"));
  }
  if (info.prior || alone) return carry_to_line(declared, sampled.link);
  return marginal_of(info.name, {PriorInfo::Family::normal, 0, 1.5}, whole_line);
}

std::size_t GroupModel::add_number(std::size_t param, const std::string& suffix, RowKind kind, double scale) {
  const std::string name = params_[param].name + "." + suffix;
  const PriorInfo shape = given_prior(param, suffix).value_or(PriorInfo{PriorInfo::Family::normal, 0, scale});
  hierarchy_.group.push_back(marginal_of(name, shape, kind == RowKind::sd ? above_zero : whole_line));
  rows_.push_back({name, kind, param, hierarchy_.group.size() - 1});
  return rows_.back().number;
}

void GroupModel::add_effects(std::size_t param, double scale) {
  const ParamInfo& info = info_of(param);
  std::vector<std::vector<double>> basis;
  std::vector<std::string> earlier;
  (void)extend_basis(basis, std::vector(study_.subjects.size(), 1.0));
  for (const Covariate& covariate : study_.covariates) {
    if (!covariate.params.empty() && !is_among(info, covariate.params)) continue;
    for (const Contrast& contrast : covariate.contrasts) {
      if (!extend_basis(basis, contrast.weights)) {
        throw Error(fmt::format("the effects on '{}' are collinear: {} follows from {}; leave one of them out",
                                info.name, show_cell(contrast.name), show_list(earlier)));
      }
      earlier.push_back(contrast.name);
      hierarchy_.tiers.front().terms.push_back(
          {param, add_number(param, contrast.name, RowKind::effect, scale), contrast.weights});
    }
  }
  if (!study_.within) return;
  for (const Contrast& contrast : study_.within->contrasts) {
    sample::Term term{param, add_number(param, contrast.name, RowKind::effect, scale)};
    for (const Session& session : study_.sessions) term.weights.push_back(contrast.weights[session.condition]);
    hierarchy_.tiers.back().terms.push_back(std::move(term));
  }
}

void GroupModel::add_rows(std::size_t param) {
  const SampledParam& sampled = params_[param];
  const FreeParam& info = info_of(param);
  const std::size_t first_drawn = drawn_.size();
  drawn_.push_back(sampled);
  if (info.simplex >= 0 && info.later_sticks == 0) {
    const int last = free_.row_of(info.index).back();
    drawn_.push_back({last, model_.info().params[last].name, sampled.link, sampled.common});
  }
  sample::Marginal prior = prior_of_mean(param);
  const bool unbounded = std::isinf(sampled.link.lower) && std::isinf(sampled.link.upper);
  const double scale = !unbounded ? 1 : info.prior ? info.prior->second : prior.spread;
  const double declared = sampled.link.to_line(info.value);
  const bool grouped = !sampled.common && !options_.separate;
  hierarchy_.ranges.push_back(
      {std::isfinite(declared) ? declared : prior.centre, prior.centre, std::hypot(prior.spread, grouped ? scale : 0)});
  if (options_.separate && !sampled.common) {
    // A little wide, since no stand-in can widen it.
    prior.spread *= 1.3;
    return hierarchy_.separate.push_back(std::move(prior));
  }
  const std::size_t mean = hierarchy_.group.size();
  hierarchy_.group.push_back(std::move(prior));
  rows_.push_back({info.name + ".mean", RowKind::mean, param, mean});
  if (sampled.common) {
    hierarchy_.common.push_back(mean);
  } else {
    sample::Tier& subjects = hierarchy_.tiers.front();
    subjects.terms.push_back({param, mean, std::vector(subjects.units, 1.0)});
    add_effects(param, scale);
    subjects.log_sds.push_back(add_number(param, "sd", RowKind::sd, scale));
    if (study_.within) {
      hierarchy_.tiers.back().log_sds.push_back(add_number(param, "sd_within", RowKind::sd, scale));
      rows_.push_back({info.name + ".icc", RowKind::icc, param, subjects.log_sds.back()});
    }
  }
  for (SampledParam& entry : std::span(drawn_).subspan(first_drawn)) {
    if (entry.common) entry.column = rows_.size();
    rows_.push_back({entry.name + ".typical", RowKind::typical, param, mean, entry.index});
  }
}

std::optional<std::size_t> GroupModel::find_row(const std::string& name) const {
  const auto found = std::ranges::find(rows_, name, &GroupRow::name);
  return found == rows_.end() ? std::nullopt : std::optional<std::size_t>(found - rows_.begin());
}

double GroupModel::prior_density(const GroupRow& row, double value) const {
  const auto& log_density = hierarchy_.group[row.number].log_density;
  double slope = 0;
  if (row.kind != RowKind::sd) return std::exp(log_density(value, slope));
  return value > 0 ? std::exp(log_density(std::log(value), slope)) / value : 0;
}

void GroupModel::append_draw(const sample::State& state, std::vector<double>& cells) const {
  std::vector<double> params = held_values_;
  for (const GroupRow& row : rows_) {
    if (row.kind != RowKind::mean) continue;
    params[params_[row.param].index] = params_[row.param].link.from_line(state.group[row.number]).value;
  }
  free_.break_sticks(params);
  for (const GroupRow& row : rows_) {
    double value = state.group[row.number];
    if (row.kind == RowKind::sd) value = std::exp(value);
    if (row.kind == RowKind::icc) value = 1 / (1 + std::exp(2 * (state.group[row.number + 1] - value)));
    if (row.kind == RowKind::typical) value = params[row.index];
    cells.push_back(value);
  }
  const std::size_t first = cells.size() - rows_.size();
  cells.resize(first + columns_.size());
  for (std::size_t n = 0; n < hierarchy_.units(); ++n) {
    for (std::size_t j = 0; j < hierarchy_.varying; ++j) {
      params[params_[j].index] = params_[j].link.from_line(state.values.back()[j][n]).value;
    }
    free_.break_sticks(params);
    for (const SampledParam& param : drawn_) {
      if (!param.common) cells[first + param.column + n] = params[param.index];
    }
  }
}

}  // namespace hunch
