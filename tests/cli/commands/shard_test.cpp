#include <fmt/format.h>

#include "tests/cli/commands/fixtures.hpp"

namespace hunch::test {
namespace {

struct Sharded : Bandit {
  const std::string fit = "fit bandit.hunch --data many.csv --keep group";

  Sharded() { output("simulate bandit.hunch:learner --data design.csv --subjects 7 -o many.csv"); }

  void in_three(const std::string& command, const std::string& extension = "csv") {
    for (const int shard : {1, 2, 3}) output(fmt::format("{0} --shard {1}/3 -o {1}.{2}", command, shard, extension));
  }
};

}  // namespace

TEST_CASE_METHOD(Sharded, "merged shards are the unsharded output", "[shard]") {
  const std::string command =
      GENERATE("fit bandit.hunch --data many.csv --keep group", "run bandit.hunch --data many.csv --grid alpha=0.1,0.2",
               "run bandit.hunch:learner --data many.csv --summary");
  in_three(command);
  CHECK(output("merge 3.csv 1.csv 2.csv 2.csv.record.json") == output(command));
  for (const std::string extension : {".csv", ".tsv", ".json"}) {
    output("merge 1.csv 2.csv 3.csv -o merged" + extension);
    output(command + " -o whole" + extension);
    CHECK(read("merged" + extension) == read("whole" + extension));
  }
}

TEST_CASE_METHOD(Sharded, "merging a recovery also gives its summary", "[shard]") {
  const std::string recover = "recover bandit.hunch --data design.csv --subjects 10 --evidence aic";
  in_three(recover, "tsv");
  const Outcome whole = type(recover);
  const Outcome merged = type("merge 1.tsv 2.tsv 3.tsv");
  CHECK(merged.out == whole.out);
  CHECK_THAT(merged.err, says(whole.err.substr(whole.err.find("Parameter recovery"))));
}

TEST_CASE_METHOD(Bandit, "merge leaves awkward cells as they are", "[shard]") {
  write("odd.csv", "subject,note,choice\n\"a,b\",\"one\nbiased,\"\"two\"\"\",left\n=1+1,x,left\n007,,right\n");
  const std::string run = "run bandit.hunch:biased --data odd.csv --keep note";
  for (const std::string shard : {"1", "2"}) output(run + " --shard " + shard + "/2 -o " + shard + ".csv");
  CHECK(output("merge 1.csv 2.csv") == output(run));
}

TEST_CASE_METHOD(Sharded, "merge names the parts that are missing, changed or from another job", "[shard]") {
  in_three(fit);
  output(fit + " --shard 2/3 --seed 2 -o seed.csv");
  output(fit + " --shard 2/4 -o four.csv");
  output(fit + " -o whole.csv");
  const auto merge = [&](const std::string& parts) { return refusal(1, "merge -o merged.csv " + parts); };
  CHECK_THAT(merge("1.csv"), says("missing: shard 2/3, 3/3"));
  CHECK_THAT(merge("seed.csv 1.csv 3.csv"), says("seed.csv is from another job") && says("in the option --seed"));
  CHECK_THAT(merge("1.csv four.csv 3.csv"), says("in the number of shards") && says("--shard 2/3"));
  CHECK_THAT(merge("1.csv 2.csv 2.csv 3.csv"), says("both shard 2/3"));
  CHECK_THAT(merge("whole.csv many.csv design.csv"), says("whole.csv was not made with") && says("design.csv lacks"));
  CHECK_THAT(refusal(2, "merge 1.csv 2.csv 3.csv -o 1.csv"), says("would replace"));
  write("2.csv", read("2.csv").substr(0, 300));
  CHECK_THAT(merge("1.csv 2.csv 3.csv"), says("2.csv has changed"));
  CHECK_FALSE(has("merged.csv"));
}

TEST_CASE_METHOD(Sharded, "--shard refuses what could not be merged", "[shard]") {
  for (const char* const shard : {"0/3", "4/3", "2", "a/b", "1/3/5"}) {
    CHECK_THAT(refusal(2, fit + " --shard " + shard), says("K/N"));
  }
  CHECK_THAT(refusal(2, fit + " --shard 1/8"), says("more shards (8) than subjects (7)"));
  CHECK_THAT(refusal(2, fit + " --shard 1/2 --pool"), says("--pool"));
  CHECK_THAT(refusal(2, fit + " --shard 1/2 -o part.json"), says(".csv or .tsv"));
}

TEST_CASE_METHOD(Sharded, "the sbatch script takes its shard from the job array", "[shard]") {
  const auto array = [&](const char* task, const char* first, const char* last, const char* step, const char* count) {
    environment = {{"SLURM_ARRAY_TASK_ID", task},   {"SLURM_ARRAY_TASK_MIN", first},   {"SLURM_ARRAY_TASK_MAX", last},
                   {"SLURM_ARRAY_TASK_STEP", step}, {"SLURM_ARRAY_TASK_COUNT", count}, {"HUNCH", HUNCH_PROGRAM}};
  };
  for (const char* const task : {"0", "2", "4"}) {
    array(task, "0", "4", "2", "3");
    Texts words = split_text("parts " + fit, ' ');
    words.insert(words.begin(), {"bash", HUNCH_SOURCE_DIR "/runtime/jobs/hunch.sbatch"});
    REQUIRE(run(words).status == 0);
  }
  CHECK(output("merge parts/part-0.csv parts/part-2.csv parts/part-4.csv") == output(fit));
  // Shard 2 is task 2's, and the others are done by an array with a gap and by a lone task.
  for (const auto& [task, shard] : {std::pair("1", "--shard slurm/3"), std::pair("9", "--shard=3/3")}) {
    array(task, "1", "9", "1", "2");
    Texts words = split_text("parts " + fit + " " + shard, ' ');
    words.insert(words.begin(), {"bash", HUNCH_SOURCE_DIR "/runtime/jobs/hunch.sbatch"});
    REQUIRE(run(words).status == 0);
  }
  CHECK(output("merge parts/part-1.csv parts/part-2.csv parts/part-3.csv") == output(fit));
  CHECK_THAT(refusal(2, fit + " --shard slurm/3"), says("this is task 9"));
  array("3", "3", "4", "1", "2");
  CHECK_THAT(type(fit + " --shard slurm").err, says("use --shard slurm/N"));
  array("3", "1", "7", "1", "3");
  CHECK_THAT(refusal(2, fit + " --shard slurm"), says("no gaps"));
  array("", "", "", "", "");
  CHECK_THAT(refusal(2, fit + " --shard slurm"), says("SLURM_ARRAY_TASK_ID"));
}

}  // namespace hunch::test
