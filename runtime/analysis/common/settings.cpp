#include "runtime/analysis/common/settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "runtime/model/error.hpp"
#include "runtime/model/simplex.hpp"

namespace hunch {
namespace {

constexpr long most_grid_points = 100'000'000;

/// Which of the settings or axes gives the parameter its value.
template <class Named>
std::optional<std::size_t> setter_of(const ParamInfo& param, const std::vector<Named>& all) {
  auto found = std::ranges::find(all, param.name, &Named::name);
  if (found == all.end()) found = std::ranges::find(all, param.declared, &Named::name);
  if (found == all.end()) return std::nullopt;
  return found - all.begin();
}

bool within_bounds(const ParamInfo& param, double value) {
  return std::isfinite(value) && value >= param.lower && value <= param.upper;
}

std::string outside_bounds(const ModelInfo& model, const ParamInfo& param, double value) {
  if (stays_zero(param)) {
    return fmt::format("'{}' is declared 0 in model '{}', so it stays 0 and cannot be {}", param.name, model.name,
                       value);
  }
  return fmt::format("{} is outside [{}, {}], the bounds of '{}' in model '{}'; change the value or the bounds", value,
                     param.lower, param.upper, param.name, model.name);
}

std::string known_params(std::span<const Model> models) {
  std::vector<std::string> names;
  for (const Model& model : models) {
    for (const ParamInfo& param : model.info().params) {
      if (std::ranges::find(names, param.name) == names.end()) names.push_back(param.name);
    }
  }
  return names.empty() ? "there are no parameters" : fmt::format("the parameters are {}", fmt::join(names, ", "));
}

void check_axes(const std::string& option, const std::vector<GridAxis>& axes, std::span<const Model> models) {
  std::set<std::string> seen;
  for (const GridAxis& axis : axes) {
    if (!seen.insert(axis.name).second) throw UsageError(fmt::format("{} names '{}' twice", option, axis.name));
    bool known = false;
    for (const Model& model : models) {
      for (const ParamInfo& param : model.info().params) {
        known = known || param.name == axis.name || param.declared == axis.name;
        const auto setter = setter_of(param, axes);
        if (!setter || &axes[*setter] != &axis) continue;
        for (const double value : axis.values) {
          if (within_bounds(param, value)) continue;
          throw UsageError(fmt::format("{} {}: {}", option, axis.name, outside_bounds(model.info(), param, value)));
        }
      }
    }
    if (!known) {
      throw UsageError(fmt::format("{}: no model has a parameter '{}'; {}", option, axis.name, known_params(models)));
    }
  }
}

void check_whole_rows(const ModelInfo& model, const ParamOptions& options) {
  for (const ParamInfo& param : model.params) {
    const auto axis = setter_of(param, options.grid);
    if (!axis || param.simplex < 0) continue;
    throw UsageError(
        fmt::format("--grid {}: an entry of '{}' cannot vary alone, since its row sums to 1; make the row "
                    "from a parameter that can",
                    options.grid[*axis].name, param.declared));
  }
  const std::string problem = simplex_problem(model, set_values(model, options.set));
  if (!problem.empty()) throw UsageError("--set: " + problem);
}

/// Names are matched exactly: `k` and `K` may both be parameters, and `BIC` is not the column `bic`.
std::optional<int> param_column(const TextTable& table, const ParamInfo& param) {
  const auto& headers = table.headers();
  auto found = std::ranges::find(headers, param.name);
  if (found == headers.end()) found = std::ranges::find(headers, param.declared);
  if (found == headers.end()) return std::nullopt;
  return static_cast<int>(found - headers.begin());
}

}  // namespace

void check_param_options(const ParamOptions& options, std::span<const Model> models) {
  std::vector<GridAxis> settings;
  settings.reserve(options.set.size());
  for (const Setting& setting : options.set) settings.push_back({setting.name, {setting.value}});
  check_axes("--set", settings, models);
  check_axes("--grid", options.grid, models);
  for (const Model& model : models) check_whole_rows(model.info(), options);
  if (!options.table) return;
  for (const Model& model : models) {
    for (const ParamInfo& param : model.info().params) {
      if (param_column(*options.table, param)) return;
    }
  }
  throw Error(fmt::format("{}: no column is named after a parameter; {}", options.table->name(), known_params(models)));
}

std::vector<std::optional<double>> set_values(const ModelInfo& model, const std::vector<Setting>& set) {
  std::vector<std::optional<double>> values(model.params.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (const auto setter = setter_of(model.params[i], set)) values[i] = set[*setter].value;
  }
  return values;
}

std::optional<std::string> session_of(const TextTable& table, long row) {
  const auto within = table.find(within_header);
  if (!within) return std::nullopt;
  return std::string(table.text(row, table.require(table.text(row, *within))));
}

Grid::Grid(const ModelInfo& model, const std::vector<GridAxis>& axes) : axes_(axes), strides_(axes.size()) {
  for (const ParamInfo& param : model.params) axis_of_.push_back(setter_of(param, axes));
  for (std::size_t axis = axes.size(); axis-- > 0;) {
    if (std::ranges::find(axis_of_, std::optional(axis)) == axis_of_.end()) continue;
    strides_[axis] = points_;
    points_ *= std::ssize(axes[axis].values);
    if (points_ > most_grid_points) {
      throw UsageError(fmt::format("the grid has more than {} points, which is the limit", most_grid_points));
    }
  }
}

double Grid::value(std::size_t axis, long point) const {
  if (strides_[axis] == 0) return std::numeric_limits<double>::quiet_NaN();
  const auto& values = axes_[axis].values;
  return values[point / strides_[axis] % std::ssize(values)];
}

void Grid::apply(long point, std::span<double> params) const {
  for (std::size_t i = 0; i < axis_of_.size(); ++i) {
    if (const auto axis = axis_of_[i]) params[i] = value(*axis, point);
  }
}

SubjectParams::SubjectParams(Model model, const ParamOptions& options)
    : model_(std::move(model)), table_(options.table) {
  const auto& params = model_.info().params;
  const auto set = set_values(model_.info(), options.set);
  for (std::size_t i = 0; i < params.size(); ++i) {
    shared_values_.push_back(set[i].value_or(params[i].value));
    overridden_.push_back(set[i] || setter_of(params[i], options.grid));
    columns_.push_back(table_ ? param_column(*table_, params[i]) : std::nullopt);
  }
  if (table_) index_rows();
}

void SubjectParams::index_rows() {
  const int subject_column = table_->require("subject");
  const auto model_column = table_->find("model");
  for (long row = 0; row < table_->rows(); ++row) {
    if (model_column && table_->text(row, *model_column) != model_.info().name) continue;
    std::string subject(table_->text(row, subject_column));
    // As --subject SUBJECT,SESSION names it.
    if (const auto session = session_of(*table_, row)) subject += "." + *session;
    const auto [first, is_new] = rows_.emplace(subject, row);
    if (!is_new) {
      throw Error(fmt::format("{}: subject '{}' already has parameters for model '{}', at {}; keep one of the rows",
                              table_->where(row), subject, model_.info().name, table_->where(first->second)));
    }
    subjects_.push_back(subject);
  }
  for (const auto& column : columns_) {
    if (column) table_->check_unambiguous(*column);
  }
}

std::vector<double> SubjectParams::values(const std::string& subject) const {
  std::vector<double> values = shared_values_;
  if (!table_ || std::ranges::count(overridden_, false) == 0) return values;
  const auto row = rows_.find(subject);
  if (row == rows_.end()) {
    std::string has = subjects_.empty() ? "none" : fmt::format("{}, from '{}'", subjects_.size(), subjects_[0]);
    if (const auto within = table_->find(within_header); within && !subjects_.empty()) {
      has += fmt::format(
          "\n  hint: each value of '{0}' has parameters of its own, so divide the data by it too, as in "
          "--subject subject,{0}",
          table_->text(0, *within));
    }
    throw Error(fmt::format("{} has no row for subject '{}' and model '{}'; of that model's subjects it has {}",
                            table_->name(), subject, model_.info().name, has));
  }
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = table_value(row->second, i, subject);
  std::vector<std::optional<double>> those_given(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (given(i)) those_given[i] = values[i];
  }
  if (const std::string problem = simplex_problem(model_.info(), those_given); !problem.empty()) {
    throw Error(fmt::format("{}: subject '{}': {}", table_->where(row->second), subject, problem));
  }
  return values;
}

double SubjectParams::table_value(long row, std::size_t param, const std::string& subject) const {
  const auto column = columns_[param];
  if (!column || overridden_[param]) return shared_values_[param];
  const ModelInfo& model = model_.info();
  const ParamInfo& info = model.params[param];
  const double value = table_->number(row, *column);
  if (std::isnan(value)) {
    // `fit` leaves the cell empty where the parameter is free in another model only.
    if ((!info.free && !model.responses.empty()) || stays_zero(info)) return shared_values_[param];
    throw Error(fmt::format("{}: subject '{}' has no value of '{}' for model '{}'; fill it in, or use --set {}=VALUE",
                            table_->where(row), subject, info.name, model.name, info.name));
  }
  if (!within_bounds(info, value)) {
    throw Error(fmt::format("{}: subject '{}': {}", table_->where(row), subject, outside_bounds(model, info, value)));
  }
  return value;
}

std::vector<std::string> SubjectParams::warnings() const {
  std::vector<std::string> warnings;
  const ModelInfo& model = model_.info();
  for (std::size_t i = 0; table_ && i < model.params.size(); ++i) {
    const ParamInfo& param = model.params[i];
    if (given(i) || stays_zero(param) || !(param.free || model.responses.empty())) continue;
    warnings.push_back(fmt::format("{} has no column '{}', so model '{}' takes its declared value, {}", table_->name(),
                                   param.name, model.name, param.value));
  }
  return warnings;
}

}  // namespace hunch
