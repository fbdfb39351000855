#include "runtime/analysis/regress/group.hpp"
#include "tests/support/catch.hpp"

namespace hunch::test {

TEST_CASE("In a regression, a family wins if its regressor is best for everyone, however poor its sibling") {
  Regression regression;
  for (const char* const model : {"a", "b", "c", "d"})
    regression.regressors.push_back({.model_name = model, .readout = "r"});
  regression.signals.names = {"Cz"};
  regression.subjects.resize(40);
  for (SubjectEvidence& subject : regression.subjects) {
    for (const double factor : {20.0, -4.0, 19.5, 19.5}) {
      Effect& effect = subject.effects.emplace_back();
      effect.log_bayes_factor = factor;
      effect.point = 0;
    }
  }
  const std::vector<std::string> families{"x=a,b", "y=c,d"};
  const GroupRegression group = select_regressors(regression, choose_rivals(regression.regressors, families), 1);
  CHECK(group.selections[0].xp[0] > 0.98);
  CHECK_THAT(group.selections[0].frequency[2], WithinAbs(1.0 / 43, 1e-6));
}

}  // namespace hunch::test
