#include <algorithm>

#include "tests/cli/commands/fixtures.hpp"

namespace hunch::test {
namespace {

struct Scanned : Console {
  Scanned() {
    write("sum.hunch", R"(
      input x : real
      param gain in [0, 9] = 1
      memory sum_so_far start 0 step prev(sum_so_far) + (if known(x) then x else 0)
      readout scaled = gain * x
      readout running = sum_so_far)");
    write("gains.csv", "subject,gain\nann,2\nbob,1\n");
    write("trials.csv",
          "subject,run,onset,length,x\n"
          "ann,1,0,1,1\nann,1,4,2,NA\nann,1,8,3,3\nann,2,1,1,5\nann,2,NA,1,1\nann,2,9,1,2\nbob,1,2,1,4\nbob,1,6,1,0\n");
  }

  [[nodiscard]] Texts files_in(const std::string& folder) const {
    Texts names;
    for (const auto& entry : std::filesystem::directory_iterator(path(folder)))
      names.push_back(entry.path().filename().string());
    std::ranges::sort(names);
    return names;
  }
};

}  // namespace

TEST_CASE_METHOD(Scanned, "export writes each run's events, centred over those that are left", "[export]") {
  const std::string command = "export sum.hunch --data trials.csv --params gains.csv --run run ";
  const Outcome outcome = type(command + "--duration length -o bids");
  CHECK_THAT(outcome.err, says("6 events of 3 runs in bids; 2 rows left out"));
  CHECK(Printed(outcome.out).numbers("n_left_out") == Numbers{1, 1, 0});
  CHECK(read("bids/sub-ann_task-sum_run-1_events.tsv") ==
        "onset\tduration\ttrial_type\tmodulation\n0\t1\tscaled\t-2\n0\t1\trunning\t-1."
        "5\n8\t3\tscaled\t2\n8\t3\trunning\t1.5\n");
  CHECK_THAT(read("bids/sub-ann_task-sum_run-1_events.json"),
             says("The readout scaled of the model sum, less its mean"));
  CHECK_THAT(read("bids/export.record.json"), says("gains.csv"));

  // The observer learns from a row that is left out, and on from one run to the next.
  output(command + "--as fsl --raw --duration 0.5 --readout running --unmodulated outcome --task offers -o fsl");
  CHECK(read("fsl/sub-ann_task-offers_run-2_running.txt") == "1\t0.5\t9\n9\t0.5\t12\n");
  CHECK(read("fsl/sub-ann_task-offers_run-2_outcome.txt") == "1\t0.5\t1\n9\t0.5\t1\n");
  CHECK(files_in("fsl").size() == 7);
}

TEST_CASE_METHOD(Scanned, "the files of a BIDS folder are the runs, and are never replaced", "[export]") {
  for (const char* const name : {"ses-a_task-t_run-1", "ses-b_task-t_run-1"}) {
    write(std::string("study/sub-01/func/sub-01_") + name + "_events.tsv", "onset\tx\n0\t1\n5\t2\n");
  }
  const std::string command = "export sum.hunch --data study --readout scaled ";
  output(command + "--as fsl -o out");
  CHECK(files_in("out") ==
        Texts{"export.record.json", "sub-01_ses-a_task-t_run-1_scaled.txt", "sub-01_ses-b_task-t_run-1_scaled.txt"});
  CHECK_THAT(refusal(2, command + "-o study/sub-01/func"), says("would replace"));
  CHECK(files_in("study/sub-01/func").size() == 2);
}

TEST_CASE_METHOD(Scanned, "a subject's name stays within the folder, and is never taken for another's", "[export]") {
  write("odd.csv", "subject,onset,x\n../../up,0,1\n/tmp/a b,0,1\nZoë,0,1\n");
  const std::string command = "export sum.hunch --readout scaled --as fsl -o deep/out --data ";
  CHECK_THAT(type(command + "odd.csv").err, says("readout 'scaled' is constant"));
  CHECK(files_in("deep") == Texts{"out"});
  CHECK(files_in("deep/out") == Texts{"export.record.json", "sub-Zou00eb_task-sum_scaled.txt",
                                      "sub-tmpab_task-sum_scaled.txt", "sub-up_task-sum_scaled.txt"});
  write("alike.csv", "subject,onset,x\n1.10,0,1\n11.0,0,1\n");
  CHECK_THAT(refusal(1, command + "alike.csv"), says("would be called sub-110_task-sum, like that of '1.10'"));
}

TEST_CASE_METHOD(Scanned, "a run or a session among the subject's columns makes no other person", "[export]") {
  write("twice.csv", "subject,session,run,onset,x\n1,1,1,0,1\n1,2,1,0,1\n");
  output("export sum.hunch --readout scaled --as fsl -o out --data twice.csv --subject subject,session,run --run run");
  CHECK(files_in("out") ==
        Texts{"export.record.json", "sub-1_ses-1_task-sum_run-1_scaled.txt", "sub-1_ses-2_task-sum_run-1_scaled.txt"});
}

TEST_CASE_METHOD(Scanned, "export names times that cannot be right", "[export]") {
  const std::string command = "export sum.hunch -o out --data ";
  CHECK_THAT(refusal(1, command + "trials.csv"),
             says("trials.csv:5: the onset goes back from 8 to 1") && says("--run"));
  CHECK(!has("out"));
  CHECK_THAT(refusal(2, command + "trials.csv --run run --duration=-1"), says("from 0 up"));
  CHECK_THAT(refusal(2, command + "trials.csv --as afni"), says("bids, fsl or spm"));
  write("ms.csv", "onset,x\n0,1\n4000,2\n8000,4\n");
  CHECK_THAT(type(command + "ms.csv").err, says("milliseconds") && says("mean correlation of 1.00"));
  CHECK_THAT(type(command + "trials.csv --run run --duration 2000").err, says("--duration is in milliseconds"));
}

}  // namespace hunch::test
