#include "runtime/analysis/common/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

namespace hunch {
namespace {

constexpr const char* erase_line = "\r\033[K";
constexpr std::chrono::milliseconds redraw_interval{200};

}  // namespace

Progress::Progress(std::string label, long total)
    : label_(std::move(label)), total_(total), on_terminal_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (drawn_ != start_) std::fputs(erase_line, stderr);
}

void Progress::advance(long steps) {
  if (!on_terminal_) return;
  const std::lock_guard lock(mutex_);
  done_ += steps;
  const auto now = Clock::now();
  if (now - drawn_ < redraw_interval) return;
  drawn_ = now;
  const double seconds = std::chrono::duration<double>(now - start_).count();
  std::fputs((erase_line + progress_line(label_, done_, total_, seconds)).c_str(), stderr);
}

std::string progress_line(const std::string& label, long done, long total, double seconds) {
  constexpr int width = 24;
  const double share = total > 0 ? std::min(1.0, static_cast<double>(done) / static_cast<double>(total)) : 1;
  const std::string bar(static_cast<std::size_t>(share * width), '#');
  std::string line = fmt::format("{} [{:{}}] {}/{}", label, bar, width, done, total);
  if (share == 0) return line;
  const double left = std::ceil(seconds * (1 - share) / share);
  return line + (left < 120 ? fmt::format(", {:.0f} s left", left) : fmt::format(", {:.0f} min left", left / 60));
}

}  // namespace hunch
