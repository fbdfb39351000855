#include "runtime/analysis/sample/loo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/analysis/common/progress.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/parallel.hpp"
#include "runtime/sample/psis.hpp"

namespace hunch {
namespace {

/// The scores of one session's rows under each draw, a pack of draws at a time.
class RowScorer {
 public:
  RowScorer(const GroupModel& model, const PosteriorDraws& draws)
      : model_(&model), draws_(&draws), evaluator_(model.model(), Purpose::predictions, Lanes::points) {}

  SessionLoo leave_out(std::size_t session) {
    const long rows = model_->study().sessions[session].series.rows();
    const std::size_t responses = model_->model().info().responses.size();
    std::vector<sample::PointScores> points(rows, sample::PointScores(draws_->size()));
    std::vector<long> scored(rows);
    for (std::size_t first = 0; first < draws_->size(); first += runs_.size()) {
      run_pack(session, first, rows * 2 * responses);
      for (long row = 0; row < rows; ++row) {
        for (const kernel::Run& run : runs_) {
          double loglik = 0;
          long count = 0;
          for (std::size_t response = 0; response < responses; ++response) {
            const double score = run.lines.cells[2 * (row * responses + response)];
            if (std::isnan(score)) continue;
            loglik += score;
            ++count;
          }
          points[row].add(loglik);
          scored[row] = std::max(scored[row], count);
        }
      }
    }
    SessionLoo loo;
    for (long row = 0; row < rows; ++row) {
      if (scored[row] == 0) continue;
      const sample::LeftOut point = points[row].leave_out();
      loo = {loo.n_responses + scored[row], loo.points + 1, loo.elpd + point.elpd, loo.p + point.p,
             loo.k_high + (point.k > sample::highest_sound_k(draws_->size()) ? 1 : 0)};
    }
    return loo;
  }

 private:
  void run_pack(std::size_t index, std::size_t first, std::size_t cells) {
    const Session& session = model_->study().sessions[index];
    const std::vector<double>& held = model_->held_values();
    runs_.resize(std::min<std::size_t>(evaluator_.width(), draws_->size() - first));
    params_.resize(runs_.size() * held.size());
    lines_.resize(runs_.size() * cells);
    for (std::size_t r = 0; r < runs_.size(); ++r) {
      double* const params = params_.data() + r * held.size();
      std::ranges::copy(held, params);
      for (const SampledParam& param : model_->drawn())
        params[param.index] = draws_->at(first + r, param.column_of(index));
      runs_[r] = {.series = &session.series.series(),
                  .params = params,
                  .lines = {lines_.data() + r * cells, session.series.rows()}};
    }
    evaluator_.evaluate(runs_);
    for (const kernel::Run& run : runs_) {
      if (run.fault.site < 0) continue;
      std::string place = fmt::format("subject '{}'", model_->study().name_of(session));
      if (session.where && run.fault.row >= 0) place += fmt::format(" ({})", session.where(run.fault.row));
      throw Error(model_->model().explain(run, place));
    }
  }

  const GroupModel* model_;
  const PosteriorDraws* draws_;
  Evaluator evaluator_;
  std::vector<kernel::Run> runs_;
  std::vector<double> params_, lines_;
};

}  // namespace

void prepare_to_leave_out(const Model& model) { model.prefetch(Purpose::predictions, Lanes::points); }

std::vector<SessionLoo> leave_rows_out(const GroupModel& model, const PosteriorDraws& draws, int threads) {
  std::vector<SessionLoo> sessions(model.study().sessions.size());
  Progress progress("leave out rows of " + model.model().info().name, std::ssize(sessions));
  parallel_for(
      std::ssize(sessions), threads, [&] { return RowScorer(model, draws); },
      [&](RowScorer& scorer, long session) {
        sessions[session] = scorer.leave_out(session);
        progress.advance();
      });
  return sessions;
}

SessionLoo total_loo(std::span<const SessionLoo> sessions) {
  SessionLoo sum;
  for (const SessionLoo& one : sessions) {
    sum = {sum.n_responses + one.n_responses, sum.points + one.points, sum.elpd + one.elpd, sum.p + one.p,
           sum.k_high + one.k_high};
  }
  return sum;
}

}  // namespace hunch
