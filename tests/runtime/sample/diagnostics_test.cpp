#include "runtime/sample/diagnostics.hpp"

#include <cmath>
#include <string>
#include <vector>

#include "runtime/data/table/table.hpp"
#include "runtime/sample/psis.hpp"
#include "tests/support/catch.hpp"

namespace hunch::sample {
namespace {

TextTable stored(const std::string& name) { return read_table(HUNCH_SOURCE_DIR "/tests/runtime/sample/files/" + name); }

std::vector<double> column_of(const TextTable& table, std::string_view header) {
  std::vector<double> values;
  for (long row = 0; row < table.rows(); ++row) values.push_back(table.number(row, table.require(header)));
  return values;
}

TEST_CASE("R-hat, ESS and MCSE are ArviZ's") {
  const TextTable draws = stored("draws.csv"), expected = stored("expected.csv");
  REQUIRE(expected.rows() == 8);
  for (long row = 0; row < expected.rows(); ++row) {
    INFO(expected.text(row, 0));
    const Summary found = Summariser(4, 251).summarise(column_of(draws, expected.text(row, 0)));
    CHECK_THAT(found.rhat, WithinRel(expected.number(row, 1), 1e-8));
    CHECK_THAT(found.ess_bulk, WithinRel(expected.number(row, 2), 1e-8));
    CHECK_THAT(found.ess_tail, WithinRel(expected.number(row, 3), 1e-8));
    CHECK_THAT(found.mcse, WithinRel(expected.number(row, 4), 1e-8));
  }
}

TEST_CASE("chains that are too short or never move have no diagnostics") {
  const Summary brief = Summariser(1, 3).summarise(std::vector<double>{3, -1, 1});
  CHECK(brief.median == 1);
  CHECK(brief.sd == 2);
  CHECK(std::isnan(brief.rhat));
  CHECK(std::isnan(Summariser(2, 10).summarise(std::vector(20, 0.5)).ess_bulk));
}

TEST_CASE("PSIS is ArviZ's, except that a constant score has no k") {
  const TextTable draws = stored("draws.csv"), expected = stored("expected_loo.csv");
  REQUIRE(expected.rows() == 6);
  for (long row = 0; row < expected.rows(); ++row) {
    INFO(expected.text(row, 0));
    PointScores scores(draws.rows());
    for (const double loglik : column_of(draws, expected.text(row, 0))) scores.add(loglik);
    const LeftOut found = scores.leave_out();
    if (expected.text(row, 0) == "loglik_constant") {
      CHECK(std::isnan(found.k));
    } else {
      CHECK_THAT(found.k, WithinAbs(expected.number(row, 1), 1e-8));
    }
    CHECK_THAT(found.elpd, WithinAbs(expected.number(row, 2), 1e-7));
    CHECK_THAT(found.p, WithinAbs(expected.number(row, 3), 1e-7));
  }
}

}  // namespace
}  // namespace hunch::sample
