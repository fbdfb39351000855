// Runs a model on every subject at every point of a grid.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/common/settings.hpp"
#include "runtime/data/dataset/binding.hpp"
#include "runtime/model/model.hpp"

namespace hunch {

struct RunSubject {
  std::string name;
  OwnedSeries series;
  std::vector<double> params;                  ///< Before the grid is applied.
  std::function<std::string(long row)> where;  ///< The file and line of a row, counted from 0. May be empty.
};

/// The subjects of a data set, which must outlive them.
[[nodiscard]] std::vector<RunSubject> run_subjects(const Dataset& data, const Binding& binding,
                                                   const SubjectParams& params);

/// The message for a run of that subject that failed.
[[nodiscard]] std::string explain_fault(const Model& model, const RunSubject& subject, const kernel::Run& run);

/// The warning about Runner::out_of_iterations.
[[nodiscard]] std::string warn_of_iterations(const Model& model, std::span<const std::string> subjects);

/// Some rows of one run. The cells last only as long as the call that gives them.
struct Readouts {
  long subject = 0;
  long point = 0;
  long first = 0;
  long count = 0;
  const double* cells = nullptr;  ///< count × ModelInfo::readouts
};

struct RunSummary {
  long subject = 0;
  long point = 0;
  long n_responses = 0;
  double loglik = 0;
  std::span<const double> summaries;
};

struct RunOptions {
  Purpose purpose = Purpose::readouts;  ///< Or Purpose::summaries.
  int threads = 1;
  /// How many bytes of readouts the threads may hold between them.
  std::size_t memory = std::size_t{256} << 20;
};

/// Starts building the entry point, if the grid alone decides which one it is.
void prepare_to_run(const Model& model, const Grid& grid, Purpose purpose);

/// The runs of one model, by subject and then by point, in batches that threads can share out.
class Runner {
 public:
  /// Starts building the entry point.
  Runner(Model model, std::vector<RunSubject> subjects, Grid grid, const RunOptions& options);
  Runner(Runner&&) noexcept;
  ~Runner();

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const std::vector<RunSubject>& subjects() const { return subjects_; }
  [[nodiscard]] const Grid& grid() const { return grid_; }

  /// Waits for the entry point, and returns the number of batches.
  long divide();
  /// Each gives a batch's results in order, and throws Error at the first run that fails. Calls with different
  /// `thread` may overlap.
  void readouts(long batch, int thread, const std::function<void(const Readouts&)>& take);
  void summaries(long batch, int thread, const std::function<void(const RunSummary&)>& take);

  /// Of a summary whose log likelihood is not finite: the first row that makes it so.
  [[nodiscard]] long first_infinite_row(long subject, long point) const;

  /// The subjects, in the batches that are done, whose `estimate` ran out of iterations.
  [[nodiscard]] std::vector<std::string> out_of_iterations() const;

  /// Does every batch. `take` is called from several threads at once.
  void all_readouts(const std::function<void(const Readouts&)>& take);

 private:
  struct Worker;
  Worker& load(long batch, int thread);
  void check(Worker& worker, const kernel::Run& run, long subject) const;

  Model model_;
  std::vector<RunSubject> subjects_;
  Grid grid_;
  RunOptions options_;
  long cells_per_thread_ = 0;
  long runs_held_ = 1;  ///< How many runs a thread has the memory for.
  Lanes lanes_ = Lanes::one;
  std::vector<long> starts_;  ///< Of the batches, in runs; and then the end.
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace hunch
