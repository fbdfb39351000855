#include "runtime/data/dataset/bids.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/input_file.hpp"
#include "runtime/data/table/unicode.hpp"
#include "runtime/model/error.hpp"

namespace hunch {
namespace {

std::vector<std::string> find_event_files(const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<std::string> paths;
  try {
    for (const fs::directory_entry& subject : fs::directory_iterator(folder)) {
      if (!subject.path().filename().string().starts_with("sub-") || !subject.is_directory()) continue;
      for (const fs::directory_entry& file :
           fs::recursive_directory_iterator(subject, fs::directory_options::follow_directory_symlink)) {
        if (std::string path = file.path().string(); bids_subject_of(path)) paths.push_back(std::move(path));
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("cannot read {}: {}", error.path1().empty() ? folder : error.path1().string(),
                            error.code().message()));
  }
  // By name, since a subject's runs may lie in the folders of several modalities.
  std::ranges::sort(paths);
  std::ranges::stable_sort(paths, naturally_before, file_stem);
  std::ranges::stable_sort(paths, naturally_before, bids_run_of);
  return paths;
}

/// task and offers, run and 2, of sub-01_task-offers_run-2_events.tsv.
std::vector<std::pair<std::string, std::string>> labels_in_name(const std::string& path) {
  std::string name = tidy_text(file_stem(path));
  std::ranges::replace(name, '_', ',');
  std::vector<std::pair<std::string, std::string>> labels;
  for (const std::string& piece : split_commas(name)) {
    const std::size_t dash = piece.find('-');
    if (dash == 0 || dash == std::string::npos || piece.starts_with("sub-")) continue;
    labels.emplace_back(piece.substr(0, dash), piece.substr(dash + 1));
  }
  return labels;
}

bool has_second_line(std::string_view bytes) {
  return bytes.find_first_not_of(" \t\r\n", bytes.find_first_of("\r\n")) != std::string_view::npos;
}

}  // namespace

std::optional<std::string> bids_subject_of(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename().string();
  if (!name.starts_with("sub-") || !name.ends_with("_events.tsv")) return std::nullopt;
  return tidy_text(name.substr(0, name.find('_')));
}

std::string bids_run_of(const std::string& path) {
  std::string name = bids_subject_of(path).value_or("");
  for (const auto& [key, label] : labels_in_name(path)) {
    if (key == "ses" || key == "task" || key == "run") name += fmt::format("_{}-{}", key, label);
  }
  return name;
}

std::vector<TextTable> read_bids_events(const std::string& folder, const ReadOptions& options,
                                        std::vector<std::string>& notes) {
  const std::vector<std::string> paths = find_event_files(folder);
  std::vector<std::string> keys;
  for (const std::string& path : paths) {
    for (const auto& [key, label] : labels_in_name(path)) {
      if (std::ranges::count(keys, key) == 0) keys.push_back(key);
    }
  }
  std::vector<TextTable> tables;
  std::vector<std::string> empty;
  for (const std::string& path : paths) {
    std::string bytes = read_file_bytes(path);
    if (!has_second_line(bytes) && !is_foreign_file(bytes)) {
      empty.push_back(path);
      continue;
    }
    TextTable& table = tables.emplace_back(parse_table(std::move(bytes), path, options));
    table.fill_column(bids_subject_header, bids_subject_of(path).value_or(""));
    if (!table.find("datatype"))
      table.fill_column("datatype", std::filesystem::path(path).parent_path().filename().string());
    const auto labels = labels_in_name(path);
    std::map<std::string, std::string> by_key(labels.begin(), labels.end());
    for (const std::string& key : keys) {
      if (!table.find(key)) table.fill_column(key, by_key[key]);
    }
  }
  if (!empty.empty()) {
    notes.push_back(
        fmt::format("{} with no events left out, first {}", show_count(std::ssize(empty), "file"), empty[0]));
  }
  if (!tables.empty()) return tables;
  throw Error(
      fmt::format("cannot read {}: it is a folder, and no BIDS data set with events in sub-*/**/*_events.tsv\n"
                  "  hint: name the files in it, as in folder/*.csv",
                  folder));
}

}  // namespace hunch
