#include "runtime/data/record.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/data/input_file.hpp"
#include "runtime/data/json_text.hpp"
#include "runtime/data/output_file.hpp"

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
  write_file(output + ".record.json",
             fmt::format("{{\n  \"format\": {},\n  \"version\": {},\n  \"command\": {},\n  \"seed\": {},\n"
                         "  \"models\": {},\n  \"sources\": {},\n  \"data\": {}\n}}\n",
                         record_format, json_string(record.version), json_words(record.command), record.seed,
                         json_words(record.models), json_files(record.sources), json_files(record.data)));
}

}  // namespace hunch
