// The values that parameters take: declared, or given by --params, --set and --grid, each beating those before it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/data/table/table.hpp"
#include "runtime/model/model.hpp"

namespace hunch {

/// A vector's name stands for all its entries, except those that are named too.
struct Setting {
  std::string name;
  double value = 0;
};

struct GridAxis {
  std::string name;
  std::vector<double> values;
};

struct ParamOptions {
  std::vector<Setting> set;
  std::vector<GridAxis> grid;
  std::shared_ptr<const TextTable> table;  ///< Of --params; may be null.
};

/// Throws UsageError for a name that is given twice or that none of the models has, for a value outside a
/// parameter's bounds, and for anything but whole rows of a simplex. Throws Error if the table has none of the models'
/// parameters.
void check_param_options(const ParamOptions& options, std::span<const Model> models);

/// For each of the model's parameters: the value that `set` gives it, if any.
[[nodiscard]] std::vector<std::optional<double>> set_values(const ModelInfo& model, const std::vector<Setting>& set);

/// The column of `sample --within --each` that names the column which tells a subject's rows apart.
inline constexpr std::string_view within_header = ".within";
/// The row's value of --within, if the table is such a one.
[[nodiscard]] std::optional<std::string> session_of(const TextTable& table, long row);

/// The combinations of those axes that one model has, the last varying fastest. With none, it has one point.
class Grid {
 public:
  Grid() = default;
  Grid(const ModelInfo& model, const std::vector<GridAxis>& axes);

  [[nodiscard]] long points() const { return points_; }
  /// The value on one of the axes that were given; NaN if the model lacks it.
  [[nodiscard]] double value(std::size_t axis, long point) const;
  [[nodiscard]] bool varies(std::size_t param) const { return param < axis_of_.size() && axis_of_[param]; }
  void apply(long point, std::span<double> params) const;

 private:
  std::vector<GridAxis> axes_;
  std::vector<long> strides_;  ///< Zero for an axis that the model lacks.
  std::vector<std::optional<std::size_t>> axis_of_;
  long points_ = 1;
};

/// One model's parameters for each subject, before a grid is applied.
class SubjectParams {
 public:
  SubjectParams(Model model, const ParamOptions& options);

  /// Throws Error if the table lacks the subject, or a value of it is missing or out of bounds.
  [[nodiscard]] std::vector<double> values(const std::string& subject) const;
  /// The table's subjects for this model, in its order.
  [[nodiscard]] const std::vector<std::string>& subjects() const { return subjects_; }
  /// Whether an option gives the parameter its value.
  [[nodiscard]] bool given(std::size_t param) const { return overridden_[param] || columns_[param]; }
  /// For standard error: the free parameters that the table was expected to have, and lacks.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  void index_rows();
  [[nodiscard]] double table_value(long row, std::size_t param, const std::string& subject) const;

  Model model_;
  std::shared_ptr<const TextTable> table_;
  std::vector<double> shared_values_;
  std::vector<bool> overridden_;
  std::vector<std::optional<int>> columns_;
  std::vector<std::string> subjects_;
  std::map<std::string, long> rows_;
};

}  // namespace hunch
