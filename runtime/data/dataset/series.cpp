#include "runtime/data/dataset/series.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>

namespace hunch {

namespace {

template <class T>
std::vector<T> cells_on_rows(const std::vector<T>& all, std::span<const long> rows) {
  std::vector<T> some;
  some.reserve(rows.size());
  for (const long row : rows) some.push_back(all[row]);
  return some;
}

std::vector<OwnedSeries::Column> columns_on_rows(std::vector<OwnedSeries::Column> columns, std::span<const long> rows) {
  for (OwnedSeries::Column& column : columns) {
    if (column) column = make_column(cells_on_rows(*column, rows));
  }
  return columns;
}

}  // namespace

struct OwnedSeries::Storage {
  std::vector<Column> columns;
  std::vector<unsigned char> marks;
  std::vector<Strand> strands;
  std::vector<const double*> pointers;
  kernel::Series series;
  std::vector<long> places;
  std::optional<OwnedSeries> in_sequences;
  kernel::Series separated;

  void separate() {
    places.resize(strands.size());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::stable_sort(places, {}, [&](long row) { return strands[row].sequence; });
    std::vector<unsigned char> own;
    own.reserve(places.size());
    for (const long row : places) own.push_back(strands[row].marks | (marks[row] & kernel::mark::held_out));
    separated = in_sequences.emplace(columns_on_rows(columns, places), std::move(own)).series();
    separated.places = places.data();
    series.separated = &separated;
  }
};

OwnedSeries::OwnedSeries(std::vector<Column> columns, std::vector<unsigned char> marks, std::vector<Strand> strands) {
  static std::atomic<unsigned long long> made = 0;
  auto storage = std::make_shared<Storage>(
      Storage{.columns = std::move(columns), .marks = std::move(marks), .strands = std::move(strands)});
  for (const Column& column : storage->columns) storage->pointers.push_back(column ? column->data() : nullptr);
  storage->series = {.rows = static_cast<long>(storage->marks.size()),
                     .columns = storage->pointers.data(),
                     .marks = storage->marks.data(),
                     .identity = ++made};
  if (!storage->strands.empty()) storage->separate();
  storage_ = std::move(storage);
}

const kernel::Series& OwnedSeries::series() const { return storage_->series; }

const std::vector<OwnedSeries::Column>& OwnedSeries::columns() const { return storage_->columns; }

const std::vector<unsigned char>& OwnedSeries::marks() const { return storage_->marks; }

OwnedSeries OwnedSeries::with_columns(std::vector<Column> columns) const {
  return {std::move(columns), marks(), storage_->strands};
}

OwnedSeries OwnedSeries::picking(std::span<const long> rows) const {
  const std::vector<Strand>& strands = storage_->strands;
  return {columns_on_rows(columns(), rows), cells_on_rows(marks(), rows),
          strands.empty() ? strands : cells_on_rows(strands, rows)};
}

OwnedSeries OwnedSeries::holding_out(const std::vector<bool>& held_out) const {
  std::vector<unsigned char> changed = marks();
  for (std::size_t row = 0; row < changed.size(); ++row) {
    if (held_out[row]) changed[row] |= kernel::mark::held_out;
  }
  return {columns(), std::move(changed), storage_->strands};
}

OwnedSeries OwnedSeries::with_lines(std::span<const double> lines, std::size_t width) const {
  std::vector<Column> drawn;
  for (std::size_t column = 0; column < columns().size(); ++column) {
    std::vector<double> values(marks().size());
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = lines[row * width + column];
    drawn.push_back(make_column(std::move(values)));
  }
  return with_columns(std::move(drawn));
}

OwnedSeries::Column make_column(std::vector<double> values) {
  return std::make_shared<const std::vector<double>>(std::move(values));
}

}  // namespace hunch
