#include "runtime/analysis/regress/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "runtime/analysis/common/ordered_rows.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

/// `data` is null for the group's table.
std::vector<std::string> regress_headers(const Dataset* data, const RegressTableOptions& options) {
  std::vector<std::string> headers{"model", "readout"};
  if (data == nullptr) {
    headers.insert(headers.end(), {"signal", "n_subjects", "frequency", "xp", "pxp"});
  } else {
    headers.emplace_back("subject");
    for (const int column : data->kept()) headers.push_back(data->headers()[column]);
    headers.insert(headers.end(), {"signal", "n_rows"});
  }
  headers.insert(headers.end(), {"log_bayes_factor", "slope"});
  for (const GridAxis& axis : options.axes) headers.push_back(axis.name);
  return headers;
}

/// The cells that the two tables share.
class EffectCells {
 public:
  EffectCells(const SignalLayout& signals, const Dataset* data, const RegressTableOptions& options)
      : headers(regress_headers(data, options)), signals_(signals), axes_(options.axes.size()) {
    const bool taken = std::ranges::count(headers, "channel") + std::ranges::count(headers, "time") > 0;
    times_ = signals.from_files && !taken ? std::ssize(signals.times) : 0;
    if (times_ > 0) headers.insert(headers.end(), {"channel", "time"});
  }

  void name(RowBlock& cells, long signal) const {
    if (signals_.from_files) return cells.integer(signal + 1);
    cells.text(signals_.names[signal]);
  }

  void finish(RowBlock& cells, long signal, const Effect& effect, const Regressor* regressor) const {
    cells.number(effect.log_bayes_factor);
    cells.number(effect.slope);
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      if (regressor == nullptr || std::isnan(effect.slope)) {
        cells.missing();
      } else {
        cells.number(regressor->grid.value(axis, effect.point));
      }
    }
    if (times_ == 0) return;
    cells.integer(signal / times_ + 1);
    cells.integer(signal % times_ + 1);
  }

  std::vector<std::string> headers;

 private:
  const SignalLayout& signals_;
  std::size_t axes_;
  long times_ = 0;
};

}  // namespace

void check_regress_table(const Dataset& data, const RegressTableOptions& options, bool group) {
  for (long subject = 0; subject < data.subjects(); ++subject) {
    for (const int column : data.kept()) (void)data.constant(subject, column);
  }
  std::set<std::string> seen;
  for (const std::string& header : regress_headers(group ? nullptr : &data, options)) {
    if (seen.insert(header).second) continue;
    throw Error(
        fmt::format("the output would have two columns called '{}'; rename the parameter or the kept column", header));
  }
}

void write_regression(const Regression& regression, const Dataset& data, const RegressTableOptions& options) {
  const EffectCells shared(regression.signals, &data, options);
  std::vector<std::tuple<std::size_t, long, std::size_t>> order;
  for (std::size_t r = 0; r < regression.regressors.size(); ++r) {
    for (long s = 0; s < data.subjects(); ++s) order.emplace_back(regression.regressors[r].model, s, r);
  }
  std::ranges::sort(order);
  TableWriter writer(options.path, shared.headers);
  write_in_order(writer, std::ssize(order), options.threads, [&](long index, int, OrderedRows& rows) {
    const auto [model, subject, r] = order[index];
    const Regressor& regressor = regression.regressors[r];
    for (long signal = 0; signal < regression.signal_count(); ++signal) {
      RowBlock& cells = rows.cells();
      cells.text(regressor.model_name);
      cells.text(regressor.readout);
      cells.text(data.subject_name(subject));
      for (const int column : data.kept()) cells.cell(data.cell(subject, 0, column));
      shared.name(cells, signal);
      cells.integer(regression.subjects[subject].n_rows[signal]);
      shared.finish(cells, signal, regression.effect(subject, r, signal), &regressor);
      rows.end_row();
    }
  });
  writer.finish();
}

void write_group_regression(const Regression& regression, const GroupRegression& group,
                            const RegressTableOptions& options) {
  const EffectCells shared(regression.signals, nullptr, options);
  TableWriter writer(options.path, shared.headers);
  write_in_order(writer, std::ssize(group.rivals), options.threads, [&](long k, int, OrderedRows& rows) {
    const Rival& rival = group.rivals[k];
    const Regressor* const regressor = rival.regressor ? &regression.regressors[*rival.regressor] : nullptr;
    for (long signal = 0; signal < regression.signal_count(); ++signal) {
      RowBlock& cells = rows.cells();
      cells.text(rival.model);
      if (regressor != nullptr) {
        cells.text(regressor->readout);
      } else {
        cells.missing();
      }
      shared.name(cells, signal);
      cells.integer(group.n_subjects[signal]);
      const RandomEffects& selection = group.selections[signal];
      for (const auto* values : {&selection.frequency, &selection.xp, &selection.pxp}) cells.number((*values)[k]);
      Effect effect = rival.regressor ? regression.mean_effect(*rival.regressor, signal) : Effect();
      if (rival.members.empty() && group.n_subjects[signal] > 0) effect.log_bayes_factor = 0;
      shared.finish(cells, signal, effect, regressor);
      rows.end_row();
    }
  });
  writer.finish();
}

}  // namespace hunch
