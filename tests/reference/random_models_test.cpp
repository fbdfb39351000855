// HUNCH_RANDOM_MODELS=N tries N models in place of a few, starting from the seed HUNCH_RANDOM_SEED.
#include <numeric>
#include <string>
#include <vector>

#include "compiler/emit/emit.hpp"
#include "compiler/passes/plan.hpp"
#include "tests/reference/comparison.hpp"
#include "tests/reference/generator/random_model.hpp"
#include "tests/support/catch.hpp"

namespace hunch::reference {
namespace {

std::vector<int> seeds(int usual_count) {
  std::vector<int> all(setting("HUNCH_RANDOM_MODELS", usual_count));
  std::iota(all.begin(), all.end(), setting("HUNCH_RANDOM_SEED", 0));
  return all;
}

}  // namespace

TEST_CASE("random models pass the checks, are turned into C++ and have a reverse mode") {
  const int seed = GENERATE(from_range(seeds(100)));
  const std::string text = random_model(seed);
  INFO("seed " << seed << "\n" << text);
  const typed::Model model = checked(text);
  CHECK_NOTHROW(generate(model));
  CHECK(make_plan(model, {}, Derivatives::reverse).gradient.has_value());
}

TEST_CASE("generated code agrees with the reference evaluator on random models") {
  const int seed = GENERATE(from_range(seeds(model_families)));
  const std::string text = random_model(seed);
  INFO("seed " << seed << "\n" << text);
  const Build build = seed < 3 ? Build::optimised : seed % 5 < 2 ? Build::divided : Build::quick;
  const std::string faults = Comparison(checked(text), seed, build).faults_in_turn(seed);
  INFO(faults);
  CHECK(faults.empty());
}

}  // namespace hunch::reference
