#include "tests/reference/evaluator/reference.hpp"

#include <cmath>
#include <limits>

#include "tests/reference/evaluator/interpreter.hpp"

namespace hunch::reference {
namespace {

constexpr double absent = std::numeric_limits<double>::quiet_NaN();

std::vector<double> output_cells(Interpreter& observer, const typed::Model& model,
                                 const std::vector<typed::Output>& outputs, int row) {
  std::vector<double> cells;
  for (const typed::Output& output : outputs) {
    const typed::Let& let = model.lets[output.let];
    const Value value = observer.evaluate(*let.body, {row});
    for (const Real cell : value.cells) {
      if (std::isnan(cell)) throw Failure("NaN");
      cells.push_back(static_cast<double>(cell));
    }
    if (value.missing()) cells.insert(cells.end(), cell_count(model, let.type), absent);
  }
  return cells;
}

Vector row_scores(Interpreter& observer, const typed::Model& model, const Rows& rows, int row) {
  Vector scores(model.responses.size(), absent);
  if ((rows.marks[row] & kernel::mark::held_out) != 0) return scores;
  for (int i = 0; i < std::ssize(scores); ++i) {
    const typed::Likelihood& response = model.responses[i];
    if (observer.evaluate(*response.subject, {row}).missing() || !observer.holds(response.when, row)) continue;
    const Value score = observer.score(i, row);
    if (score.missing()) throw Failure("a response whose distribution is missing, or half a pair");
    // A choice has the score of its time too.
    scores[i] = 0 <= response.partner && response.partner < i ? 0 : score.number();
  }
  return scores;
}

Real total_score(Interpreter& observer, const typed::Model& model, const Rows& rows) {
  Real total = 0;
  for (int row = 0; row < std::ssize(rows.marks); ++row) {
    for (const Real score : row_scores(observer, model, rows, row)) total += std::isnan(score) ? 0 : score;
  }
  return total;
}

}  // namespace

Results evaluate(const typed::Model& model, const Rows& rows, const std::vector<double>& params,
                 kernel::Purpose purpose) {
  Results results;
  Interpreter observer(model, rows, params);
  try {
    for (int row = 0; row < std::ssize(rows.marks); ++row) {
      observer.observe(row);
      if (purpose == kernel::Purpose::readouts) {
        results.readouts.push_back(output_cells(observer, model, model.readouts, row));
      } else {
        const Vector scores = row_scores(observer, model, rows, row);
        results.scores.emplace_back(scores.begin(), scores.end());
      }
    }
    if (purpose == kernel::Purpose::summaries) results.summaries = output_cells(observer, model, model.summaries, 0);
    if (purpose != kernel::Purpose::readouts) results.loglik = static_cast<double>(total_score(observer, model, rows));
  } catch (const Failure& failure) {
    results.failure = failure.what();
  }
  return results;
}

long double loglik(const typed::Model& model, const Rows& rows, const std::vector<double>& params) {
  Interpreter observer(model, rows, params);
  try {
    return total_score(observer, model, rows);
  } catch (const Failure&) {
    return absent;
  }
}

}  // namespace hunch::reference
