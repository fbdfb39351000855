// The options that describe a group model and its chains, for each command that samples.
#pragma once

#include <span>
#include <vector>

#include "runtime/analysis/sample/sampling.hpp"
#include "runtime/cli/command.hpp"

namespace hunch::cli {

/// --effect, --within, --common, --separate, --prior and --prior-only.
[[nodiscard]] Options group_options();
/// --chains, --warmup, --draws and --acceptance.
[[nodiscard]] Options chain_options();

/// Each model across the data, which they refer to. Says how the columns are coded.
[[nodiscard]] std::vector<GroupModel> read_group_models(const Call& call, std::span<const Model> models,
                                                        const Dataset& data, std::span<const Binding> bindings);
[[nodiscard]] ChainOptions read_chain_options(const Call& call);

}  // namespace hunch::cli
