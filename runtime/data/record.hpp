// The small record, beside an output file, of how it was made.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/data/table.hpp"
#include "runtime/model/info.hpp"

namespace hunch {

struct Record {
  struct File {
    std::string path;
    std::string hash;
  };

  std::string version;               ///< hunch's own.
  std::vector<std::string> command;  ///< Word by word.
  std::uint64_t seed = 1;
  std::vector<std::string> models;
  std::vector<File> sources, data;

  void add(const ModelInfo& model);
  /// Takes Dataset::tables(), or the tables of --params and --fits.
  void add(std::span<const TextTable> tables);
};

/// Writes `output`.record.json, unless `output` is standard output, a device or a pipe.
void write_record(const std::string& output, const Record& record);

}  // namespace hunch
