#include "runtime/cli/program.hpp"
#include "runtime/model/linked.hpp"

namespace hunch {

int fitter_main(int argc, const char* const* argv, const LinkedModel& linked) {
  return cli::run_fitter(argc, argv, load_linked(linked));
}

}  // namespace hunch
