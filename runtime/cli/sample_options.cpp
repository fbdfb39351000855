#include "runtime/cli/sample_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/analysis/fit/fit.hpp"
#include "runtime/cli/options.hpp"
#include "runtime/data/table/cells.hpp"
#include "runtime/model/error.hpp"

namespace hunch::cli {
namespace {

constexpr long most_chains = 1000, most_iterations = 10'000'000;

/// "normal(0, 0.5)"
PriorInfo parse_prior(const std::string& typed, const std::string& text) {
  using Family = PriorInfo::Family;
  constexpr std::array<std::string_view, 5> families{"normal", "lognormal", "beta", "gamma", "uniform"};
  const std::size_t open = text.find('(');
  const auto* const name = std::ranges::find(families, std::string_view(text).substr(0, open));
  std::vector<double> numbers;
  if (open != std::string::npos && text.ends_with(')')) {
    for (const std::string& piece : split_at(text.substr(open + 1, text.size() - open - 2), ',')) {
      numbers.push_back(cell_number_or_nan(piece));
    }
  }
  const bool stretched = name != families.end() && *name == "beta" && numbers.size() == 4;
  const auto is_finite = [](double number) { return std::isfinite(number); };
  if (name == families.end() || (numbers.size() != 2 && !stretched) || !std::ranges::all_of(numbers, is_finite)) {
    throw UsageError(
        fmt::format("--prior {}: write ROW=FAMILY(A, B), with two numbers, as in 'alpha.sd=normal(0, 0.5)'; "
                    "the families are normal, lognormal, beta, gamma and uniform, and beta(A, B, LO, HI)",
                    typed));
  }
  const PriorInfo prior{static_cast<Family>(name - families.begin()), numbers[0], numbers[1],
                        stretched ? numbers[2] : 0, stretched ? numbers[3] : 1};
  if (prior.hi <= prior.lo) throw UsageError(fmt::format("--prior {}: the lower end comes first", typed));
  const bool shaped = prior.family == Family::beta || prior.family == Family::gamma;
  if (prior.family == Family::uniform ? prior.second <= prior.first
                                      : prior.second <= 0 || (shaped && prior.first <= 0)) {
    throw UsageError(fmt::format("--prior {}: {}", typed,
                                 prior.family == Family::uniform ? "the lower end comes first"
                                 : shaped                        ? "both numbers must be positive"
                                                                 : "the sd must be positive"));
  }
  return prior;
}

std::map<std::string, PriorInfo> read_priors(const Call& call) {
  std::map<std::string, PriorInfo> priors;
  for (const std::string& typed : call.texts("--prior")) {
    // A row's name may have a label in it, and that an "=".
    const std::size_t equals = typed.rfind('=');
    std::string shape = equals == std::string::npos ? "" : typed.substr(equals + 1);
    std::erase(shape, ' ');
    const PriorInfo prior = parse_prior(typed, shape);
    std::string row = typed.substr(0, equals);
    while (row.ends_with(' ')) row.pop_back();
    if (row.ends_with(".mean") && prior.family != PriorInfo::Family::normal &&
        prior.family != PriorInfo::Family::uniform && prior.lo >= 0) {
      warn(fmt::format(
          "--prior {}: {} is on the unbounded scale, such as the logit, and this keeps it above 0; for a prior "
          "on the declared scale, name {}.typical",
          typed, row, row.substr(0, row.rfind('.'))));
    }
    if (!priors.emplace(row, prior).second) throw UsageError(fmt::format("--prior is given twice for '{}'", row));
  }
  return priors;
}

StudyColumns read_study_columns(const Call& call, const Dataset& data) {
  StudyColumns columns{.within = call.text("--within").value_or("")};
  if (call.has("--within") && columns.within.empty()) throw UsageError("--within needs the name of a column");
  for (const std::string& typed : call.texts("--effect")) {
    const std::size_t colon = data.find(typed) ? std::string::npos : typed.find(':');
    if (colon == std::string::npos) {
      columns.effects.push_back({typed});
    } else {
      columns.effects.push_back({typed.substr(colon + 1), split_commas(typed.substr(0, colon))});
    }
  }
  return columns;
}

void check_priors_taken(const std::map<std::string, PriorInfo>& priors, std::span<const GroupModel> all) {
  for (const auto& given : priors) {
    const auto takes = [&](const GroupModel& model) {
      return std::ranges::count(model.priors_taken(), given.first) > 0;
    };
    if (std::ranges::any_of(all, takes)) continue;
    std::vector<std::string> rows;
    for (const GroupModel& model : all) {
      for (const GroupRow& row : model.rows()) {
        if (row.kind != GroupRow::Kind::icc) rows.push_back(row.name);
      }
    }
    throw UsageError(fmt::format("--prior: {} is no row that has a prior\n  {}", show_cell(given.first),
                                 rows.empty() ? "with no group, the priors are those that the model declares"
                                              : "these have: " + show_list(rows)));
  }
}

void say_coding(const GroupModel& model) {
  const Study& study = model.study();
  std::vector<std::string> said;
  for (const Covariate& covariate : study.covariates) {
    if (std::ranges::count(said, covariate.column) > 0) continue;
    said.push_back(covariate.column);
    say(fmt::format("effect of {}: {}", covariate.column, covariate.coding));
    if (covariate.doubt) warn(*covariate.doubt);
  }
  if (study.within && !model.options().separate) {
    say(fmt::format("effect of {}, within subjects: {}", study.within->column, study.within->coding));
  }
  const std::vector<ParamInfo>& declared = model.model().info().params;
  const auto entry = std::ranges::find_if(
      model.params(), [&](const SampledParam& param) { return declared[param.index].simplex >= 0; });
  if (entry != model.params().end() && !model.options().separate) {
    say(fmt::format(
        "note: the means, sds and effects of '{}' are of its sticks: each entry's share of what the earlier entries "
        "leave. Only .typical and the subjects' values are the entries",
        declared[entry->index].declared));
  }
  if (study.subjects.size() == 1) say("a lone subject is no group, so it is sampled under the declared priors");
}

long bounded_integer(const Call& call, const std::string& option, long least, long most, long usual) {
  const long value = call.integer(option, least).value_or(usual);
  if (value > most) throw UsageError(fmt::format("{} takes at most {}", option, most));
  return value;
}

}  // namespace

Options prior_options() {
  using Takes = Option::Takes;
  return {
      {"--common", Takes::repeated, "PARAM[,PARAM]", "One value for everybody."},
      {"--prior", Takes::repeated, "ROW=PRIOR", "Replaces the prior of a row of the table: 'alpha.sd=normal(0, 0.5)'."},
  };
}

Options group_options() {
  using Takes = Option::Takes;
  const Options structure{
      {"--effect", Takes::repeated, "[PARAM,...:]COLUMN",
       "A group or score of subjects shifts those parameters, or all."},
      {"--within", Takes::one, "COLUMN", "Each value, such as a session or a drug, has parameters of its own."},
      {"--separate", Takes::nothing, "", "No group: samples each subject under the declared priors."},
  };
  return structure + prior_options();
}

Options chain_options(const ChainOptions& usual) {
  using Takes = Option::Takes;
  return {
      {"--chains", Takes::one, "N", fmt::format("How many independent chains (default {}).", usual.chains)},
      {"--warmup", Takes::one, "N", fmt::format("Iterations of tuning for each chain (default {}).", usual.warmup)},
      {"--draws", Takes::one, "N",
       fmt::format("Draws for each chain (default: from {} up to {}, until converged).", usual.batch,
                   most_batches * usual.batch)},
      {"--acceptance", Takes::one, "P", "The mean acceptance that NUTS is tuned for (default 0.8)."},
  };
}

void check_sampled_names(std::span<const std::string> names, const std::string& option, std::span<const Model> models,
                         const ParamOptions& settings) {
  std::vector<ParamInfo> sampled;
  std::vector<std::string> known;
  for (const Model& model : models) {
    for (const FreeParam& param : FreeParams(model.info(), {.fixed = set_values(model.info(), settings.set)})) {
      sampled.push_back(param);
      if (std::ranges::count(known, sampled.back().name) == 0) known.push_back(sampled.back().name);
    }
  }
  for (const std::string& name : names) {
    if (std::ranges::any_of(sampled, [&](const ParamInfo& param) { return is_among(param, {&name, 1}); })) continue;
    throw UsageError(fmt::format("{}: no model samples a parameter {}\n  they sample: {}", option, show_cell(name),
                                 show_list(known)));
  }
}

GroupOptions read_group_options(const Call& call, std::span<const Model> models, const ParamOptions& settings) {
  GroupOptions options{.common = call.names("--common"),
                       .priors = read_priors(call),
                       .separate = call.has("--separate"),
                       .prior_only = call.has("--prior-only")};
  check_sampled_names(options.common, "--common", models, settings);
  return options;
}

void check_group_options_taken(const GroupOptions& options, bool has_effects, std::span<const GroupModel> all) {
  check_priors_taken(options.priors, all);
  if (has_effects && std::ranges::none_of(all, [](const GroupModel& model) { return model.hierarchy().varying > 0; })) {
    throw UsageError("--effect needs a parameter that differs between subjects, and there is none");
  }
}

std::vector<GroupModel> read_group_models(const Call& call, std::span<const Model> models, const Dataset& data,
                                          std::span<const Binding> bindings) {
  const ParamOptions settings = read_param_options(call, models);
  const StudyColumns columns = read_study_columns(call, data);
  GroupOptions options = read_group_options(call, models, settings);
  for (const StudyColumns::Effect& effect : columns.effects) {
    check_sampled_names(effect.params, "--effect", models, settings);
  }
  std::vector<GroupModel> all;
  for (std::size_t m = 0; m < models.size(); ++m) {
    options.fixed = set_values(models[m].info(), settings.set);
    all.emplace_back(models[m], make_study(data, models[m].info(), bindings[m], columns), options);
  }
  check_group_options_taken(options, !columns.effects.empty(), all);
  say_coding(all.front());
  return all;
}

ChainOptions read_chain_options(const Call& call, const ChainOptions& usual) {
  ChainOptions options = usual;
  options.seed = read_seed(call);
  options.chains = bounded_integer(call, "--chains", 1, most_chains, options.chains);
  options.warmup = bounded_integer(call, "--warmup", 0, most_iterations, options.warmup);
  if (call.has("--draws")) options.draws = bounded_integer(call, "--draws", 1, most_iterations, 0);
  if (const auto text = call.text("--acceptance")) {
    options.acceptance = cell_number_or_nan(*text);
    if (!(options.acceptance > 0 && options.acceptance < 1)) {
      throw UsageError(fmt::format("--acceptance takes a number between 0 and 1, such as 0.95, not '{}'", *text));
    }
  }
  return options;
}

/// Looking work up is asking for it with work that gives up.
ChainStore store_in(Resumable& resumable) {
  struct Absent {};
  const auto find = [&resumable](const std::string& key) -> std::optional<std::vector<double>> {
    try {
      return resumable.compute(key, []() -> std::vector<double> { throw Absent(); });
    } catch (const Absent&) {
      return std::nullopt;
    }
  };
  const auto keep = [&resumable](const std::string& key, const std::vector<double>& numbers) {
    (void)resumable.compute(key, [&] { return numbers; });
  };
  return {find, keep};
}

}  // namespace hunch::cli
