// The columns of a table of fits, from `status` on.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/fit/free_params.hpp"
#include "runtime/analysis/fit/pool.hpp"
#include "runtime/data/output/writer.hpp"

namespace hunch {

/// The fits of one model to every subject.
struct ModelFits {
  Model model;
  FitOptions options;
  std::vector<Fit> fits;
  std::optional<Group> group;  ///< If they were pooled.

  [[nodiscard]] FreeParams free() const { return {model.info(), options}; }
};

/// The union of several models' columns.
class FitColumns {
 public:
  struct Extras {
    bool heldout = false;
    bool pooled = false;
    /// Parameters that get a column NAME.true, beside their estimate if they have one.
    std::vector<std::string> truths;
    bool held = false;               ///< Whether the values of --set get columns.
    std::vector<std::string> taken;  ///< The table's other headers, which a column that is not essential gives way to.
  };

  /// Reads only each one's `model` and `options`.
  FitColumns(std::span<const ModelFits> models, const Extras& extras);

  [[nodiscard]] std::vector<std::string> headers() const;
  /// Adds the cells of a fit of the model with that index. `truths` has one for each of Extras::truths, NaN if none.
  void write(RowBlock& row, std::size_t model, const Fit& fit, std::span<const double> truths = {},
             const Group* group = nullptr) const;

 private:
  enum class Kind : std::uint8_t {
    estimate,
    se,
    truth,
    group_mean,
    group_sd,
    summary,
    integrated_bic,
    collapsed,
    leaks,
    n_optima,
    runner_up
  };
  struct Column {
    std::string header;
    Kind kind;
    std::vector<int> index;  ///< By model: where its value is, or -1.
  };

  Column& column(const std::string& header, Kind kind, std::size_t models);

  void add_unless_declared(const std::string& header, Kind kind, std::size_t models);
  void add_held(std::span<const ModelFits> models);
  [[nodiscard]] bool has(const std::string& header) const;

  bool heldout_;
  std::vector<std::string> taken_;
  std::vector<Column> columns_;
};

/// "subject 4", or "subjects 1, 2, 3, 5, 8 and 12 more".
[[nodiscard]] std::string name_subjects(std::span<const std::string> subjects);

/// What the models' authors are unlikely to have meant: parameters that do nothing, and priors that cut the bounds.
/// Reads only each one's `model` and `options`.
[[nodiscard]] std::vector<std::string> doubt_declarations(std::span<const ModelFits> models);

/// For standard error: how many fits have each status, their notes, and then warnings. Empty if there is nothing to
/// say.
[[nodiscard]] std::string describe_fits(const ModelFits& fits, std::span<const std::string> subjects);

}  // namespace hunch
