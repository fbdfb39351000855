#include "runtime/analysis/common/stream_lines.hpp"

#include <exception>

namespace hunch {
namespace {

/// A run that underflows starts again in wide numbers, and only its last pass over the rows counts.
struct LineFlusher {
  const double* cells = nullptr;
  const TakeLines* take = nullptr;
  int passes = 0;
  int wanted_pass = 0;
  std::exception_ptr failure;

  /// No exception may cross the compiled model.
  static void flush(void* context, long first, long count) {
    auto& self = *static_cast<LineFlusher*>(context);
    if (first == 0) ++self.passes;
    if (self.passes != self.wanted_pass || self.failure) return;
    try {
      (*self.take)(first, count, self.cells);
    } catch (...) {
      self.failure = std::current_exception();
    }
  }
};

}  // namespace

void stream_lines(Evaluator& evaluator, kernel::Run& run, std::span<double> buffer, long capacity,
                  const TakeLines& take) {
  LineFlusher flusher{.cells = buffer.data(), .take = &take};
  const bool fits = run.series->rows <= capacity;
  run.lines = {buffer.data(), capacity, fits ? nullptr : &LineFlusher::flush, &flusher};
  evaluator.evaluate({&run, 1});
  if (run.fault.site < 0 && fits) {
    take(0, run.series->rows, buffer.data());
  } else if (run.fault.site < 0) {
    // Lines that are written cannot be taken back, so the first evaluation was only a rehearsal.
    flusher.wanted_pass = 2 * flusher.passes;
    evaluator.evaluate({&run, 1});
  }
  run.lines = {};
  if (flusher.failure) std::rethrow_exception(flusher.failure);
}

}  // namespace hunch
