#include "runtime/analysis/simulate/simulate_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "runtime/analysis/common/ordered_rows.hpp"
#include "runtime/analysis/common/progress.hpp"
#include "runtime/data/dataset/subject_headers.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

struct SimulatedColumn {
  enum class From : std::uint8_t { name, data, line, constant };

  std::string header;
  From from = From::data;
  long index = 0;  ///< Into the data's columns, or into a line.
  const Levels* levels = nullptr;
};

class SimulatedLayout {
 public:
  using From = SimulatedColumn::From;

  SimulatedLayout(const Simulator& simulator, std::span<const Member> cohort)
      : simulator_(simulator), data_(simulator.data()), model_(simulator.model().info()) {
    for (const std::string& header : data_.headers()) columns_.push_back({header, From::data, std::ssize(columns_)});
    const bool needs_subject = place_names(cohort);
    for (const std::string& name : model_.dividers()) place_divider(name);
    for (std::size_t input = 0; input < model_.inputs.size(); ++input) place_input(input);
    if (simulator.origins().draws_states) place_states();
    if (needs_subject) columns_.insert(columns_.begin(), {"subject", From::name});
  }

  [[nodiscard]] std::vector<std::string> headers() const {
    std::vector<std::string> headers;
    headers.reserve(columns_.size());
    for (const SimulatedColumn& column : columns_) headers.push_back(column.header);
    return headers;
  }

  void write(const Member& member, long row, const double* line, RowBlock& cells) const {
    for (const SimulatedColumn& column : columns_) {
      switch (column.from) {
        case From::name: cells.text(member.name); break;
        case From::data: cells.cell(data_.cell(member.design, row, static_cast<int>(column.index))); break;
        case From::line: cells.level(*column.levels, line[column.index]); break;
        case From::constant: cells.integer(1); break;
      }
    }
  }

 private:
  /// Returns whether a column of names has to be added.
  bool place_names(std::span<const Member> cohort) {
    const auto& own = data_.subject_columns();
    const bool renamed = std::ranges::any_of(
        cohort, [&](const Member& member) { return member.name != data_.subject_name(member.design); });
    // A column that kept the designs' names would let --subject join those who share a design.
    for (const int column : own) {
      if (renamed && !model_reads(column)) columns_[column].from = From::name;
    }
    const bool found_by_name = own.size() == 1 && data_.options().subject.empty() &&
                               std::ranges::count(subject_headers, fold_case(data_.headers()[own.front()])) > 0;
    const auto usual = found_by_name ? own.front() : data_.find("subject");
    if (!usual) return true;
    const bool changes = renamed || own != std::vector{*usual};
    if (changes && (model_reads(*usual) || std::ranges::find(own, *usual) == own.end())) {
      throw Error(fmt::format("the simulated subjects' names would replace the data's column '{}'; rename that column",
                              data_.headers()[*usual]));
    }
    columns_[*usual].from = From::name;
    return false;
  }

  [[nodiscard]] bool model_reads(int column) const {
    for (std::size_t i = 0; i < model_.inputs.size(); ++i) {
      if (!simulator_.origins().from_data[i]) continue;
      for (const std::string& header : input_headers(data_, model_.inputs[i])) {
        if (data_.find(header) == column) return true;
      }
    }
    return false;
  }

  /// Puts a column under the header that the model looks for without --column.
  void place_under(const std::string& header, SimulatedColumn column, std::optional<int> source) {
    const auto existing = data_.find(header);
    if (existing && existing != source) {
      throw Error(fmt::format(
          "the simulated data needs the header '{}', but --column passes over a column of that name; rename or remove "
          "that column",
          header));
    }
    if (existing || std::ranges::find(columns_, header, &SimulatedColumn::header) != columns_.end()) return;
    column.header = header;
    columns_.push_back(column);
  }

  void place_divider(const std::string& name) {
    const auto input = std::ranges::find(model_.inputs, name, &InputInfo::name);
    const std::string& header = input == model_.inputs.end() ? name : input->columns.front();
    const auto source = data_.find(data_.renamed(name).value_or(header));
    place_under(header, {.from = source ? From::data : From::constant, .index = source.value_or(0)}, source);
  }

  [[nodiscard]] bool is_recoded(const InputInfo& input) const {
    const auto names_it = [&](const std::string& option) { return option.starts_with(input.name + ":"); };
    return std::ranges::any_of(data_.options().recode, names_it);
  }

  void place_input(std::size_t index) {
    const InputInfo& input = model_.inputs[index];
    const bool drawn = simulator_.origins().drawn[index];
    if (!drawn && !simulator_.origins().from_data[index]) return;
    const std::vector<std::string> headers = input_headers(data_, input);
    for (std::size_t i = 0; i < headers.size(); ++i) {
      const auto source = data_.find(headers[i]);
      SimulatedColumn column{
          .from = From::line, .index = simulator_.offset(index) + static_cast<long>(i), .levels = &input.levels};
      if (source) {
        column.header = columns_[*source].header;
        if (drawn || is_recoded(input)) columns_[*source] = column;
        column = columns_[*source];
      }
      place_under(input.columns[i], column, source);
    }
  }

  void place_states() {
    long index = simulator_.offset(model_.inputs.size());
    for (const StateInfo& state : model_.states) columns_.push_back({state.name, From::line, index++, &state.levels});
  }

  const Simulator& simulator_;
  const Dataset& data_;
  const ModelInfo& model_;
  std::vector<SimulatedColumn> columns_;
};

}  // namespace

void write_simulation(const Simulator& simulator, std::span<const Member> cohort, const SubjectParams& params,
                      const SimulateTableOptions& options) {
  const SimulatedLayout layout(simulator, cohort);
  std::vector<std::vector<double>> values;
  for (const Member& member : cohort) values.push_back(params.values(member.params_of));
  TableWriter writer(options.path, layout.headers());
  std::vector<std::optional<Evaluator>> evaluators(options.threads);
  Progress progress("simulate", std::ssize(cohort));
  write_in_order(writer, std::ssize(cohort), options.threads, [&](long index, int thread, OrderedRows& rows) {
    auto& evaluator = evaluators[thread];
    if (!evaluator) evaluator.emplace(simulator.evaluator());
    const auto write = [&](long first, long count, const double* line) {
      for (long row = first; row < first + count; ++row, line += simulator.line_width()) {
        layout.write(cohort[index], row, line, rows.cells());
        rows.end_row();
      }
    };
    if (const auto fault = simulator.draw(*evaluator, cohort[index], values[index], write)) throw Error(*fault);
    if (options.show_progress) progress.advance();
  });
  writer.finish();
}

}  // namespace hunch
