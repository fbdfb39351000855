// The models in models/, each written to press on a few sentences of the language. HUNCH_ONLY=NAME tries one of them.
#include <cstdlib>
#include <filesystem>
#include <set>

#include "compiler/check/load.hpp"
#include "tests/reference/comparison.hpp"
#include "tests/support/catch.hpp"

namespace hunch::reference {

TEST_CASE("generated code agrees with the reference evaluator on awkward models") {
  const std::filesystem::directory_iterator folder(HUNCH_SOURCE_DIR "/tests/reference/models");
  const char* const only = std::getenv("HUNCH_ONLY");
  int turn = setting("HUNCH_RANDOM_SEED", 0);
  for (const std::filesystem::path& file : std::set<std::filesystem::path>(begin(folder), end(folder))) {
    for (const typed::Model& model : load_models(file)) {
      ++turn;
      if (only != nullptr && model.name != only && file.stem() != only) continue;
      INFO(file.filename().string() << ":" << model.name);
      std::string faults;
      CHECK_NOTHROW([&] {
        // The seed chooses between forward and reverse mode.
        const int seed = file.stem() == "sparse" ? 4 * turn : file.stem() == "reversed" ? 4 * turn + 2 : turn;
        const Comparison comparison(model, seed, turn % 5 == 0 ? Build::divided : Build::quick);
        faults = comparison.faults_in_turn(seed) + (comparison.has_results() ? "" : "every job fails");
      }());
      INFO(faults);
      CHECK(faults.empty());
    }
  }
}

}  // namespace hunch::reference
