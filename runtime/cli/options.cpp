#include "runtime/cli/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "runtime/analysis/compare/comparability.hpp"
#include "runtime/cli/job.hpp"
#include "runtime/cli/recorded.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/data/output/record.hpp"
#include "runtime/data/output/writer.hpp"
#include "runtime/data/table/input_file.hpp"
#include "runtime/model/error.hpp"
#include "runtime/model/simplex.hpp"
#include "runtime/platform/console.hpp"
#include "runtime/platform/parallel.hpp"

namespace hunch::cli {
namespace {

using Takes = Option::Takes;

constexpr long most_threads = 1024;
constexpr double most_axis_values = 1e7;

double option_number(const std::string& text, const std::string& context) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !std::isfinite(number)) {
    throw UsageError(fmt::format("{}: '{}' is not a number", context, text));
  }
  return number;
}

/// Evenly spaced, and rounded so that 0:1:11 has 0.3 itself.
std::vector<double> evenly_spaced(double low, double high, long count) {
  std::vector<double> values{low};
  const double noise = 1e-15 * std::max(std::abs(low), std::abs(high));
  for (long i = 1; i + 1 < count; ++i) {
    const double value = std::lerp(low, high, static_cast<double>(i) / static_cast<double>(count - 1));
    values.push_back(std::abs(value) < noise ? 0 : std::strtod(fmt::format("{:.14g}", value).c_str(), nullptr));
  }
  if (count > 1) values.push_back(high);
  return values;
}

GridAxis parse_axis(const std::string& text) {
  const auto [name, list] = split_assignment(text, "--grid NAME=LO:HI:N, or NAME=V1,V2");
  const bool is_range = list.find(':') != std::string::npos;
  std::vector<double> numbers;
  for (const std::string& piece : split_at(list, is_range ? ':' : ',')) {
    numbers.push_back(option_number(piece, "--grid " + text));
  }
  if (!is_range) return {name, numbers};
  const double count = numbers.back();
  const double least = numbers[0] == numbers[1] ? 1 : 2;
  if (numbers.size() != 3 || count != std::floor(count) || count < least || count > most_axis_values) {
    throw UsageError(fmt::format("--grid {}: a range is LO:HI:N, where N is the number of values, from 2 to {:.0f}",
                                 text, most_axis_values));
  }
  return {name, evenly_spaced(numbers[0], numbers[1], static_cast<long>(count))};
}

void refuse_to_replace(const std::string& output, const std::string& input, const char* option) {
  std::error_code absent;
  if (std::filesystem::is_regular_file(output, absent) && std::filesystem::equivalent(output, input, absent)) {
    throw UsageError(fmt::format("-o would replace {}, which {} reads; choose another name", output, option));
  }
}

}  // namespace

Options data_options() {
  return {
      {"--data", Takes::files, "FILE...",
       "Tables with a row for each time step, or a BIDS folder; - is standard input."},
      {"--subject", Takes::one, "COLUMN[,COLUMN]", "The columns that tell subjects apart."},
      {"--subject-per-file", Takes::nothing, "", "Each file is one subject, named after it."},
      {"--subject-table", Takes::one, "FILE", "Joins the columns of a table with a row for each subject."},
      {"--column", Takes::repeated, "NAME=HEADER", "Reads an input, or a column after 'by', from another column."},
      {"--recode", Takes::repeated, "NAME:CELL=LEVEL,...", "Maps an input's cells onto its levels."},
      {"--where", Takes::repeated, "COLUMN=VALUE", "Keeps only the rows that match; also !=, <, <=, > and >=."},
      {"--order", Takes::one, "COLUMN[,COLUMN]", "Sorts each subject's rows by the numbers in these columns."},
      {"--missing", Takes::repeated, "TOKEN", "A further spelling of a missing value."},
      {"--header", Takes::one, "NAME,NAME,...", "Names the columns of files that have no header."},
      {"--sheet", Takes::one, "NAME", "The sheet to read from a workbook, or the struct or vector from a .mat file."},
      {"--encoding", Takes::one, "NAME", "The encoding of text that is not UTF-8, such as windows-1250."},
  };
}

Options keep_option() { return {{"--keep", Takes::repeated, "COLUMN", "Copies a column of the data to the output."}}; }

Options output_option() {
  return {{"-o,--output", Takes::one, "FILE", "Writes a .csv, .tsv, .json, .jsonl or .mat file, not standard output."}};
}

Options set_option() {
  return {{"--set", Takes::repeated, "NAME=VALUE", "Fixes a parameter; a vector's name sets all its entries."}};
}

Options params_option() {
  return {{"--params", Takes::one, "FILE", "Parameters by subject, and by model if it has that column: fit's output."}};
}

Options grid_option() {
  return {{"--grid", Takes::repeated, "NAME=LO:HI:N", "Runs every combination of values; also NAME=V1,V2."}};
}

Options seed_option() { return {{"--seed", Takes::one, "N", "Decides everything random (default 1)."}}; }

Options threads_option() {
  return {{"--threads", Takes::one, "N", "How many threads to use (default: every core). Results are the same."}};
}

DataOptions read_data_options(const Call& call, std::span<const Model> models) {
  if (!call.has("--data")) throw UsageError("give the data with --data FILE...");
  DataOptions options{.files = call.texts("--data"),
                      .subject = call.texts("--subject"),
                      .subject_per_file = call.has("--subject-per-file"),
                      .column = call.texts("--column"),
                      .keep = call.texts("--keep"),
                      .missing = call.texts("--missing"),
                      .header = call.texts("--header"),
                      .recode = call.texts("--recode"),
                      .where = call.texts("--where"),
                      .sheet = call.text("--sheet").value_or(""),
                      .encoding = call.text("--encoding").value_or(""),
                      .order = call.texts("--order"),
                      .subject_table = call.text("--subject-table").value_or("")};
  std::vector<const ModelInfo*> infos;
  for (const Model& model : models) infos.push_back(&model.info());
  check_data_options(options, infos);
  options.per_row = columns_per_row(options, infos);
  return options;
}

Dataset read_data(const Call& call, std::span<const Model> models) {
  Dataset data(read_data_options(call, models));
  // The files within a folder are known only now.
  for (const TextTable& table : data.tables())
    refuse_to_replace(call.text("--output").value_or(""), table.name(), "--data");
  say(data.describe());
  return data;
}

std::vector<Binding> bind_models(const Dataset& data, std::span<const Model> models) {
  std::vector<Binding> bindings;
  std::set<std::string> said;
  for (const Model& model : models) {
    Binding binding(data, model.info(), bindings);
    bindings.push_back(std::move(binding));
    for (const std::string& warning : bindings.back().warnings()) {
      if (said.insert(warning).second) warn(warning);
    }
  }
  return bindings;
}

void require_one_model(const Call& call, std::span<const Model> models) {
  if (models.size() == 1) return;
  std::vector<std::string> names;
  for (const Model& model : models) names.push_back(model.info().name);
  throw UsageError(fmt::format("{} takes one model; choose among {}, as in file.hunch:{}", call.words.at(1),
                               show_list(names), names.front()));
}

std::vector<Setting> read_settings(const Call& call) {
  std::vector<Setting> settings;
  for (const std::string& text : call.texts("--set")) {
    const auto [name, value] = split_assignment(text, "--set NAME=VALUE");
    if (value.find_first_of("=,") != std::string::npos) {
      throw UsageError(
          fmt::format("--set {}: give one number, with a decimal point, and repeat --set for each parameter", text));
    }
    settings.push_back({name, option_number(value, "--set " + text)});
  }
  return settings;
}

ParamOptions read_param_options(const Call& call, std::span<const Model> models) {
  ParamOptions options{.set = read_settings(call)};
  for (const std::string& text : call.texts("--grid")) options.grid.push_back(parse_axis(text));
  if (const auto path = call.text("--params")) {
    options.table = std::make_shared<TextTable>(read_table(*path));
    std::ranges::for_each(recorded_doubts(*path), warn);
  }
  check_param_options(options, models);
  return options;
}

SubjectParams read_fitted_params(const Model& model, const ParamOptions& options) {
  SubjectParams params(model, options);
  std::ranges::for_each(params.warnings(), warn);
  std::vector<std::string> declared;
  for (std::size_t j = 0; !options.table && j < model.info().params.size(); ++j) {
    const ParamInfo& param = model.info().params[j];
    if (param.free && !stays_zero(param) && !params.given(j)) declared.push_back(param.name);
  }
  if (!declared.empty()) {
    warn(fmt::format("model '{}' takes the declared value of {}; for the subjects' own, give --params",
                     model.info().name, show_list(declared)));
  }
  return params;
}

std::uint64_t read_seed(const Call& call) { return call.wide_integer("--seed", 0).value_or(1); }

int read_threads(const Call& call) {
  return static_cast<int>(std::min(call.integer("--threads", 1).value_or(available_threads()), most_threads));
}

std::string read_output_path(const Call& call) {
  std::string path = call.text("--output").value_or("");
  for (const char* const option : {"--data", "--subject-table", "--params", "--posterior", "--fits", "--signal-file"}) {
    for (const std::string& input : call.texts(option)) refuse_to_replace(path, input, option);
  }
  (void)read_shard(call);
  check_output_path(path);
  claim_output(path);
  return path;
}

bool writes_to_terminal(const Call& call) { return call.text("--output").value_or("-") == "-" && is_terminal(stdout); }

void record_output(const Call& call, std::span<const Model> models, const Dataset* data,
                   std::span<const TextTable> other, std::span<const Record::File> arrays) {
  const auto path = call.text("--output");
  if (!path || !is_ordinary_output(*path)) return;
  Record record{.version = HUNCH_VERSION, .command = call.words, .seed = read_seed(call)};
  for (const Model& model : models) record.add(model.info());
  if (data != nullptr) record.add(data->tables());
  for (const Model& model : models) {
    if (data != nullptr && !model.info().responses.empty())
      record.responses[model.info().name] = describe_responses(*data, model.info());
  }
  record.add(other);
  record.data.insert(record.data.end(), arrays.begin(), arrays.end());
  record.job = describe_job(call, models, data, other);
  record.shard = read_shard(call);
  if (record.shard) record.shard->hash = hash_of_file(*path);
  write_record(*path, record);
}

std::span<const TextTable> tables_of(const ParamOptions& options) {
  return {options.table.get(), options.table ? 1U : 0U};
}

void say(const std::string& text) { std::fputs((text + "\n").c_str(), stderr); }

void warn(const std::string& text) { say("warning: " + text); }

}  // namespace hunch::cli
