// What the front end's tests share.
#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "compiler/check/load.hpp"
#include "compiler/diagnostics/diagnostics.hpp"
#include "tests/support/catch.hpp"

namespace hunch::test {

inline std::filesystem::path in_project(const std::string& path) {
  return std::filesystem::path(HUNCH_SOURCE_DIR) / path;
}

inline std::string read_whole(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  REQUIRE(file.is_open());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

inline std::vector<typed::Model> load(const std::string& text) { return load_models_from_text({"model.hunch", text}); }

/// The whole message; empty if the text is sound.
inline std::string errors_in(const std::string& text) {
  try {
    load(text);
    return "";
  } catch (const ModelError& error) {
    return error.what();
  }
}

/// The pieces between the separators, with what comes before the first.
inline std::vector<std::string> pieces(const std::string& text, const std::string& separator) {
  std::vector<std::string> parts;
  std::size_t begin = 0;
  for (std::size_t end = 0; (end = text.find(separator, begin)) != std::string::npos; begin = end + separator.size()) {
    parts.push_back(text.substr(begin, end - begin));
  }
  parts.push_back(text.substr(begin));
  return parts;
}

}  // namespace hunch::test
