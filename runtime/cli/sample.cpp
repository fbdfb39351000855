#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "runtime/cli/commands.hpp"
#include "runtime/cli/job.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/cli/recorded.hpp"
#include "runtime/cli/reporting.hpp"
#include "runtime/cli/resume.hpp"
#include "runtime/cli/sample_options.hpp"
#include "runtime/cli/sample_output.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/data/output/writer.hpp"
#include "runtime/model/error.hpp"
#include "runtime/report/pages/sample_report.hpp"

namespace hunch::cli {
namespace {

/// The call, as if it wrote only `path`. Where its other outputs go is no part of the job.
Call writing_only(Call call, const std::string& path) {
  for (const char* const option : {"--each", "--save"}) call.values.erase(option);
  call.values["-o"] = call.values["--output"] = {path};
  return call;
}

/// With several models, draws.csv becomes draws.MODEL.csv.
std::string path_of_draws(const std::string& given, std::span<const Model> models, std::size_t model) {
  if (models.size() == 1) return given;
  std::filesystem::path path(given);
  return path.replace_extension(models[model].info().name + path.extension().string()).string();
}

void check_sample_outputs(const Call& call, std::span<const Model> models) {
  std::vector<std::pair<std::string, std::string>> outputs{{"-o", read_output_path(call)}};
  if (const auto path = call.text("--each")) outputs.emplace_back("--each", *path);
  for (std::size_t m = 0; call.has("--save") && m < models.size(); ++m) {
    outputs.emplace_back("--save", path_of_draws(*call.text("--save"), models, m));
  }
  std::vector<std::pair<std::string, std::string>> taken;
  for (const char* const option : {"--data", "--subject-table", "--posterior"}) {
    for (const std::string& input : call.texts(option)) taken.emplace_back(option, input);
  }
  for (const auto& [option, path] : outputs) {
    if (option != "-o" && (path.empty() || path == "-")) {
      throw UsageError(fmt::format("{} needs a file: standard output is for the table", option));
    }
    if (!is_ordinary_output(path)) continue;
    for (const auto& [other, theirs] : taken) {
      std::error_code unreadable;
      const auto place = [&](const std::string& name) {
        return std::filesystem::weakly_canonical(std::filesystem::absolute(name, unreadable), unreadable);
      };
      if (place(path) != place(theirs) && !std::filesystem::equivalent(path, theirs, unreadable)) continue;
      throw UsageError(
          fmt::format("{} would replace {}, which is given to {}; choose another name", option, path, other));
    }
    (void)read_output_path(writing_only(call, path));
    taken.emplace_back(option, path);
  }
}

void refuse_together(const Call& call, const std::string& option, std::initializer_list<const char*> others,
                     const std::string& why) {
  for (const char* const other : others) {
    if (call.has(option) && call.has(other))
      throw UsageError(fmt::format("{} cannot go with {}: {}", other, option, why));
  }
}

ChainOptions read_chains_of_shard(const Call& call, std::span<const Model> models) {
  refuse_together(call, "--posterior",
                  {"--chains", "--warmup", "--draws", "--acceptance", "--save", "--resume", "--shard"},
                  "it takes saved draws, and makes none");
  refuse_together(call, "--shard", {"--each", "--report", "--figures"},
                  "it needs all the chains; merge them with --save FILE, and then repeat this with --posterior FILE");
  if (models.size() > 1 && (call.has("--shard") || call.has("--posterior"))) {
    throw UsageError("a file of draws holds one model; name it as FILE.hunch:NAME");
  }
  ChainOptions options = read_chain_options(call);
  const auto shard = read_shard(call);
  if (!shard) return options;
  if (shard->count > options.chains) {
    throw UsageError(fmt::format("--shard: there are more shards ({}) than chains ({}); raise --chains", shard->count,
                                 options.chains));
  }
  const long first = options.chains * (shard->index - 1) / shard->count;
  const long last = options.chains * shard->index / shard->count;
  options.draws = options.draws.value_or(options.batch);
  say(fmt::format("shard {}/{}: chains {} to {} of {}, with {} draws each", shard->index, shard->count, first + 1, last,
                  options.chains, *options.draws));
  options.first_chain = first + 1;
  options.chains = last - first;
  return options;
}

Sampled read_saved_draws(const TextTable& table, const Job& job) {
  if (const auto record = read_record(table.name())) {
    check_draws_format(*record, table.name());
    Job theirs = record->job, ours = job;
    for (Job* const each : {&theirs, &ours}) {
      std::erase_if(*each, [](const auto& part) {
        constexpr std::array apart{"option --chains", "option --warmup", "option --draws",    "option --acceptance",
                                   "option --seed",   "option --keep",   "option --posterior"};
        const bool matters = part.first == "models" || part.first == "data" || part.first.starts_with("option ");
        return !matters || std::ranges::count(apart, part.first) > 0;
      });
    }
    if (theirs != ours) {
      warn(fmt::format("this call differs in {} from the one that saved {}", differences(theirs, ours), table.name()));
    }
  }
  return {.draws = read_draws(table)};
}

void save_draws(const Call& call, const std::string& path, const GroupModel& model, const PosteriorDraws& draws,
                const Dataset& data, MergesInto result) {
  write_draws(draws, path);
  record_output(writing_only(call, path), {&model.model(), 1}, &data);
  if (auto record = is_ordinary_output(path) ? read_record(path) : std::nullopt) {
    record->job = job_of_draws(std::move(record->job), model.table_rows(), result);
    // A shard's chains are judged once they are merged.
    if (!call.has("--shard")) record->doubts = doubts_about(draws, summarise_table(draws, model.table_rows(), 1));
    write_record(path, *record);
  }
}

/// The draws are kept beside -o or, without it, beside --save.
Resumable make_resumable(const Call& call, std::span<const Model> models, const GroupModel& first,
                         const Dataset& data) {
  const bool by_table = is_ordinary_output(call.text("--output").value_or("")) || !call.has("--save");
  Call own = writing_only(call, call.text(by_table ? "--output" : "--save").value_or(""));
  Job job = describe_job(own, models, &data);
  if (!by_table || call.has("--shard")) {
    job = job_of_draws(std::move(job), first.table_rows(), by_table ? MergesInto::table : MergesInto::draws);
  }
  // A job with a report is never taken for finished. Nor is one whose other files that one file cannot vouch for.
  if (call.has("--each") || call.has("--save")) own.values["--report"] = {""};
  return {own, std::move(job)};
}

void write_posteriors(const Call& call, std::span<const Model> models, std::span<const GroupPosterior> all,
                      const Dataset& data, std::span<const TextTable> saved) {
  std::vector<std::string> doubts;
  for (const GroupPosterior& posterior : all) {
    const std::string lead = all.size() > 1 ? fmt::format("for '{}', ", posterior.model.model().info().name) : "";
    for (const std::string& doubt : doubts_about(posterior.sampled.draws, posterior.table()))
      doubts.push_back(lead + doubt);
  }
  if (const auto path = call.text("--each")) {
    write_each(*path, models, all, data);
    record_output(writing_only(call, *path), models, &data, saved);
    record_doubts(*path, doubts);
  }
  std::vector<PosteriorRows> rows;
  for (const GroupPosterior& posterior : all) {
    rows.push_back({posterior.model.model().info().name, posterior.model.columns(), posterior.table()});
  }
  write_posterior_table(call, rows);
  record_output(writing_only(call, call.text("--output").value_or("")), models, &data, saved);
  record_doubts(call.text("--output").value_or(""), doubts);
  for (const GroupPosterior& posterior : all) tell_of_posterior(posterior, all.size() > 1);
}

int do_sample(const Call& call) {
  const std::vector<Model> models = call.models();
  const ChainOptions chains = read_chains_of_shard(call, models);
  check_sample_outputs(call, models);
  const Reporter reporter(call);
  const Dataset data = read_data(call, models);
  const std::vector<Binding> bindings = bind_models(data, models);
  std::vector<GroupModel> groups = read_group_models(call, models, data, bindings);
  if (const auto path = call.text("--each")) {
    check_kept(data);
    (void)TableWriter(*path, each_headers(models, groups.front().study(), data));
  } else if (call.has("--keep")) {
    warn("--keep copies columns to the file of --each, and there is none");
  }
  if (call.text("--save").value_or("").ends_with(".mat")) {
    warn(
        "a .mat file cannot keep the names of the draws, so hunch will not read it back; for --posterior, save a .csv "
        "file");
  }
  std::vector<TextTable> saved;
  if (const auto path = call.text("--posterior")) saved.push_back(read_table(*path));
  Resumable resumable = make_resumable(call, models, groups.front(), data);
  if (const auto status = resumable.finished_before()) return *status;

  const bool with_loo = (call.has("--each") || reporter.wanted()) && !call.has("--prior-only");
  for (const GroupModel& group : groups) {
    if (saved.empty()) prepare_to_sample(group);
    if (with_loo) prepare_to_leave_out(group.model());
  }
  const ChainWork work{read_threads(call), true, store_in(resumable)};
  std::vector<GroupPosterior> all;
  for (std::size_t m = 0; m < groups.size(); ++m) {
    Sampled sampled = saved.empty() ? sample_posterior(groups[m], chains, work)
                                    : read_saved_draws(saved[0], describe_job(writing_only(call, ""), models, &data));
    if (const auto path = call.text("--save")) {
      save_draws(call, path_of_draws(*path, models, m), groups[m], sampled.draws, data, MergesInto::draws);
    }
    if (!call.has("--shard")) {
      all.push_back(summarise_posterior(std::move(groups[m]), std::move(sampled), with_loo, work.threads));
    } else if (call.has("--output") || !call.has("--save")) {
      save_draws(call, call.text("--output").value_or(""), groups[m], sampled.draws, data, MergesInto::table);
    }
  }
  if (!all.empty()) write_posteriors(call, models, all, data, saved);
  if (reporter.wanted()) {
    report::Page page = reporter.page(models, &data);
    for (const GroupPosterior& posterior : all) report::report_posterior(page, posterior, work.threads);
    reporter.write(page);
  }
  resumable.finish();
  return 0;
}

Options options_of_sample() {
  using Takes = Option::Takes;
  return {
      {"--prior-only", Takes::nothing, "", "Leaves the responses out, to show what the priors imply."},
      {"--each", Takes::one, "FILE", "Writes each subject's estimates and leave-one-out score."},
      {"--save", Takes::one, "FILE", "Writes every draw."},
      {"--posterior", Takes::one, "FILE", "Takes the draws that --save wrote, in place of sampling."},
      {"--resume", Takes::nothing, "", "Goes on from the draws that an interrupted call with this -o or --save kept."},
      {"--shard", Takes::one, "K/N|slurm", "Draws the Kth of N shares of the chains, for 'hunch merge'."},
  };
}

}  // namespace

Command sample_command() {
  return {.name = "sample",
          .summary = "Samples the posterior of a group, its effects and its subjects.",
          .operands = "MODEL...",
          .options = data_options() + group_options() + set_option() + chain_options() + output_option() +
                     options_of_sample() + keep_option() + report_options() + seed_option() + threads_option(),
          .examples = {"model.hunch --data trials.csv --effect group --each people.csv --report posterior.html",
                       "model.hunch --data trials.csv --effect alpha:age --common lapse --save draws.csv",
                       "model.hunch --data trials.csv --within session"},
          .action = do_sample,
          .in_fitter = true};
}

}  // namespace hunch::cli
