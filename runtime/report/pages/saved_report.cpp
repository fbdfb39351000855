#include "runtime/report/pages/saved_report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "runtime/report/draw/track.hpp"
#include "runtime/report/pages/sample_report.hpp"

namespace hunch::report {
namespace {

/// Spelt exactly so, since parameters may differ only in case.
std::optional<int> column_called(const TextTable& table, const std::string& header) {
  const auto found = std::ranges::find(table.headers(), header);
  return found == table.headers().end() ? std::nullopt
                                        : std::optional(static_cast<int>(found - table.headers().begin()));
}

std::vector<double> numbers_on(const TextTable& table, int column, std::span<const long> rows) {
  table.check_unambiguous(column);
  std::vector<double> numbers;
  for (const long row : rows) numbers.push_back(table.number(row, column));
  return numbers;
}

SavedEstimates read_model_rows(Page& page, const TextTable& table, std::span<const long> rows) {
  SavedEstimates saved{{.model = std::string(table.text(rows.front(), 0))}};
  Estimates& estimates = saved.estimates;
  const int status = column_called(table, "status").value_or(-1);
  const bool fitted = status >= 0 && !column_called(table, "ess_bulk");
  for (const long row : rows) {
    estimates.subjects.emplace_back(table.text(row, 1));
    if (fitted) estimates.statuses.push_back(parse_status(table.text(row, status)).value_or(FitStatus::ok));
  }
  for (const std::string& name : fitted ? Cells{"loglik", "bic"} : Cells{"elpd_loo"}) {
    if (const auto column = column_called(table, name))
      estimates.scores.emplace_back(name, numbers_on(table, *column, rows));
  }
  // Kept columns lie between the subject and the results.
  int results = fitted ? status : column_called(table, "ess_bulk").value_or(0);
  for (int column = 2; column < table.columns(); ++column) {
    const std::string& name = table.headers()[column];
    const std::optional<int> errors = column_called(table, name + ".se");
    if (!errors) continue;
    results = std::min(results, column);
    Estimates::Param param{name, std::nullopt, numbers_on(table, column, rows), numbers_on(table, *errors, rows)};
    // A parameter of another model is missing throughout, and one that was held has one value and no error.
    Range values, spreads;
    values.add(param.values);
    spreads.add(param.errors);
    if (values.low < values.high || !spreads.empty()) estimates.params.push_back(std::move(param));
  }
  for (int column = 2; column < results; ++column) {
    std::vector<std::optional<std::string_view>> cells;
    for (const long row : rows) {
      const std::string_view text = table.text(row, column);
      cells.push_back(table.is_missing(text) ? std::nullopt : std::optional(text));
    }
    if (auto division = divide_by(page, table.headers()[column], cells))
      saved.divisions.push_back(std::move(*division));
  }
  return saved;
}

/// From the columns NAME[SUBJECT], which list every subject for one parameter and then for the next.
Estimates subjects_in(const std::string& model, const PosteriorDraws& draws) {
  Estimates estimates{.model = model};
  for (std::size_t column = 0; column < draws.columns.size(); ++column) {
    const std::string& header = draws.columns[column];
    const std::size_t bracket = header.find('[');
    if (bracket == std::string::npos || !header.ends_with(']')) continue;
    const std::string name = header.substr(0, bracket);
    if (estimates.params.empty() || estimates.params.back().name != name) estimates.params.push_back({name});
    if (estimates.params.size() == 1)
      estimates.subjects.push_back(header.substr(bracket + 1, header.size() - bracket - 2));
    Moments moments;
    for (const double value : draws.column(column)) moments.add(value);
    estimates.params.back().values.push_back(moments.mean);
    estimates.params.back().errors.push_back(moments.deviation());
  }
  std::erase_if(estimates.params,
                [&](const Estimates::Param& param) { return param.values.size() != estimates.subjects.size(); });
  return estimates;
}

}  // namespace

bool holds_estimates(const TextTable& table) {
  return table.rows() > 0 && column_called(table, "model") == 0 && column_called(table, "subject") == 1 &&
         ((column_called(table, "status") && column_called(table, "n_params")) ||
          (column_called(table, "ess_bulk") && column_called(table, "n_modes")));
}

std::vector<SavedEstimates> read_estimates(Page& page, const TextTable& table) {
  std::vector<std::vector<long>> rows_of;
  std::map<std::string_view, std::size_t> indices;
  for (long row = 0; row < table.rows(); ++row) {
    const auto [entry, is_new] = indices.try_emplace(table.text(row, 0), rows_of.size());
    if (is_new) rows_of.emplace_back();
    rows_of[entry->second].push_back(row);
  }
  std::vector<SavedEstimates> all;
  all.reserve(rows_of.size());
  for (const std::vector<long>& rows : rows_of) all.push_back(read_model_rows(page, table, rows));
  return all;
}

void report_draws(Page& page, const std::string& model, const PosteriorDraws& draws, int threads) {
  const auto is_subjects = [](const std::string& header) { return header.ends_with(']'); };
  const std::size_t rows = std::ranges::find_if(draws.columns, is_subjects) - draws.columns.begin();
  const std::vector<sample::Summary> table = summarise_table(draws, rows, threads);
  page.section("Posterior of " + model);
  for (const std::string& doubt : doubts_about(draws, table)) page.warning(doubt);
  if (rows > 0) page.table({posterior_headers(), 2, posterior_lines(model, draws.columns, table)});
  std::vector<std::size_t> effects;
  for (std::size_t row = 0; row < rows; ++row) {
    const auto ends_in = [&](const char* suffix) { return draws.columns[row].ends_with(suffix); };
    if (std::ranges::none_of(std::array{".mean", ".sd", ".sd_within", ".icc", ".typical"}, ends_in))
      effects.push_back(row);
  }
  add_effect_intervals(page, model, draws, table, effects);
  const Estimates estimates = subjects_in(model, draws);
  report_estimates(page, estimates, {});
  if (!estimates.params.empty()) page.table(subject_table(estimates), "Each subject");
}

}  // namespace hunch::report
