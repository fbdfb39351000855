#include "runtime/cli/resume.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "runtime/analysis/common/progress.hpp"
#include "runtime/cli/job.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/data/table/input_file.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/console.hpp"

namespace hunch::cli {
namespace {

Job with_shard(Job job, const std::optional<Shard>& shard) {
  job["shard"] = shard ? fmt::format("{}/{}", shard->index, shard->count) : "";
  return job;
}

/// Without the options that only say what to make of the fits.
Job fitting_part(Job job) {
  for (const std::string option : {"--evidence", "--by", "--family", "--against"}) job.erase("option " + option);
  return job;
}

/// The exit status of the job that wrote this output, unless the output has changed since.
std::optional<int> status_of_output(const std::string& path, const Record& record) {
  using std::filesystem::last_write_time;
  const bool changed = record.shard ? record.shard->hash != hash_of_file(path)
                                    : last_write_time(path) > last_write_time(path + ".record.json");
  if (changed) return std::nullopt;
  try {
    const TextTable table = read_table(path);
    const std::optional<int> status = table.find("status");
    for (long row = 0; status && row < table.rows(); ++row) {
      if (table.text(row, *status) == status_name(FitStatus::failed)) return 1;
    }
    return 0;
  } catch (const Error&) {
    return std::nullopt;
  }
}

void refuse_if_changed(const std::string& path, const Job& earlier_whole, const Job& whole) {
  Job earlier = fitting_part(earlier_whole), job = fitting_part(whole);
  earlier.erase("version");
  job.erase("version");
  if (earlier == job) return;
  throw Error(
      fmt::format("cannot resume: {} changed since {} was written\n  hint: undo the change, or leave out "
                  "--resume to start afresh",
                  differences(earlier, job), path));
}

/// Gives the name of the copy.
std::string copy_aside(const std::string& path) {
  for (int number = 1;; ++number) {
    std::string copy = fmt::format("{}.{}", path, number);
    if (std::filesystem::exists(std::filesystem::symlink_status(copy))) continue;
    write_file(copy, read_file_bytes(path));
    return copy;
  }
}

std::atomic<bool> has_kept_fits = false;

const char* pointer_to_resume() {
  return has_kept_fits ? "\ninterrupted; repeat the command with --resume to go on from the finished work\n" : "";
}

}  // namespace

Options resume_option() {
  return {
      {"--resume", Option::Takes::nothing, "", "Goes on from the fits that an interrupted call with this -o kept."}};
}

Resumable::Resumable(const Call& call, Job job) : resuming_(call.has("--resume")) {
  const std::string output = call.text("--output").value_or("");
  if (!is_ordinary_output(output)) {
    if (resuming_) throw UsageError("--resume needs -o FILE, beside which the finished fits are kept");
    return;
  }
  job = with_shard(std::move(job), read_shard(call));
  Journal& journal = journal_.emplace(output + ".partial");
  if (journal.size() == 0) {
    const auto record = resuming_ && std::filesystem::exists(output) ? read_record(output) : std::nullopt;
    if (record) refuse_if_changed(output, with_shard(record->job, record->shard), job);
    // A report needs more of each fit than the table has.
    if (record && with_shard(record->job, record->shard) == job && !call.has("--report") && !call.has("--figures")) {
      finished_before_ = status_of_output(output, *record);
    }
    if (finished_before_) {
      say(fmt::format("{} is already finished{}; to make it again, leave out --resume", output,
                      finished_before_ == 0 ? "" : ", with fits that failed"));
    }
  } else if (resuming_) {
    refuse_if_changed(journal.path(), journal.job(), job);
    say(fmt::format("resuming from {} finished {}(s)", journal.size(), call.words.at(1) == "sample" ? "part" : "fit"));
    if (const auto made_by = journal.job().find("version");
        made_by != journal.job().end() && made_by->second != job["version"]) {
      warn(fmt::format("they were made by hunch {}; to have all from this version, leave out --resume",
                       made_by->second));
    }
  } else if (fitting_part(journal.job()) == fitting_part(job)) {
    warn(fmt::format("starting afresh; --resume would go on from the {} fit(s) in {}", journal.size(), journal.path()));
  } else {
    warn(fmt::format("the {} fit(s) of another job are moved to {}; to resume that job, rename it to {}",
                     journal.size(), copy_aside(journal.path()), journal.path()));
  }
  if (journal.size() == 0 || (!resuming_ && fitting_part(journal.job()) != fitting_part(job))) journal.restart(job);
  has_kept_fits = journal.size() > 0;
  say_when_interrupted(pointer_to_resume);
}

std::vector<Fit> Resumable::fit(const std::string& label, const Model& model, std::span<const FitSubject> subjects,
                                const FitOptions& options, int threads) {
  const auto key = [&](long subject) { return fmt::format("{} {}", subject, label); };
  FitBatch batch{.threads = threads, .finished = std::vector<std::optional<Fit>>(subjects.size())};
  for (long i = 0; resuming_ && journal_ && i < std::ssize(subjects); ++i) batch.finished[i] = journal_->find(key(i));
  Progress progress(label, std::ranges::count_if(batch.finished, [](const auto& fit) { return !fit; }));
  batch.report = [&](long subject, const Fit& fit) {
    has_kept_fits = journal_.has_value();
    if (journal_) journal_->add(key(subject), fit);
    progress.advance();
  };
  return fit_subjects(model, subjects, options, batch);
}

std::vector<double> Resumable::compute(const std::string& label, const std::function<std::vector<double>()>& work) {
  if (auto kept = resuming_ && journal_ ? journal_->find_numbers(label) : std::nullopt) return std::move(*kept);
  std::vector<double> numbers = work();
  has_kept_fits = journal_.has_value();
  if (journal_) journal_->add_numbers(label, numbers);
  return numbers;
}

void Resumable::finish() {
  has_kept_fits = false;
  if (journal_) journal_->restart({});
  journal_.reset();
}

}  // namespace hunch::cli
