#include "runtime/cli/sample_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/analysis/common/text_table.hpp"
#include "runtime/analysis/fit/fit.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/data/output/writer.hpp"
#include "runtime/model/error.hpp"
#include "runtime/report/pages/sample_report.hpp"

namespace hunch::cli {
namespace {

/// Those on which a response of any of the models depends.
std::vector<std::string> names_of_free_params(std::span<const Model> models) {
  std::vector<std::string> names;
  for (const Model& model : models) {
    for (const ParamInfo& param : model.info().params) {
      if (param.free && std::ranges::count(names, param.name) == 0) names.push_back(param.name);
    }
  }
  return names;
}

void write_session_params(RowBlock& row, const GroupPosterior& posterior, std::size_t session,
                          std::span<const std::string> names) {
  const GroupModel& model = posterior.model;
  const std::vector<ParamInfo>& declared = model.model().info().params;
  double lowest_ess = not_available;
  for (const std::string& name : names) {
    std::array cells{not_available, not_available, not_available, not_available};
    if (const auto param = std::ranges::find(model.drawn(), name, &SampledParam::name); param != model.drawn().end()) {
      const sample::Summary& own = posterior.of_session(session, *param);
      cells = {own.mean, own.sd, own.lower, own.upper};
      lowest_ess = std::fmin(lowest_ess, own.ess_bulk);
    } else if (const auto held = std::ranges::find(declared, name, &ParamInfo::name); held != declared.end()) {
      cells[0] = model.held_values()[held - declared.begin()];
    }
    for (const double cell : cells) row.number(cell);
  }
  row.number(lowest_ess);
}

void write_session_scores(RowBlock& row, const GroupPosterior& posterior, std::size_t session) {
  const std::vector<int>& modes = posterior.sampled.modes;
  row.number(modes.empty() ? not_available : modes[session]);
  if (posterior.loo.empty()) {
    for (int cell = 0; cell < 4; ++cell) row.missing();
    return;
  }
  const SessionLoo& loo = posterior.loo[session];
  row.integer(loo.n_responses);
  row.number(loo.elpd);
  row.number(loo.p);
  row.integer(loo.k_high);
}

}  // namespace

void write_posterior_table(const Call& call, std::span<const PosteriorRows> all) {
  if (writes_to_terminal(call)) {
    std::vector<report::Cells> lines{report::posterior_headers()};
    for (const PosteriorRows& rows : all) {
      std::ranges::move(report::posterior_lines(rows.model, rows.names, rows.summaries), std::back_inserter(lines));
    }
    const std::string text = align_cells(lines, 2);
    return write_file("", text.ends_with('\n') ? text : text + '\n');
  }
  TableWriter writer(call.text("--output").value_or(""), report::posterior_headers());
  RowBlock block = writer.block();
  for (const PosteriorRows& rows : all) {
    for (std::size_t r = 0; r < rows.summaries.size(); ++r) {
      const sample::Summary& row = rows.summaries[r];
      block.text(rows.model);
      block.text(rows.names[r]);
      for (const double cell : {row.mean, row.sd, row.lower, row.median, row.upper, row.p_positive, row.mcse,
                                row.ess_bulk, row.ess_tail, row.rhat}) {
        block.number(cell);
      }
      block.end_row();
    }
  }
  writer.append(block);
  writer.finish();
}

void tell_of_posterior(const GroupPosterior& posterior, bool among_others) {
  const std::string lead = among_others ? posterior.model.model().info().name + ": " : "";
  for (const std::string& note : notes_on(posterior)) say(lead + note);
  for (const std::string& doubt : doubts_about(posterior)) warn(lead + doubt);
}

std::vector<std::string> each_headers(std::span<const Model> models, const Study& study, const Dataset& data) {
  std::vector<std::string> headers{"model", "subject"};
  if (study.within) headers.push_back(study.within->column);
  for (const int column : data.kept()) headers.push_back(data.headers()[column]);
  for (const std::string& name : names_of_free_params(models)) {
    for (const char* const suffix : {"", ".se", ".q2.5", ".q97.5"}) headers.push_back(name + suffix);
  }
  headers.insert(headers.end(), {"ess_bulk", "n_modes", "n_responses", "elpd_loo", "p_loo", "k_high"});
  if (study.within) headers.emplace_back(within_header);
  return headers;
}

void check_kept(const Dataset& data) {
  for (long s = 0; s < data.subjects(); ++s) {
    for (const int column : data.kept()) (void)data.constant(s, column);
  }
}

void write_each(const std::string& path, std::span<const Model> models, std::span<const GroupPosterior> all,
                const Dataset& data) {
  const std::vector<std::string> names = names_of_free_params(models);
  TableWriter writer(path, each_headers(models, all.front().model.study(), data));
  RowBlock row = writer.block();
  for (const GroupPosterior& posterior : all) {
    const Study& study = posterior.model.study();
    for (std::size_t n = 0; n < study.sessions.size(); ++n) {
      const Session& session = study.sessions[n];
      row.text(posterior.model.model().info().name);
      row.text(study.subjects[session.subject]);
      if (study.within) row.cell(study.within->labels[session.condition]);
      for (const int column : data.kept()) row.cell(data.constant(static_cast<long>(session.subject), column));
      write_session_params(row, posterior, n, names);
      write_session_scores(row, posterior, n);
      if (study.within) row.text(study.within->column);
      row.end_row();
    }
  }
  writer.append(row);
  writer.finish();
}

Job job_of_draws(Job job, std::size_t table_rows, MergesInto result) {
  job["draws format"] = draws_format;
  job["rows of the table"] = std::to_string(table_rows);
  if (result == MergesInto::table) job["output that it merges into"] = "table";
  return job;
}

void merge_chains(const Call& call, std::span<const std::string> parts, Record record) {
  if (record.job["draws format"] != draws_format || record.models.size() != 1) {
    throw Error(fmt::format("{} holds draws in a format that this version of hunch does not know", parts.front()));
  }
  PosteriorDraws draws;
  for (const std::string& path : parts) {
    PosteriorDraws part = read_draws(read_table(path));
    draws.columns = std::move(part.columns);
    std::ranges::move(part.chains, std::back_inserter(draws.chains));
  }
  const auto rows =
      std::min<std::size_t>(std::strtoul(record.job["rows of the table"].c_str(), nullptr, 10), draws.columns.size());
  const std::vector<sample::Summary> table = summarise_table(draws, rows, 1);
  const bool into_table = record.job.erase("output that it merges into") > 0;
  record.doubts = doubts_about(draws, table);
  record.shard.reset();
  record.merged.assign(parts.begin(), parts.end());
  const auto save = [&](const std::string& path) {
    write_draws(draws, path);
    write_record(path, record);
  };
  if (const auto path = call.text("--save")) save(*path);
  const std::string output = call.text("--output").value_or("");
  if (into_table) {
    write_posterior_table(call, std::array{PosteriorRows{record.models[0], draws.columns, table}});
    for (const char* const part : {"draws format", "rows of the table"}) record.job.erase(part);
    write_record(output, record);
  } else {
    save(output);
  }
  say(fmt::format("merged {} part(s)", parts.size()));
  std::ranges::for_each(record.doubts, warn);
}

}  // namespace hunch::cli
