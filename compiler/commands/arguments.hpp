// From MODEL arguments to generated code.
#pragma once

#include <string>
#include <vector>

#include "compiler/emit/emit.hpp"
#include "runtime/model/model.hpp"

namespace hunch::cli {

/// The argument is file.hunch or file.hunch:name[,name].
[[nodiscard]] std::vector<typed::Model> load_argument(const std::string& argument);

/// Throws one Error with the faults of all the files.
[[nodiscard]] std::vector<Generated> generate_models(const std::vector<std::string>& arguments);

/// The same, ready to run in this process.
[[nodiscard]] std::vector<Model> build_models(const std::vector<std::string>& arguments);

/// Writes to standard output. A failure is reported when the program ends.
void print(const std::string& text);

/// Throws Error if the folder neither exists nor can be made.
void make_folder(const std::string& folder);

}  // namespace hunch::cli
