// Where tables learn, and by which method.
#include <algorithm>

#include "compiler/check/rules/rules.hpp"
#include "compiler/model/mentions.hpp"

namespace hunch::check {
namespace {

/// Neither Baum-Welch nor the correction of a surprise has a meaning for a likelihood that is raised to a power.
void reject_weights(const typed::Model& model, Diagnostics& diagnostics) {
  const auto weighted =
      std::ranges::find_if(model.observations, [](const auto& seen) { return seen.weight != nullptr; });
  if (weighted == model.observations.end()) return;
  const Span& weight = weighted->weight->span;
  if (model.estimate) {
    diagnostics.error(Code::estimate, weight, "a model with `estimate` has no `weight`")
        .note(model.estimate->span, "the tables are estimated here");
  }
  for (const ExprPtr& root : clauses_of(model)) {
    for_each_part(root, [&](const Expr& part) {
      if (part.op != Op::state_corrected_surprise && part.op != Op::table_corrected_surprise) return;
      diagnostics.error(Code::misplaced_reading, part.span, "a model with a `weight` has no `corrected_surprise`")
          .note(weight, "the weight is here");
    });
  }
}

}  // namespace

void check_learning(const typed::Model& model, Diagnostics& diagnostics) {
  reject_weights(model, diagnostics);
  // A mention that is not a whole right side has an error of its own.
  std::set<const typed::Table*> used;
  Mentions mentions(model);
  const auto record = [&](const Mention& mention) {
    used.insert(learned_table(model, *mention.expr));
    return true;
  };
  for (const typed::Likelihood& observation : model.observations) mentions.walk(observation.distribution, record);
  for (const typed::State& state : model.states) {
    mentions.walk(state.start, record);
    mentions.walk(state.step, record);
  }
  for (const typed::Table& table : model.tables) {
    if (table.kind == typed::Table::Kind::dirichlet && model.estimate) {
      diagnostics.error(Code::estimate, model.estimate->span, "a model has Dirichlet tables or `estimate`, not both")
          .note(table.span, "'{}' is a Dirichlet table", table.name)
          .hint("`estimate` starts from a table that is declared with `=`");
    } else if (table.kind != typed::Table::Kind::fixed && !used.contains(&table)) {
      diagnostics.error(Code::learning, table.span, "the table '{}' learns nowhere", table.name)
          .hint("write it as the whole right side of an `observe`, or of a state's `start`, `step` or `~`");
    }
  }
}

}  // namespace hunch::check
