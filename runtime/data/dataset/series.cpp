#include "runtime/data/dataset/series.hpp"

#include <atomic>

namespace hunch {

struct OwnedSeries::Storage {
  std::vector<Column> columns;
  std::vector<unsigned char> marks;
  std::vector<const double*> pointers;
  kernel::Series series;
};

OwnedSeries::OwnedSeries(std::vector<Column> columns, std::vector<unsigned char> marks) {
  static std::atomic<unsigned long long> made = 0;
  auto storage = std::make_shared<Storage>(Storage{.columns = std::move(columns), .marks = std::move(marks)});
  for (const Column& column : storage->columns) storage->pointers.push_back(column ? column->data() : nullptr);
  storage->series = {.rows = static_cast<long>(storage->marks.size()),
                     .columns = storage->pointers.data(),
                     .marks = storage->marks.data(),
                     .identity = ++made};
  storage_ = std::move(storage);
}

const kernel::Series& OwnedSeries::series() const { return storage_->series; }

const std::vector<OwnedSeries::Column>& OwnedSeries::columns() const { return storage_->columns; }

const std::vector<unsigned char>& OwnedSeries::marks() const { return storage_->marks; }

OwnedSeries OwnedSeries::holding_out(const std::vector<bool>& held_out) const {
  std::vector<unsigned char> changed = marks();
  for (std::size_t row = 0; row < changed.size(); ++row) {
    if (held_out[row]) changed[row] |= kernel::mark::held_out;
  }
  return {columns(), std::move(changed)};
}

OwnedSeries OwnedSeries::with_lines(std::span<const double> lines, std::size_t width) const {
  std::vector<Column> drawn;
  for (std::size_t column = 0; column < columns().size(); ++column) {
    std::vector<double> values(marks().size());
    for (std::size_t row = 0; row < values.size(); ++row) values[row] = lines[row * width + column];
    drawn.push_back(make_column(std::move(values)));
  }
  return {std::move(drawn), marks()};
}

OwnedSeries::Column make_column(std::vector<double> values) {
  return std::make_shared<const std::vector<double>>(std::move(values));
}

}  // namespace hunch
