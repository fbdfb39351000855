#include "tests/reference/steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/model/observer.hpp"

namespace hunch::reference {
namespace {

Cells inputs_on(const ModelInfo& info, const Rows& rows, std::size_t row) {
  Cells cells;
  std::size_t column = 0;
  for (const InputInfo& input : info.inputs) {
    for (const std::string& header : input.columns) {
      const std::vector<double>& recorded = rows.columns[column++];
      if (recorded.empty() || (std::isnan(recorded[row]) && !input.has_formula)) continue;
      const double cell = recorded[row];
      cells[input.columns.size() == 1 ? input.name : header] =
          input.levels.names.empty() || std::isnan(cell) ? Cell(cell)
                                                         : Cell(input.levels.names.at(static_cast<std::size_t>(cell)));
    }
  }
  return cells;
}

Rows first_rows(Rows rows, std::size_t count) {
  for (std::vector<double>& column : rows.columns) column.resize(std::min(count, column.size()));
  rows.marks.resize(count);
  rows.marks.back() |= kernel::mark::ends_episode;
  return rows;
}

bool shows(const Cell& cell, const ColumnInfo& readout, double expected) {
  if (std::isnan(expected)) return std::isnan(cell.number) && cell.label.empty();
  if (!readout.levels.names.empty()) return cell.label == readout.levels.names.at(static_cast<std::size_t>(expected));
  return cell.number == expected || std::abs(cell.number - expected) <= 1e-12 * (1 + std::abs(expected));
}

}  // namespace

std::string wrong_steps(const typed::Model& model, const Model& built, const Job& job) {
  if (model.estimate && !model.estimate->each_row) return "";
  const ModelInfo& info = built.info();
  std::map<std::string, double> params;
  for (std::size_t i = 0; i < info.params.size(); ++i) params[info.params[i].name] = job.params[i];
  Observer observer(built, params);
  for (std::size_t row = 0; row < job.rows->marks.size(); ++row) {
    const unsigned char marks = job.rows->marks[row];
    if ((marks & kernel::mark::starts_episode) != 0) observer.end_episode();
    if ((marks & kernel::mark::starts_sequence) != 0) observer.reset();
    const Rows so_far = first_rows(*job.rows, row + 1);
    const Outcome run = run_jobs(built, Purpose::readouts, Lanes::one, {{&so_far, job.params}})[0];
    Cells step;
    try {
      step = observer.step(inputs_on(info, *job.rows, row));
    } catch (const Error& error) {
      return run.failure.empty() ? fmt::format("step {} failed: {}\n", row + 1, error.what()) : "";
    }
    if (!run.failure.empty()) return fmt::format("step {} should have failed: {}\n", row + 1, run.failure);
    for (std::size_t i = 0; i < info.readouts.size(); ++i) {
      const double expected = run.numbers.at(row * info.readouts.size() + i);
      if (!shows(step.at(info.readouts[i].name), info.readouts[i], expected))
        return fmt::format("at step {}, {} is not {}\n", row + 1, info.readouts[i].name, expected);
    }
  }
  return "";
}

}  // namespace hunch::reference
