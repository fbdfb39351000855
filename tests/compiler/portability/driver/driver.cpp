// Runs a compiled gradient with no runtime, so that it can be cross-compiled. The model has up to eight inputs of two
// levels, and parameters in (0, 1). Usage: driver NUMBER_OF_PARAMETERS
#include <cstdio>
#include <cstdlib>

#include "runtime/kernel/interface.hpp"

extern "C" hunch::kernel::Entry hunch_entry();

int main(int argc, char** argv) {
  using namespace hunch::kernel;
  constexpr int rows = 200;
  constexpr int most = 8;
  constexpr int points = 5;
  const long params = argc == 2 ? std::strtol(argv[1], nullptr, 10) : 0;

  static double cells[most][rows];
  const double* columns[most];
  unsigned noise = 1;
  for (int c = 0; c < most; ++c) {
    for (double& cell : cells[c]) cell = (noise = noise * 1664525U + 1013904223U) >> 31U;
    columns[c] = cells[c];
  }
  unsigned char marks[rows] = {mark::starts_sequence | mark::starts_episode};
  marks[rows - 1] = mark::ends_episode;
  const Series series{.rows = rows, .columns = columns, .marks = marks, .identity = 1};

  double values[points][most];
  double gradients[points][most];
  Run runs[points];
  Run* pack[points];
  for (int i = 0; i < points; ++i) {
    for (int k = 0; k < most; ++k) values[i][k] = (1 + (i + 3 * k) % 7) / 8.0;
    runs[i] = {.series = &series, .params = values[i], .gradient = gradients[i]};
    pack[i] = &runs[i];
  }

  const Entry entry = hunch_entry();
  void* const workspace = entry.open();
  for (int first = 0; first < points; first += entry.width) {
    if (!entry.evaluate(workspace, pack + first, points - first < entry.width ? points - first : entry.width)) return 1;
  }
  entry.close(workspace);
  for (const Run& run : runs) {
    if (run.fault.site >= 0) return 1;
    std::printf("%.17g\n", run.loglik);
    for (int k = 0; k < params; ++k) std::printf("%.17g\n", run.gradient[k]);
  }
  return 0;
}
