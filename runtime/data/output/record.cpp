#include "runtime/data/output/record.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "runtime/data/output/output_file.hpp"
#include "runtime/data/table/input_file.hpp"

namespace hunch {
namespace {

constexpr int record_format = 1;

nlohmann::ordered_json json_files(const std::vector<Record::File>& files) {
  auto list = nlohmann::ordered_json::array();
  for (const Record::File& file : files) list.push_back({{"path", file.path}, {"xxh128", file.hash}});
  return list;
}

nlohmann::ordered_json record_as_json(const Record& record) {
  nlohmann::ordered_json json{{"format", record_format},         {"version", record.version},
                              {"command", record.command},       {"seed", record.seed},
                              {"models", record.models},         {"sources", json_files(record.sources)},
                              {"data", json_files(record.data)}, {"job", record.job}};
  if (!record.responses.empty()) json["responses"] = record.responses;
  if (const auto& shard = record.shard) {
    json["shard"] = {{"index", shard->index}, {"count", shard->count}, {"xxh128", shard->hash}};
  }
  if (!record.merged.empty()) json["merged"] = record.merged;
  if (!record.doubts.empty()) json["warnings"] = record.doubts;
  return json;
}

std::optional<Record> record_from_json(const nlohmann::json& json) {
  if (json.at("format") != record_format) return std::nullopt;
  Record record;
  json.at("version").get_to(record.version);
  json.at("command").get_to(record.command);
  json.at("seed").get_to(record.seed);
  json.at("models").get_to(record.models);
  json.at("job").get_to(record.job);
  for (const auto& file : json.at("sources")) record.sources.push_back({file.at("path"), file.at("xxh128")});
  for (const auto& file : json.at("data")) record.data.push_back({file.at("path"), file.at("xxh128")});
  if (json.contains("responses")) json.at("responses").get_to(record.responses);
  if (json.contains("merged")) json.at("merged").get_to(record.merged);
  if (json.contains("warnings")) json.at("warnings").get_to(record.doubts);
  if (!json.contains("shard")) return record;
  const auto& stored = json.at("shard");
  const Shard& shard = record.shard.emplace(Shard{stored.at("index"), stored.at("count"), stored.at("xxh128")});
  return shard.valid() ? std::optional(record) : std::nullopt;
}

}  // namespace

void Record::add(const ModelInfo& model) {
  models.push_back(model.name);
  for (const SourceInfo& source : model.sources) {
    if (std::ranges::count(sources, source.path, &File::path) == 0) {
      sources.push_back({source.path, hash_of_bytes(source.text)});
    }
  }
}

void Record::add(std::span<const TextTable> tables) {
  for (const TextTable& table : tables) data.push_back({table.name(), table.hash()});
}

void write_record(const std::string& output, const Record& record) {
  if (!is_ordinary_output(output)) return;
  const std::string text = record_as_json(record).dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
  write_file(output + ".record.json", text + "\n");
  release_output();
}

std::optional<Record> read_record(const std::string& output) {
  std::ifstream file(std::filesystem::path{output + ".record.json"}, std::ios::binary);
  try {
    return record_from_json(nlohmann::json::parse(file));
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace hunch
