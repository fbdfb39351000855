// The options that several commands share: their descriptions, and what they give.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/common/settings.hpp"
#include "runtime/cli/command.hpp"
#include "runtime/data/dataset/binding.hpp"
#include "runtime/data/dataset/dataset.hpp"
#include "runtime/data/output/record.hpp"

namespace hunch::cli {

/// --data, and the options that say how to read it and divide it into subjects.
[[nodiscard]] Options data_options();
[[nodiscard]] Options keep_option();
[[nodiscard]] Options output_option();
[[nodiscard]] Options set_option();
[[nodiscard]] Options params_option();
[[nodiscard]] Options grid_option();
[[nodiscard]] Options seed_option();
[[nodiscard]] Options threads_option();

/// --data, which must be given, and its options, checked against the models.
[[nodiscard]] DataOptions read_data_options(const Call& call, std::span<const Model> models);
/// Reads the data, and says on standard error what it found.
[[nodiscard]] Dataset read_data(const Call& call, std::span<const Model> models);
/// Binds the data to each model, and gives each warning once.
[[nodiscard]] std::vector<Binding> bind_models(const Dataset& data, std::span<const Model> models);
/// Throws UsageError unless there is just one.
void require_one_model(const Call& call, std::span<const Model> models);
/// --set, not yet checked against any model.
[[nodiscard]] std::vector<Setting> read_settings(const Call& call);
/// --set, --grid and --params, checked against the models.
[[nodiscard]] ParamOptions read_param_options(const Call& call, std::span<const Model> models);
/// For a command that is meant for fitted models: warns of the parameters that keep their declared values.
[[nodiscard]] SubjectParams read_fitted_params(const Model& model, const ParamOptions& options);
[[nodiscard]] std::uint64_t read_seed(const Call& call);
[[nodiscard]] int read_threads(const Call& call);
/// Empty for standard output. Call it before long work: it refuses a file that cannot be written, or is an input.
[[nodiscard]] std::string read_output_path(const Call& call);
/// Whether the table goes to a terminal, where a progress bar would get in its way.
[[nodiscard]] bool writes_to_terminal(const Call& call);

/// Writes the record beside -o FILE, if there is one. `data` may be null; `other` are further tables that were read.
void record_output(const Call& call, std::span<const Model> models, const Dataset* data,
                   std::span<const TextTable> other = {}, std::span<const Record::File> arrays = {});
/// The table of --params, for `record_output`.
[[nodiscard]] std::span<const TextTable> tables_of(const ParamOptions& options);

/// Lines on standard error.
void say(const std::string& text);
void warn(const std::string& text);

}  // namespace hunch::cli
