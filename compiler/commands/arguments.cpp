#include "compiler/commands/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "compiler/check/load.hpp"
#include "compiler/toolchain/build.hpp"
#include "runtime/cli/command.hpp"
#include "runtime/data/output/output_file.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {

std::vector<typed::Model> load_argument(const std::string& argument) {
  const std::size_t colon = argument.rfind(':');
  std::error_code ignored;
  const bool all_is_path = colon == std::string::npos || argument.ends_with(".hunch") ||
                           argument.find_first_of("/\\", colon) != std::string::npos ||
                           std::filesystem::exists(argument, ignored);
  if (all_is_path) return load_models(argument);
  const std::vector<std::string> names = split_at(argument.substr(colon + 1), ',');
  if (std::ranges::any_of(names, &std::string::empty)) {
    throw UsageError(fmt::format("'{}' lacks a name: the form is file.hunch:name[,name]", argument));
  }
  return load_models(argument.substr(0, colon), names);
}

std::vector<Generated> generate_models(const std::vector<std::string>& arguments) {
  if (arguments.empty()) throw UsageError("name a model: file.hunch, or file.hunch:name");
  std::vector<Generated> models;
  std::vector<std::string> faults;
  for (const std::string& argument : arguments) {
    try {
      for (const typed::Model& model : load_argument(argument)) models.push_back(generate(model));
    } catch (const Error& fault) {
      if (std::ranges::count(faults, fault.what()) == 0) faults.emplace_back(fault.what());
    }
  }
  if (!faults.empty()) throw Error(fmt::format("{}", fmt::join(faults, "\n")));
  return models;
}

std::vector<Model> build_models(const std::vector<std::string>& arguments) {
  std::vector<Model> models;
  for (Generated& generated : generate_models(arguments)) models.push_back(build_model(std::move(generated)));
  return models;
}

void print(const std::string& text) { write_file("", text); }

void make_folder(const std::string& folder) {
  std::error_code problem;
  std::filesystem::create_directories(folder, problem);
  if (problem) throw Error(fmt::format("cannot make the folder '{}': {}", folder, problem.message()));
}

}  // namespace hunch::cli
