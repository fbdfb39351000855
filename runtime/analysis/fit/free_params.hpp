// The numbers that are searched or sampled, and how a model's parameters follow from them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/analysis/fit/fit.hpp"
#include "runtime/model/simplex.hpp"

namespace hunch {

/// A parameter, or a stick. A row of K entries `in simplex` has K − 1 sticks u in [0, 1], with pᵢ = uᵢ Π (1 − uⱼ) over
/// j < i, and the rest on the last entry. Stick i has the name and index of entry i. A Dirichlet prior makes the sticks
/// independent, each with its beta prior.
struct FreeParam : ParamInfo {
  int index = 0;         ///< Into ModelInfo::params.
  int later_sticks = 0;  ///< Of its row.
};

/// `values` are one for each of these, and `params` one for each of ModelInfo::params.
class FreeParams {
 public:
  enum class Rows : std::uint8_t { as_sticks, as_entries };

  FreeParams(const ModelInfo& model, const FitOptions& options, Rows rows = Rows::as_sticks);

  [[nodiscard]] std::size_t size() const { return free_.size(); }
  [[nodiscard]] bool empty() const { return free_.empty(); }
  [[nodiscard]] const FreeParam& operator[](std::size_t axis) const { return free_[axis]; }
  [[nodiscard]] auto begin() const { return free_.begin(); }
  [[nodiscard]] auto end() const { return free_.end(); }
  /// The rows that are made from sticks.
  [[nodiscard]] const std::vector<SimplexRow>& rows() const { return rows_; }
  /// The row of a stick.
  [[nodiscard]] const SimplexRow& row_of(int index) const;
  /// The parameters that a fit reports: the free ones, and every entry of a row that is not held.
  [[nodiscard]] const std::vector<int>& estimated() const { return estimated_; }

  /// The parameters that change with the values. A stick stands twice.
  [[nodiscard]] std::vector<int> moved() const;

  [[nodiscard]] std::vector<double> declared() const;
  [[nodiscard]] std::vector<double> params(std::span<const double> values) const;
  [[nodiscard]] std::vector<double> values(std::span<const double> params) const;
  /// The derivatives of one parameter by the values.
  [[nodiscard]] std::vector<double> derivatives(int index, std::span<const double> values) const;
  /// Whether a stick has no effect, because those before it leave next to nothing.
  [[nodiscard]] bool is_idle(int index, std::span<const double> params) const;

  // `params` in its steps, for callers that keep their own memory.
  /// Writes the values in their places among those that are held.
  void place(std::span<const double> values, std::span<double> placed) const;
  /// Turns placed sticks into entries.
  void break_sticks(std::span<double> placed) const;
  /// Turns a gradient by the entries into one by the sticks.
  void pull_back(std::span<const double> placed, std::span<double> gradient) const;

 private:
  std::vector<FreeParam> free_;
  std::vector<SimplexRow> rows_;
  std::vector<int> estimated_;
  std::vector<double> held_;  ///< As `place` writes them.
};

/// An entry that is this near to 0 or 1 is on that bound, as far as a search can tell.
inline constexpr double least_entry = 1e-9;

}  // namespace hunch
