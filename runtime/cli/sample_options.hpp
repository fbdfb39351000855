// The options that describe a group model and its chains, for each command that samples.
#pragma once

#include <span>
#include <vector>

#include "runtime/analysis/common/settings.hpp"
#include "runtime/analysis/sample/sampling.hpp"
#include "runtime/cli/command.hpp"
#include "runtime/cli/resume.hpp"

namespace hunch::cli {

/// --common and --prior.
[[nodiscard]] Options prior_options();
/// Those, with --effect, --within and --separate.
[[nodiscard]] Options group_options();
/// --chains, --warmup, --draws and --acceptance.
[[nodiscard]] Options chain_options(const ChainOptions& usual = {});

/// Throws UsageError for a name of a parameter that none of the models samples.
void check_sampled_names(std::span<const std::string> names, const std::string& option, std::span<const Model> models,
                         const ParamOptions& settings);
/// All but `fixed`, which differs between models.
[[nodiscard]] GroupOptions read_group_options(const Call& call, std::span<const Model> models,
                                              const ParamOptions& settings);
/// Throws UsageError for a prior, or for effects, that apply to none of the models.
void check_group_options_taken(const GroupOptions& options, bool has_effects, std::span<const GroupModel> all);
/// Each model across the data, which they refer to. Says how the columns are coded.
[[nodiscard]] std::vector<GroupModel> read_group_models(const Call& call, std::span<const Model> models,
                                                        const Dataset& data, std::span<const Binding> bindings);
[[nodiscard]] ChainOptions read_chain_options(const Call& call, const ChainOptions& usual = {});
/// Keeps finished work for --resume. It refers to `resumable`.
[[nodiscard]] ChainStore store_in(Resumable& resumable);

}  // namespace hunch::cli
