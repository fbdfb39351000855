#include "compiler/check/rules/distributions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "compiler/model/constants.hpp"
#include "compiler/model/mentions.hpp"

namespace hunch::check {
namespace {

using Row = std::span<const double>;

/// Whether each square block of the rows has columns that sum to 1.
bool columns_sum_to_one(const Value& cells, std::size_t height, std::size_t width) {
  for (std::size_t block = 0; block < cells.size(); block += height * width) {
    for (std::size_t column = 0; column < width; ++column) {
      double sum = 0;
      for (std::size_t row = 0; row < height; ++row) sum += cells[block + row * width + column];
      if (!sums_to_one(sum)) return false;
    }
  }
  return true;
}

/// Steps through every combination of levels, the last fastest. False once it has passed the last.
bool next_combination(std::vector<int>& levels, const std::vector<const typed::Domain*>& domains) {
  for (std::size_t i = levels.size(); i-- > 0;) {
    if (++levels[i] < domains[i]->size()) return true;
    levels[i] = 0;
  }
  return false;
}

class Distributions {
 public:
  Distributions(const typed::Model& model, Diagnostics& diagnostics)
      : model_(model), diagnostics_(diagnostics), constants_(model) {}

  void table(const typed::Table& table) {
    if (!table.values) return;
    std::vector<const typed::Domain*> domains;
    domains.reserve(table.parents.size());
    for (const int parent : table.parents) domains.push_back(&model_.domains[model_.locals[parent].type.domains[0]]);
    const std::optional<Value> whole = constants_.evaluate(*table.values);
    const bool nested = table.values->type.domains.size() > 1;
    std::vector<int> levels(domains.size());
    std::size_t position = 0;
    do {
      for (std::size_t i = 0; i < levels.size(); ++i) constants_.set_local(table.parents[i], levels[i]);
      const Expr* written = table.values.get();
      for (std::size_t i = 0; nested && i < levels.size() && written->op == Op::list; ++i)
        written = written->args[levels[i]].get();
      const std::optional<Value> known = whole ? std::nullopt : constants_.evaluate(*written);
      if (!whole && (!known || written->type.domains.size() > 1)) continue;
      Row row = whole ? Row(*whole) : Row(*known);
      const auto width = static_cast<std::size_t>(model_.domains[table.target].size());
      if (whole && nested) row = row.subspan(position++ * width, width);
      const std::string problem = row_problem(row, table.kind == typed::Table::Kind::dirichlet);
      if (problem.empty()) continue;
      const bool transposed = whole && nested && columns_sum_to_one(*whole, domains.back()->size(), width);
      diagnostics_.error(Code::bad_distribution, written->span, "{} {}", row_title(table, domains, levels), problem)
          .hint("{}", transposed ? "its transpose would sum to 1: each innermost list is a distribution over the target"
                                 : mend(problem));
      return;
    } while ((!whole || nested) && !constants_.exhausted() && next_combination(levels, domains));
  }

  /// For every value of the states that it mentions, until one turns out to need the data.
  void right_side(const ExprPtr& side, const std::string& name) {
    if (!side || side->op == Op::table) return;
    std::vector<std::pair<int, bool>> states;
    std::vector<const typed::Domain*> domains;
    for (const auto& mention : states_mentioned(model_, side)) {
      if (model_.states[mention.first].kind == typed::State::Kind::real) continue;
      states.push_back(mention);
      domains.push_back(&model_.domains[model_.states[mention.first].domain]);
    }
    std::vector<int> levels(states.size());
    std::optional<std::string> problem;
    do {
      for (std::size_t i = 0; i < states.size(); ++i)
        constants_.set_state(states[i].first, states[i].second, levels[i]);
      problem = problem_of(*side, name);
    } while (problem && problem->empty() && !constants_.exhausted() && next_combination(levels, domains));
    constants_.forget_states();
    if (!problem || problem->empty()) return;
    std::vector<std::string> values;
    for (std::size_t i = 0; i < states.size(); ++i) {
      const std::string& state = model_.states[states[i].first].name;
      values.push_back(
          fmt::format("{} is {}", states[i].second ? "prev(" + state + ")" : state, domains[i]->names[levels[i]]));
    }
    diagnostics_
        .error(Code::bad_distribution, side->span, "{}{}{}", *problem, values.empty() ? "" : ", where ",
               spoken_list(values))
        .hint("{}", mend(*problem));
  }

  /// Those that `mean`, `variance`, `entropy` and `kl` are given.
  void arguments(const Expr& expr) {
    for (const ExprPtr& arg : expr.args) {
      arguments(*arg);
      if (expr.op < Op::mean || expr.op > Op::kl) continue;
      const std::optional<Value> row = constants_.evaluate(*arg);
      const std::string problem = row ? row_problem(*row, false) : "";
      if (problem.empty()) continue;
      diagnostics_
          .error(Code::bad_distribution, arg->span, "{} must be a distribution, but {}", quote(arg->span), problem)
          .hint("{}", mend(problem));
    }
  }

 private:
  static std::string_view mend(const std::string& problem) {
    if (problem.find("mixture") != std::string::npos) return "write them as `w` and `(1 - w)`";
    return problem.ends_with(", not 1") ? "nothing is normalised silently; if these are weights, write `normalize(...)`"
                                        : "";
  }

  static std::string row_title(const typed::Table& table, const std::vector<const typed::Domain*>& domains,
                               const std::vector<int>& levels) {
    if (levels.empty()) return fmt::format("the table '{}'", table.name);
    std::string parents;
    for (std::size_t i = 0; i < levels.size(); ++i) parents += (i > 0 ? ", " : "") + domains[i]->names[levels[i]];
    return fmt::format("the row {}({})", table.name, parents);
  }

  /// Empty if it is sound, and nothing if that cannot be known yet.
  std::optional<std::string> problem_of(const Expr& side, const std::string& name) {
    if (side.type.kind == Type::Kind::density) return problem_in_density(side, name);
    const std::optional<Value> row = constants_.evaluate(side);
    if (!row) return std::nullopt;
    const std::string problem = row_problem(*row, false);
    return problem.empty() ? "" : fmt::format("the distribution of '{}' {}", name, problem);
  }

  /// Of the parts that are sure to be computed.
  std::string problem_in_density(const Expr& side, const std::string& name) {
    std::vector<std::optional<double>> numbers;
    for (const ExprPtr& arg : side.args) {
      const std::optional<Value> value = is_scalar(arg->type) || is_level(arg->type) || side.op == Op::density
                                             ? constants_.evaluate(*arg)
                                             : std::nullopt;
      numbers.push_back(value ? std::optional(value->front()) : std::nullopt);
    }
    if (side.op == Op::density) return std::string(density_problem(*side.family(), numbers));
    if (side.op == Op::conditional)
      return numbers[0] ? problem_in_density(*side.args[*numbers[0] != 0 ? 1 : 2], name) : "";
    if (side.op == Op::clamped && numbers[1] && numbers[2] && !(*numbers[1] < *numbers[2]))
      return "`clamp(density, lo, hi)` needs lo below hi";
    std::string problem = side.op == Op::independent ? problem_of(*side.args[0], name).value_or("") : "";
    if (side.op == Op::mixture) {
      Value weights;
      for (std::size_t i = 0; i < numbers.size() && numbers[i]; i += 2) weights.push_back(*numbers[i]);
      if (2 * weights.size() == numbers.size()) problem = row_problem(weights, false);
      if (!problem.empty()) return fmt::format("the list of the weights in the mixture of '{}' {}", name, problem);
    }
    for (const ExprPtr& arg : side.args) {
      if (problem.empty() && arg->type.kind >= Type::Kind::density) problem = problem_in_density(*arg, name);
    }
    return problem;
  }

  const typed::Model& model_;
  Diagnostics& diagnostics_;
  Constants constants_;
};

}  // namespace

std::string row_problem(Row row, bool counts) {
  for (const double entry : row) {
    if (std::isnan(entry)) return "has an entry that is not a number";
    if (entry < 0 || std::isinf(entry)) return fmt::format("has the entry {:.10g}", entry);
  }
  const double sum = std::accumulate(row.begin(), row.end(), 0.0);
  if (counts) return sum > 0 ? "" : "has no count above zero";
  return sums_to_one(sum) ? "" : fmt::format("sums to {:.10g}, not 1", sum);
}

std::string_view density_problem(const typed::Family& family, const std::vector<std::optional<double>>& arguments) {
  if (std::ranges::any_of(arguments, [](std::optional<double> x) { return !std::isfinite(x.value_or(0)); }))
    return "a density's arguments must be finite";
  for (const typed::Family::Argument& argument : family.arguments) {
    std::vector<double> known;
    if (const auto own = arguments[family.index_of(argument.name)]) known.push_back(*own);
    for (const std::string_view name : argument.compared_with) {
      if (const auto other = arguments[family.index_of(name)]) known.push_back(*other);
    }
    if (known.size() > argument.compared_with.size() && !argument.is_valid(known)) return argument.refusal;
  }
  return "";
}

void check_distributions(const typed::Model& model, Diagnostics& diagnostics) {
  Distributions distributions(model, diagnostics);
  // Before any table's parent is given a value.
  for (const ExprPtr& root : clauses_of(model)) distributions.arguments(*root);
  for (const typed::Table& table : model.tables) distributions.table(table);
  for (const typed::Input& input : model.inputs) distributions.right_side(input.distribution, input.name);
  for (const typed::Likelihood& response : model.responses) {
    if (!is_time_of_pair(response)) distributions.right_side(response.distribution, response.name);
  }
  for (const typed::Likelihood& seen : model.observations) distributions.right_side(seen.distribution, seen.name);
  for (const typed::State& state : model.states) {
    distributions.right_side(state.start, state.name);
    if (state.kind != typed::State::Kind::real) distributions.right_side(state.step, state.name);
  }
}

}  // namespace hunch::check
