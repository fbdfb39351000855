// A progress bar on standard error.
#pragma once

#include <chrono>
#include <mutex>
#include <string>

namespace hunch {

/// Shows nothing unless standard error is a terminal and the work takes a while, and leaves nothing behind. Safe to
/// use from several threads.
class Progress {
 public:
  Progress(std::string label, long total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(long steps = 1);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  long total_;
  long done_ = 0;
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
  std::mutex mutex_;
};

/// One state of the bar, such as "fit [#####     ] 48/96, 3 s left".
[[nodiscard]] std::string progress_line(const std::string& label, long done, long total, double seconds);

}  // namespace hunch
