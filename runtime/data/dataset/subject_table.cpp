// --subject-table: a Dataset's columns that come from a table with a row for each subject.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/data/dataset/dataset.hpp"
#include "runtime/data/dataset/row_filter.hpp"
#include "runtime/data/dataset/subject_headers.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

std::optional<int> usual_subject_column(const TextTable& table) {
  std::vector<const char*> usual(subject_headers.begin(), subject_headers.end());
  usual.insert(usual.end(), program_subject_headers.begin(), program_subject_headers.end());
  usual.insert(usual.end(), doubtful_headers.begin(), doubtful_headers.end());
  for (const char* const header : usual) {
    const auto found = std::ranges::find(table.headers(), header_letters(header), header_letters);
    if (found != table.headers().end()) return static_cast<int>(found - table.headers().begin());
  }
  return std::nullopt;
}

/// By name: the rows that have it.
using RowsByName = std::map<std::string, std::vector<long>>;

long only_row_of(const std::string& name, const RowsByName& rows, const TextTable& table) {
  const auto found = rows.find(name);
  if (found != rows.end() && found->second.size() == 1) return found->second[0];
  if (found != rows.end()) {
    throw Error(fmt::format("{}: subject {} has a row here and at {}\n  hint: a table of subjects has one row for each",
                            table.where(found->second[1]), show_cell(name), table.where(found->second[0])));
  }
  std::vector<std::string> names;
  std::string hint = "add a row, with NA for what is not known, or leave the subject out with --where";
  for (const auto& [other, places] : rows) {
    names.push_back(other);
    if (loose_name(other) != loose_name(name)) continue;
    hint = fmt::format("{} has {}, but names match only if they are spelt alike", table.where(places[0]),
                       show_cell(other));
  }
  throw Error(fmt::format("{}: there is no row for subject {}\n  found: {}\n  hint: {}", table.name(), show_cell(name),
                          show_list(names), hint));
}

}  // namespace

Dataset::JoinKey Dataset::add_subject_table(TextTable table) {
  JoinKey key;
  for (const int column : subject_columns_) {
    if (const auto own = table.find(headers_[column])) key.emplace_back(*own, column);
  }
  if (const auto own = key.empty() ? usual_subject_column(table) : std::nullopt) {
    const std::optional<int> shared = find(table.headers()[*own]);
    key.emplace_back(*own, shared && !is_joined(*shared) ? *shared : -1);
  }
  if (key.empty()) {
    refuse_absent_column(table.headers(), subject_columns_.empty() ? "subject" : headers_[subject_columns_[0]],
                         table.name(), "a table of subjects needs a column that names them");
  }
  std::vector<int> local(headers_.size(), -1);
  for (int own = 0; own < table.columns(); ++own) {
    if (std::ranges::count(key, own, &std::pair<int, int>::first) > 0) continue;
    const std::string& header = table.headers()[own];
    std::vector<int>& alike = index_[fold_case(header)];
    if (alike.size() == 1 && local[alike[0]] < 0) {
      local[alike[0]] = own;
      continue;
    }
    alike.push_back(static_cast<int>(headers_.size()));
    headers_.push_back(header);
    local.push_back(own);
  }
  tables_.push_back(std::move(table));
  local_columns_.push_back(std::move(local));
  for (std::vector<int>& each : local_columns_) each.resize(headers_.size(), -1);
  return key;
}

void Dataset::join_subject_table(std::size_t table, const JoinKey& key) {
  const TextTable& people = tables_[table];
  const auto name_from = [&](const auto& cell_of) {
    std::string name;
    for (const auto& [own, column] : key) name.append(name.empty() ? "" : ".").append(cell_of(own, column));
    return name;
  };
  RowsByName rows;
  for (long row = 0; row < people.rows(); ++row) {
    rows[name_from([&](int own, int) { return people.text(row, own); })].push_back(row);
  }
  for (long subject = 0; subject < subjects(); ++subject) {
    const std::string name = name_from([&](int, int column) {
      return column < 0 ? std::string_view{names_[subject]} : constant(subject, column).value_or("NA");
    });
    const long row = joined_rows_[subject].emplace_back(only_row_of(name, rows, people));
    // A column that the data has too is of use only if the two agree.
    for (int column = 0; column < static_cast<int>(headers_.size()); ++column) {
      const int own = local_columns_[table][column];
      if (own < 0) continue;
      const std::string_view given = people.text(row, own);
      for_each_cell(subject, column, [&](long at, std::string_view text) {
        if (same_value(text, given) || (is_missing(text) && is_missing(given)) || faults_.contains(column)) return;
        faults_[column] =
            fmt::format("column {} is {} at {}, but {} at {}\n  hint: rename or remove one of the two columns",
                        show_cell(headers_[column]), show_cell(text), where(subject, at, column), show_cell(given),
                        people.where(row));
      });
    }
  }
}

/// Applies the conditions of --where that are about the tables' own columns.
void Dataset::filter_subjects(RowFilter& filter) {
  for (const int column : filter.columns()) {
    if (faults_.contains(column)) throw Error(faults_.at(column));
  }
  std::vector<std::vector<int>> locals(local_columns_.begin() + static_cast<long>(row_tables_), local_columns_.end());
  for (std::vector<int>& local : locals) std::fill_n(local.begin(), own_columns_, -1);
  long kept = 0;
  for (long subject = 0; subject < subjects(); ++subject) {
    bool keeps = true;
    for (std::size_t i = 0; i < locals.size(); ++i) {
      keeps = filter.keeps(tables_[row_tables_ + i], locals[i], joined_rows_[subject][i]) && keeps;
    }
    if (!keeps) continue;
    names_[kept].swap(names_[subject]);
    stretches_[kept].swap(stretches_[subject]);
    joined_rows_[kept++].swap(joined_rows_[subject]);
  }
  names_.resize(kept);
  stretches_.resize(kept);
  count_rows();
}

std::string_view Dataset::joined_text(long subject, int column) const {
  for (std::size_t i = row_tables_; i < tables_.size() && is_joined(column); ++i) {
    const int own = local_columns_[i][column];
    if (own >= 0) return tables_[i].text(joined_rows_[subject][i - row_tables_], own);
  }
  return {};
}

}  // namespace hunch
