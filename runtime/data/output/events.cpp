#include "runtime/data/output/events.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "runtime/data/output/matlab_arrays.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/data/output/writer.hpp"

namespace hunch {
namespace {

std::vector<Events::Modulator> regressors_of(const Events& events) {
  std::vector<Events::Modulator> all = events.modulators;
  if (!events.with_unmodulated) return all;
  all.insert(all.begin(),
             {events.condition, "Each event, with a modulation of 1.", std::vector(events.onsets.size(), 1.0)});
  return all;
}

void write_bids_events(const Events& events, const std::string& table, const std::string& sidecar) {
  const std::vector<Events::Modulator> regressors = regressors_of(events);
  TableWriter writer(table, {"onset", "duration", "trial_type", "modulation"});
  RowBlock row = writer.block();
  for (std::size_t i = 0; i < events.onsets.size(); ++i) {
    for (const Events::Modulator& regressor : regressors) {
      row.number(events.onsets[i]);
      row.number(events.durations[i]);
      row.text(regressor.name);
      row.number(regressor.values[i]);
      row.end_row();
    }
  }
  writer.append(row);
  writer.finish();

  nlohmann::ordered_json json;
  json["onset"] = {{"Description", "The start of the event."}, {"Units", "s"}};
  json["duration"] = {{"Description", "The length of the event."}, {"Units", "s"}};
  json["trial_type"]["Description"] = "The regressor that the row belongs to.";
  for (const Events::Modulator& regressor : regressors)
    json["trial_type"]["Levels"][regressor.name] = regressor.description;
  json["modulation"]["Description"] = "The regressor's value for the event.";
  write_file(sidecar, json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

void write_fsl_events(const Events& events, const std::vector<std::string>& paths) {
  auto path = paths.begin();
  for (const Events::Modulator& regressor : regressors_of(events)) {
    std::string text;
    for (std::size_t i = 0; i < events.onsets.size(); ++i) {
      text += fmt::format("{}\t{}\t{}\n", events.onsets[i], events.durations[i], regressor.values[i]);
    }
    write_file(*path++, text);
  }
}

/// SPM's file of multiple conditions, with one condition.
void write_spm_events(const Events& events, const std::string& path) {
  const std::size_t count = events.modulators.size();
  const auto row_of = [](const std::vector<double>& values) {
    return matlab::make_numbers(nullptr, {1, values.size()}, values.data());
  };
  std::array fields{
      matlab::make_cells("name", {1, count},
                         [&](std::size_t i) { return matlab::make_text(events.modulators[i].name); }),
      matlab::make_cells("param", {1, count}, [&](std::size_t i) { return row_of(events.modulators[i].values); }),
      matlab::make_cells("poly", {1, count}, [&](std::size_t) { return row_of({1}); })};
  std::array variables{
      matlab::make_cells("names", {1, 1}, [&](std::size_t) { return matlab::make_text(events.condition); }),
      matlab::make_cells("onsets", {1, 1}, [&](std::size_t) { return row_of(events.onsets); }),
      matlab::make_cells("durations", {1, 1}, [&](std::size_t) { return row_of(events.durations); }),
      matlab::make_struct("pmod", fields)};
  write_file(path, matlab::file_of(variables.size(), [&](std::size_t i) { return std::move(variables.at(i)); }));
}

}  // namespace

std::vector<std::string> event_paths(const Events& events, EventFormat format, const std::string& stem) {
  if (format == EventFormat::bids) return {stem + "_events.tsv", stem + "_events.json"};
  if (format == EventFormat::spm) return {stem + "_conditions.mat"};
  std::vector<std::string> paths;
  for (Events::Modulator& regressor : regressors_of(events)) {
    std::ranges::replace_if(
        regressor.name, [](char c) { return std::string_view(R"(/\:*?"<>| )").find(c) != std::string_view::npos; },
        '_');
    paths.push_back(fmt::format("{}_{}.txt", stem, regressor.name));
  }
  return paths;
}

void write_events(const Events& events, EventFormat format, const std::string& stem) {
  const std::vector<std::string> paths = event_paths(events, format, stem);
  switch (format) {
    case EventFormat::bids: return write_bids_events(events, paths[0], paths[1]);
    case EventFormat::fsl: return write_fsl_events(events, paths);
    case EventFormat::spm: return write_spm_events(events, paths[0]);
  }
}

}  // namespace hunch
