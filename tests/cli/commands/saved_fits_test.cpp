// Saved fits that look comparable and are not.
#include "tests/support/catch.hpp"
#include "tests/support/console.hpp"

namespace hunch::test {

TEST_CASE("compare says how saved fits were made differently") {
  Console console;
  console.write("m.hunch", R"(
    input y : real
    param centre in [-9, 9] = 0
    model narrow { response y ~ normal(centre, 1) }
    model wide { response y ~ normal(centre, 2) })");
  console.write("d.csv", "subject,y,z\na,1,2\na,2,4\nb,0,1\nb,3,3\nc,-1,0\nc,-3,1\n");
  console.output("fit m.hunch:narrow --data d.csv -o narrow.csv");
  const auto told = [&](const std::string& options) {
    console.output("fit m.hunch:wide --data d.csv -o wide.csv" + options);
    return console.type("compare --fits narrow.csv wide.csv");
  };

  CHECK(told("").err == "Compared on 3 subjects. Every fit is ok.\n");
  CHECK_THAT(told(" --column y=z").err, ContainsSubstring("'narrow' scores 'y' as a density, and 'wide' scores 'z'"));
  CHECK_THAT(told(" --missing 99").err, ContainsSubstring("differ in the option --missing"));
  CHECK_THAT(told(" --jacobian").err, ContainsSubstring("'wide' were made with --jacobian"));
  console.write("wide.csv.record.json", "");
  CHECK_THAT(console.type("compare --fits narrow.csv wide.csv").err,
             ContainsSubstring("warning: wide.csv.record.json cannot be read"));
  const Outcome pooled = told(" --pool");
  CHECK(pooled.status == 1);
  CHECK_THAT(pooled.err, ContainsSubstring("'wide' was fitted with --pool and 'narrow' without"));

  console.output("fit m.hunch --data d.csv --shard 1/2 -o part.csv");
  CHECK_THAT(console.type("compare --fits part.csv").err, ContainsSubstring("only 1 of a job's 2 shards"));
  CHECK_THAT(console.refusal(1, "compare --fits part.csv --by z"), ContainsSubstring("fit with --keep z"));
  CHECK_THAT(console.refusal(2, "compare part.csv"), ContainsSubstring("write --fits part.csv"));
}

}  // namespace hunch::test
