#include "runtime/analysis/sample/posterior_draws.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/data/output/writer.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

constexpr std::array<std::string_view, 4> draw_labels{".chain", ".iteration", ".draw", ".divergent"};

}  // namespace

std::vector<double> PosteriorDraws::column(std::size_t index) const {
  std::vector<double> values;
  values.reserve(size());
  for (const ChainDraws& chain : chains) {
    for (std::size_t cell = index; cell < chain.cells.size(); cell += columns.size())
      values.push_back(chain.cells[cell]);
  }
  return values;
}

long PosteriorDraws::divergences() const {
  long count = 0;
  for (const ChainDraws& chain : chains) count += std::ranges::count(chain.divergent, 1);
  return count;
}

void write_draws(const PosteriorDraws& draws, const std::string& path) {
  std::vector<std::string> headers(draw_labels.begin(), draw_labels.end());
  headers.insert(headers.end(), draws.columns.begin(), draws.columns.end());
  TableWriter writer(path, std::move(headers));
  RowBlock row = writer.block();
  const auto length = static_cast<long>(draws.length());
  for (const ChainDraws& chain : draws.chains) {
    const double* cell = chain.cells.data();
    for (long i = 0; i < length; ++i) {
      for (const long label : {chain.number, i + 1, (chain.number - 1) * length + i + 1}) row.integer(label);
      row.integer(chain.divergent[i] != 0 ? 1 : 0);
      for (std::size_t column = 0; column < draws.columns.size(); ++column) row.number(*cell++);
      row.end_row();
      writer.append(row);
      row.clear();
    }
  }
  writer.finish();
}

PosteriorDraws read_draws(const TextTable& table) {
  const std::vector<std::string>& headers = table.headers();
  const int labels = draw_labels.size();
  if (table.columns() < labels || !std::equal(draw_labels.begin(), draw_labels.end(), headers.begin()) ||
      table.rows() == 0) {
    throw Error(
        fmt::format("{} holds no draws, whose first columns are .chain, .iteration, .draw and .divergent; give "
                    "the file that 'hunch sample --save' wrote, in any format but .mat",
                    table.name()));
  }
  PosteriorDraws draws{.columns = {headers.begin() + labels, headers.end()}};
  for (long row = 0; row < table.rows(); ++row) {
    const auto number = [&](int column) {
      const double value = table.number(row, column);
      if (std::isfinite(value) && (column >= labels || std::abs(value) < 1e15)) return value;
      throw Error(fmt::format("{}: {} is {}, which is no draw; use the file as it was saved", table.where(row),
                              show_cell(headers[column]), show_cell(table.text(row, column))));
    };
    const auto chain_number = static_cast<long>(number(0));
    if (row == 0 || draws.chains.back().number != chain_number) draws.chains.push_back({chain_number});
    ChainDraws& chain = draws.chains.back();
    chain.divergent.push_back(static_cast<char>(number(3) != 0));
    for (int column = labels; column < table.columns(); ++column) chain.cells.push_back(number(column));
  }
  for (const ChainDraws& chain : draws.chains) {
    if (chain.divergent.size() == draws.length()) continue;
    throw Error(fmt::format("{}: chain {} has {} draws in a row, and the first has {}; use the file as it was saved",
                            table.name(), chain.number, chain.divergent.size(), draws.length()));
  }
  return draws;
}

}  // namespace hunch
