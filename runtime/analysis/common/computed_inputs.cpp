#include "runtime/analysis/common/computed_inputs.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hunch {

OwnedSeries with_computed_inputs(const Model& model, const OwnedSeries& series, std::span<const double> params) {
  const ModelInfo& info = model.info();
  std::vector<OwnedSeries::Column> columns = series.columns();
  std::vector<double*> computed(columns.size());
  std::size_t column = 0;
  for (const InputInfo& input : info.inputs) {
    for (const std::size_t end = column + input.columns.size(); column < end; ++column) {
      if (columns[column] || !input.has_formula || !input.read) continue;
      auto cells = std::make_shared<std::vector<double>>(series.rows(), NAN);
      computed[column] = cells->data();
      columns[column] = std::move(cells);
    }
  }
  if (columns == series.columns()) return series;
  std::vector<double> summaries(info.summaries.size());
  kernel::Run run{
      .series = &series.series(), .params = params.data(), .summaries = summaries.data(), .computed = computed.data()};
  Evaluator(model, Purpose::summaries, Lanes::one).evaluate({&run, 1});
  return series.with_columns(std::move(columns));
}

}  // namespace hunch
