#include "runtime/cli/designs.hpp"

#include <fmt/format.h>

#include <limits>
#include <set>

#include "runtime/cli/options.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {
namespace {

std::optional<long> count_up_to(const Call& call, const std::string& option, long most) {
  const auto count = call.integer(option, 1);
  if (count > most) throw UsageError(fmt::format("{} {} is past the limit of {}", option, *count, most));
  return count;
}

}  // namespace

Options design_options() {
  return {
      {"--subjects", Option::Takes::one, "N", "How many subjects to draw; they take the data's designs in turn."},
      {"--rows", Option::Takes::one, "T", "How many rows each subject has, where there is no --data."},
      {"--replay", Option::Takes::repeated, "NAME[,NAME]", "Inputs of the data that do not depend on the choices."},
  };
}

std::optional<long> read_subject_count(const Call& call) { return count_up_to(call, "--subjects", 10'000'000); }

Dataset read_designs(const Call& call, std::span<const Model> models) {
  check_replay(call.names("--replay"), models);
  const auto rows = count_up_to(call, "--rows", 100'000'000);
  constexpr auto most_rows = std::min<std::int64_t>(10'000'000'000, std::numeric_limits<long>::max());
  const auto check_total = [&](std::int64_t each) {
    const long subjects = read_subject_count(call).value_or(1);
    if (subjects * each <= most_rows) return;
    throw UsageError(
        fmt::format("{} subjects of {} rows are past the limit of {} rows in all", subjects, each, most_rows));
  };
  if (call.has("--data")) {
    if (rows) throw UsageError("--data says how many rows each subject has; leave out --rows");
    Dataset data = read_data(call, models);
    check_total(data.total_rows() / data.subjects());
    return data;
  }
  if (!rows) throw UsageError("give a design with --data FILE..., or the number of rows with --rows T");
  for (const Option& option : data_options() + keep_option()) {
    if (call.has(option.name)) throw UsageError(fmt::format("{} needs --data", option.name));
  }
  check_total(*rows);
  return Dataset::blank(1, *rows);
}

std::vector<Simulator> make_simulators(const Call& call, std::span<const Model> models, const Dataset& designs) {
  std::vector<Simulator> simulators;
  std::set<std::string> said;
  for (const Model& model : models) {
    simulators.emplace_back(model, designs, call.names("--replay"), read_seed(call));
    for (const std::string& warning : simulators.back().warnings()) {
      if (said.insert(warning).second) warn(warning);
    }
  }
  return simulators;
}

}  // namespace hunch::cli
