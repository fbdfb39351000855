#include "runtime/data/output/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "runtime/data/output/json_text.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/data/table/input_file.hpp"

namespace hunch {
namespace {

constexpr int record_format = 1;

std::string json_words(const std::vector<std::string>& words) {
  std::string list;
  for (const std::string& word : words) list += (list.empty() ? "" : ", ") + json_string(word);
  return "[" + list + "]";
}

std::string json_files(const std::vector<Record::File>& files) {
  std::string list;
  for (const Record::File& file : files) {
    list += fmt::format("{}\n    {{\"path\": {}, \"xxh128\": {}}}", list.empty() ? "" : ",", json_string(file.path),
                        json_string(file.hash));
  }
  return list.empty() ? "[]" : "[" + list + "\n  ]";
}

std::string json_object(const std::map<std::string, std::string>& entries) {
  std::string parts;
  for (const auto& [part, value] : entries) {
    parts += fmt::format("{}\n    {}: {}", parts.empty() ? "" : ",", json_string(part), json_string(value));
  }
  return "{" + parts + "\n  }";
}

std::string json_job(const Record& record) {
  std::string text = "  \"job\": " + json_object(record.job);
  if (!record.responses.empty()) text += ",\n  \"responses\": " + json_object(record.responses);
  if (const auto& shard = record.shard) {
    text += fmt::format(",\n  \"shard\": {{\"index\": {}, \"count\": {}, \"xxh128\": {}}}", shard->index, shard->count,
                        json_string(shard->hash));
  }
  if (!record.merged.empty()) text += ",\n  \"merged\": " + json_words(record.merged);
  return text;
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
  write_file(
      output + ".record.json",
      fmt::format("{{\n  \"format\": {},\n  \"version\": {},\n  \"command\": {},\n  \"seed\": {},\n"
                  "  \"models\": {},\n  \"sources\": {},\n  \"data\": {},\n{}\n}}\n",
                  record_format, json_string(record.version), json_words(record.command), record.seed,
                  json_words(record.models), json_files(record.sources), json_files(record.data), json_job(record)));
}

std::optional<Record> read_record(const std::string& output) {
  std::ifstream file(output + ".record.json", std::ios::binary);
  try {
    return record_from_json(nlohmann::json::parse(file));
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace hunch
