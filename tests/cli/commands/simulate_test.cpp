#include <algorithm>

#include "tests/cli/commands/fixtures.hpp"

namespace hunch::test {

TEST_CASE_METHOD(Bandit, "simulate keeps the design, and adds what it draws", "[simulate]") {
  output("simulate bandit.hunch:learner --data design.csv -o drawn.csv");
  const Printed drawn(read("drawn.csv"));
  const Printed design(read("design.csv"));
  CHECK(drawn.headers == Texts{"subject", "group", "better", "choice", "reward"});
  for (const std::string& header : design.headers) CHECK(drawn.texts(header) == design.texts(header));
  CHECK(table("run bandit.hunch:learner --data drawn.csv --summary").numbers("n_responses") == Numbers{120, 120, 120});
}

TEST_CASE_METHOD(Bandit, "a subject's draws depend on the seed and on that subject alone", "[simulate]") {
  const std::string simulate = "simulate bandit.hunch:learner --data design.csv";
  const Printed all = table(simulate + " --threads 1");
  CHECK(all.rows == table(simulate + " --threads 3 --seed 1").rows);
  CHECK(all.where("subject", "bob").rows == table(simulate + " --where subject=bob").rows);
  CHECK(all.where("subject", "bob").texts("choice") != all.where("subject", "cy").texts("choice"));
  CHECK(all.rows != table(simulate + " --seed 2").rows);
}

TEST_CASE_METHOD(Bandit, "subjects take the designs in turn, each with its own parameters", "[simulate]") {
  const std::string simulate = "simulate bandit.hunch:biased ";
  CHECK(table(simulate + "--data design.csv --subjects 5").where("subject", "5").texts("group") == Texts(120, "b"));

  write("fits.csv", "subject,bias\ncy,0.9\nbob,0.1\nann,0.9\n");
  const Printed again = table(simulate + "--data design.csv --subjects 5 --params fits.csv");
  CHECK(again.where("subject", "ann_2").where("choice", "right").rows.size() > 90);
  CHECK(again.where("subject", "bob_2").where("choice", "left").rows.size() > 90);

  write("coin.hunch", "input choice : 0..1\nparam bias in [0, 1] = 0.5\nresponse choice ~ bernoulli(bias)");
  const std::string undesigned = "simulate coin.hunch --rows 1 --params fits.csv";
  CHECK(table(undesigned).texts("subject") == Texts{"cy", "bob", "ann"});
  CHECK_THAT(refusal(1, undesigned + " --subjects 4"), says("has only 3"));
}

TEST_CASE_METHOD(Bandit, "old choices and their outcomes are drawn again, and missed ones stay missed", "[simulate]") {
  std::string old = "subject,better,key,reward\n";
  for (int row = 0; row < 200; ++row) old += row % 4 == 3 ? "s,left,,\n" : "s,left,R,0\n";
  write("old.csv", old);
  output("simulate bandit.hunch:learner --data old.csv --column choice=key --recode choice:L=left,R=right -o new.csv");
  const Printed drawn(read("new.csv"));
  CHECK(drawn.texts("key") == drawn.texts("choice"));
  CHECK(drawn.where("choice", "NA").texts("reward") == Texts(50, "NA"));
  CHECK(drawn.where("choice", "left").where("reward", "1").rows.size() > 80);
  CHECK(table("run bandit.hunch:learner --data new.csv --summary").numbers("n_responses") == Numbers{150});
  CHECK_THAT(refusal(1, "simulate bandit.hunch:learner --data old.csv --column choice=kee"), says("kee"));
}

TEST_CASE_METHOD(Console, "a false `when` keeps the cell, and outcomes are replayed only if vouched for",
                 "[simulate]") {
  write("forced.hunch", R"(
    input free : bool
    input choice : 1..2
    input prize : real
    memory gain start 0 step prev(gain) + choice * prize
    response choice ~ point(if prev(gain) < 0 then 1 else 2) when free
    reset by block)");
  write("old.csv", "block,free,choice,prize\n1,no,1,1\n1,yes,1,-1\n1,yes,2,0.5\n2,yes,1,0\n");
  CHECK_THAT(refusal(1, "simulate forced.hunch --data old.csv"), says("--replay prize"));
  CHECK_THAT(refusal(2, "simulate forced.hunch --data old.csv --replay prise"), says("prize"));
  const Printed drawn = table("simulate forced.hunch --data old.csv --replay prize");
  CHECK(drawn.numbers("choice") == Numbers{1, 2, 1, 2});
  CHECK(drawn.numbers("prize") == Numbers{1, -1, 0.5, 0});
}

TEST_CASE_METHOD(Console, "with no data, the output has every column that run needs", "[simulate]") {
  output("simulate models/tracking.hunch:change_point --subjects 2 --rows 30 -o drawn.csv");
  CHECK(Printed(read("drawn.csv")).headers == Texts{"subject", "block", "outcome", "estimate", "nineteenths"});
  CHECK(table("run models/tracking.hunch:change_point --data drawn.csv --summary").numbers("n_responses") ==
        Numbers{30, 30});
}

TEST_CASE_METHOD(Bandit, "simulate refuses what it cannot draw", "[simulate]") {
  CHECK_THAT(refusal(2, "simulate bandit.hunch --rows 5"), says("learner, biased"));
  CHECK_THAT(refusal(2, "simulate bandit.hunch:biased"), says("--rows"));
  CHECK_THAT(refusal(2, "simulate bandit.hunch:biased --rows 5 --data design.csv"), says("leave out --rows"));
  CHECK_THAT(refusal(1, "simulate bandit.hunch:learner --rows 5"), says("nothing supplies 'better'"));
  write("whole.hunch", "input y : 0..1\ntable t -> 0..1 = uniform\nobserve y ~ t\nestimate t each subject");
  CHECK_THAT(refusal(1, "simulate whole.hunch --rows 5"), says("each subject"));
}

}  // namespace hunch::test
