// The statistical model of `hunch sample`, as docs/sampling.md states it: a model's parameters across a study.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/fit/free_params.hpp"
#include "runtime/analysis/fit/prior.hpp"
#include "runtime/analysis/sample/study.hpp"
#include "runtime/model/model.hpp"
#include "runtime/sample/hierarchy.hpp"

namespace hunch {

/// A name that the model lacks is ignored, since it may be another model's. A vector's stands for all its entries.
struct GroupOptions {
  /// For each of ModelInfo::params, the value at which --set holds it. May be empty.
  std::vector<std::optional<double>> fixed;
  std::vector<std::string> common;
  std::map<std::string, PriorInfo> priors;  ///< By the name of a row.
  bool separate = false;
  bool prior_only = false;
};

/// A parameter that is sampled. Of an entry of a simplex, the z is its stick's, and the draws are its own.
struct SampledParam {
  int index = 0;  ///< Into ModelInfo::params.
  std::string name;
  Link link;
  bool common = false;
  /// Among the draws: that of the first session, which the others follow, or of the one common value.
  std::size_t column = 0;

  [[nodiscard]] std::size_t column_of(std::size_t session) const { return common ? column : column + session; }
};

/// A row of the table that describes the group.
struct GroupRow {
  enum class Kind : std::uint8_t { mean, effect, sd, icc, typical };

  std::string name;
  Kind kind = Kind::mean;
  std::size_t param = 0;   ///< Into GroupModel::params().
  std::size_t number = 0;  ///< Among the hierarchy's group. For `icc`, the sd, which the sd within follows.
  int index = 0;           ///< For `typical`: into ModelInfo::params.
};

class GroupModel {
 public:
  /// Throws Error if a parameter needs a prior or effects are collinear, and UsageError for options that conflict.
  GroupModel(Model model, Study study, GroupOptions options);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Study& study() const { return study_; }
  /// With `separate` set for a lone subject.
  [[nodiscard]] const GroupOptions& options() const { return options_; }
  [[nodiscard]] const sample::Hierarchy& hierarchy() const { return hierarchy_; }
  /// Those that vary, and then the common ones.
  [[nodiscard]] const std::vector<SampledParam>& params() const { return params_; }
  /// The same, and after the last stick of each row of a simplex, the entry that takes the rest.
  [[nodiscard]] const std::vector<SampledParam>& drawn() const { return drawn_; }
  [[nodiscard]] const FreeParams& free() const { return free_; }
  /// One for each of ModelInfo::params: the value that it has if it is not sampled.
  [[nodiscard]] const std::vector<double>& held_values() const { return held_values_; }
  [[nodiscard]] const std::vector<GroupRow>& rows() const { return rows_; }
  [[nodiscard]] std::optional<std::size_t> find_row(const std::string& name) const;
  /// The keys of GroupOptions::priors that it has taken.
  [[nodiscard]] const std::vector<std::string>& priors_taken() const { return priors_taken_; }
  /// Of a mean, an effect or an sd.
  [[nodiscard]] double prior_density(const GroupRow& row, double value) const;

  /// The names of a draw's numbers: the rows, and then NAME[SESSION] on the declared scale.
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  /// How many of them the table has: the rows or, with no group, all.
  [[nodiscard]] std::size_t table_rows() const { return options_.separate ? columns_.size() : rows_.size(); }
  void append_draw(const sample::State& state, std::vector<double>& cells) const;

 private:
  void choose_params();
  [[nodiscard]] const FreeParam& info_of(std::size_t param) const;
  void add_rows(std::size_t param);
  [[nodiscard]] std::optional<PriorInfo> given_prior(std::size_t param, const std::string& suffix);
  [[nodiscard]] sample::Marginal prior_of_mean(std::size_t param);
  /// Gives its place in the group.
  std::size_t add_number(std::size_t param, const std::string& suffix, GroupRow::Kind kind, double scale);
  void add_effects(std::size_t param, double scale);

  Model model_;
  Study study_;
  GroupOptions options_;
  FreeParams free_;
  sample::Hierarchy hierarchy_;
  std::vector<SampledParam> params_, drawn_;
  std::vector<double> held_values_;
  std::vector<GroupRow> rows_;
  std::vector<std::string> columns_, priors_taken_;
};

/// Whether the name is that of the parameter, or of the vector that it is an entry of.
[[nodiscard]] bool is_among(const ParamInfo& param, std::span<const std::string> names);

}  // namespace hunch
