// The small record, beside an output file, of how it was made.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/data/table/table.hpp"
#include "runtime/model/info.hpp"

namespace hunch {

/// What a command's results depend on, part by part: "models", "data", "option --seed" and so on, mostly as hashes.
using Job = std::map<std::string, std::string>;

struct Shard {
  long index = 1;  ///< From 1.
  long count = 1;
  std::string hash;  ///< Of the file that it wrote.

  static constexpr long most = 100'000;
  [[nodiscard]] bool valid() const { return index >= 1 && index <= count && count <= most; }
};

struct Record {
  struct File {
    std::string path;
    std::string hash;
  };

  std::string version;               ///< hunch's own.
  std::vector<std::string> command;  ///< Word by word.
  std::uint64_t seed = 1;
  std::vector<std::string> models;
  /// By model, the columns that it scores, and how: "'choice' as a mass".
  std::map<std::string, std::string> responses;
  std::vector<File> sources, data;
  Job job;
  std::optional<Shard> shard;
  std::vector<std::string> merged;  ///< The parts, if `hunch merge` joined what the command made.
  std::vector<std::string> doubts;  ///< About the chains behind it, for whatever reads it later to repeat.

  void add(const ModelInfo& model);
  /// Takes Dataset::tables(), or the tables of --params and --fits.
  void add(std::span<const TextTable> tables);
};

/// Writes `output`.record.json, unless `output` is standard output, a device or a pipe.
void write_record(const std::string& output, const Record& record);
/// Nothing if `output` has no record that this version can read.
[[nodiscard]] std::optional<Record> read_record(const std::string& output);

}  // namespace hunch
