// Whole analyses of data that is kept beside the checkout. The long ones run with `test_fitting [slow]`.
#include <algorithm>

#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

struct WithSharedData : Console {
  /// Makes it the folder `shared` of the sandbox.
  bool found() {
    const std::filesystem::path folder = HUNCH_SOURCE_DIR "/../shared";
    if (!std::filesystem::exists(folder / "data")) {
      WARN("skipped: there is no " << folder);
      return false;
    }
    std::filesystem::create_directory_symlink(folder, path("shared"));
    return true;
  }
};

TEST_CASE_METHOD(WithSharedData, "The moral task is fitted, ranked and tested", "[.slow]") {
  if (!found()) return;
  output("fit models/moral.hunch --data shared/science/split-inputs/moral.csv -o fits.csv");
  const Printed fits(read("fits.csv"));
  const Printed truth(read("shared/science/split-inputs/moral-truth.csv"));
  REQUIRE(truth.rows.size() == 40);
  for (const std::string& subject : truth.texts("subject")) {
    CAPTURE(subject);
    CHECK(fits.where("model", "full").where("subject", subject).numbers("loglik").at(0) >=
          truth.where("subject", subject).numbers("loglik").at(0));
  }
  const Printed ranking = table("compare --fits fits.csv --against integrated");
  REQUIRE(ranking.texts("model") == Texts{"full", "integrated", "split_only", "hgf"});
  CHECK(ranking.numbers("n_params") == Numbers{5, 3, 3, 4});
  CHECK(ranking.numbers("bic")[0] == std::ranges::min(ranking.numbers("bic")));
  CHECK(ranking.numbers("pxp")[0] > 0.99);
  CHECK(ranking.numbers("df")[0] == 80);
  CHECK(ranking.numbers("p")[0] < 1e-6);
}

TEST_CASE_METHOD(WithSharedData, "Held-out blocks favour the change-point model, as published", "[.slow]") {
  if (!found()) return;
  const Printed ranking = table(
      "compare models/tracking.hunch:change_point,delta_rule --data shared/data/probability-tracking/trials.csv "
      "--holdout block --evidence heldout");
  CHECK(ranking.numbers("loglik_heldout")[0] > ranking.numbers("loglik_heldout")[1]);
  CHECK(ranking.numbers("loglik_heldout")[0] < ranking.numbers("loglik")[0]);
  CHECK(ranking.numbers("pxp")[0] > 0.99);
}

}  // namespace
}  // namespace hunch::test
