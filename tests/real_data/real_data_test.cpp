// Whole analyses of people's data. README.md says where it comes from.
#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "runtime/data/table/table.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {
namespace {

/// The folder of HUNCH_REAL_DATA is `real` in the sandbox.
struct WithRealData : Console {
  WithRealData() {
    const char* const named = std::getenv("HUNCH_REAL_DATA");
    const std::filesystem::path folder = named == nullptr ? "" : named;
    INFO("HUNCH_REAL_DATA is " << folder);
    REQUIRE(std::filesystem::is_directory(folder));
    std::filesystem::create_directory_symlink(std::filesystem::absolute(folder), path("real"));
  }
};

TEST_CASE_METHOD(WithRealData, "published data sets open as they are") {
  int opened = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path("real"))) {
    if (entry.path().extension() != ".csv" && entry.path().extension() != ".dat") continue;
    CAPTURE(entry.path());
    const TextTable opens = read_table(entry.path());
    CHECK(opens.notes().empty());
    CHECK(opens.where(opens.rows() - 1) == entry.path().string() + ":" + std::to_string(opens.rows() + 1));
    ++opened;
  }
  CHECK(opened > 0);
}

TEST_CASE_METHOD(WithRealData, "in recorded EEG, the evidence peaks where the oddball effect is largest") {
  // The recording is six separate runs.
  write("runs.hunch", "import \"models/dirichlet.hunch\"\nmodel sp extends dc_sp { reset by run }\n");
  const Printed result = table(
      "regress runs.hunch --data real/oddball-eeg/visual.csv --recode stimulus:1=low,2=high --exclude reject "
      "--signals TP9_m94:TP10_781 --grid tau=0:1:21");
  const Numbers evidence = result.numbers("log_bayes_factor");
  const auto peak = std::ranges::max_element(evidence);
  CHECK(result.texts("signal").at(peak - evidence.begin()) == "TP9_313");
  CHECK(*peak > 20);
}

TEST_CASE_METHOD(WithRealData, "held-out blocks favour the change-point model, as published") {
  const Printed ranking = table(
      "compare models/tracking.hunch:change_point,delta_rule --data real/probability-tracking/trials.csv "
      "--holdout block --evidence heldout");
  CHECK(ranking.numbers("loglik_heldout")[0] > ranking.numbers("loglik_heldout")[1]);
  CHECK(ranking.numbers("loglik_heldout")[0] < ranking.numbers("loglik")[0]);
  CHECK(ranking.numbers("pxp")[0] > 0.99);
}

}  // namespace
}  // namespace hunch::test
