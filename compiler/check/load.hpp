// The front end's door: from a model file to its checked models.
#pragma once

#include <string>
#include <vector>

#include "compiler/model/model.hpp"

namespace hunch {

/// The models of a file that `names` lists, in that order, or all of them if it is empty. Throws a hunch::Error with
/// every independent error, or a hunch::UsageError if the file has no model of one of the names.
std::vector<typed::Model> load_models(const std::string& path, const std::vector<std::string>& names = {});

/// The same for text in memory. Its imports are read from the folder of `source.path`.
std::vector<typed::Model> load_models_from_text(Source source, const std::vector<std::string>& names = {});

}  // namespace hunch
