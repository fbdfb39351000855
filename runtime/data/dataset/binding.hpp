// A data set as one model reads it: checked, typed columns by subject.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/data/dataset/dataset.hpp"
#include "runtime/data/dataset/series.hpp"
#include "runtime/model/info.hpp"

namespace hunch {

/// Whether an input's column is read. In place of one that is needed and can be computed, its sources are.
enum class Need : std::uint8_t { never, if_present, always };

/// For each input, as `run` and `fit` need it.
[[nodiscard]] std::vector<Need> needs_to_run(const ModelInfo& model);

/// Checks every cell that the model reads, at once. It does not refer to the Dataset or the ModelInfo afterwards.
class Binding {
 public:
  /// For `run` and `fit`: needs the inputs that the model reads, and leaves the others null.
  /// Where one of `earlier`, on the same data, has decoded an input, its memory is shared and its warning not repeated.
  Binding(const Dataset& data, const ModelInfo& model, std::span<const Binding> earlier = {});
  /// With a Need for each input. In a data set with no files, a column after `by` counts as constant.
  Binding(const Dataset& data, const ModelInfo& model, const std::vector<Need>& needs,
          std::span<const Binding> earlier = {});

  [[nodiscard]] long subjects() const { return static_cast<long>(series_.size()); }
  [[nodiscard]] const kernel::Series& series(long subject) const { return series_[subject].series(); }
  [[nodiscard]] const OwnedSeries& owned(long subject) const { return series_[subject]; }
  /// For each of Series::columns: the data set's column that it was read from.
  [[nodiscard]] const std::vector<std::optional<int>>& sources() const { return sources_; }
  /// For standard error.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  struct Decoded {
    const Binding* binding;
    long first_column;
  };
  [[nodiscard]] static std::optional<Decoded> find_decoded(std::span<const Binding> earlier, const InputInfo& input,
                                                           std::span<const std::optional<int>> sources);

  std::vector<InputInfo> inputs_;
  std::vector<OwnedSeries> series_;
  std::vector<std::optional<int>> sources_;
  std::vector<std::string> warnings_;
};

/// The headers that an input reads, after --column: one, or one for each entry of a vector.
[[nodiscard]] std::vector<std::string> input_headers(const Dataset& data, const InputInfo& input);
/// Whether the data has any of them.
[[nodiscard]] bool has_input(const Dataset& data, const InputInfo& input);
/// Whether it has a formula, and no column of the data is meant for it.
[[nodiscard]] bool is_computed(const Dataset& data, const ModelInfo& model, const InputInfo& input);
/// For DataOptions::per_row: the headers of the responses, then of what the observers see, and then of other inputs.
[[nodiscard]] std::vector<std::string> columns_per_row(const DataOptions& options,
                                                       std::span<const ModelInfo* const> models);
/// Throws UsageError if --column or --recode names something that none of the models has.
void check_data_options(const DataOptions& options, std::span<const ModelInfo* const> models);

}  // namespace hunch
