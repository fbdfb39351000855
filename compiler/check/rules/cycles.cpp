// Cycles among declarations, and how deep and large a model becomes once its names are written out.
#include <algorithm>
#include <unordered_map>

#include "compiler/check/rules/rules.hpp"
#include "compiler/diagnostics/limits.hpp"
#include "compiler/model/mentions.hpp"
#include "compiler/model/scoped.hpp"

namespace hunch::check {
namespace {

/// The clauses on which a mention of a name depends, on its own row unless `with_past`.
std::array<const Expr*, 3> definition_of(const typed::Model& model, const Expr& name, bool with_past) {
  switch (name.op) {
    case Op::let: return {name.number == 0 ? model.lets[name.ref].body.get() : nullptr};
    case Op::input: return {model.inputs[name.ref].formula.get()};
    case Op::table: return {model.tables[name.ref].values.get()};
    case Op::state: {
      const typed::State& state = model.states[name.ref];
      return {state.start.get(), state.step.get(), state.drift.get()};
    }
    case Op::memory:
    case Op::memory_before: {
      const typed::Memory& memory = model.memories[name.ref];
      return {memory.start.get(), with_past || name.op == Op::memory ? memory.step.get() : nullptr};
    }
    default: return {};
  }
}

const std::string& declared_name(const typed::Model& model, const Expr& name) {
  switch (name.op) {
    case Op::let: return model.lets[name.ref].name;
    case Op::input: return model.inputs[name.ref].name;
    case Op::table: return model.tables[name.ref].name;
    case Op::state: return model.states[name.ref].name;
    default: return model.memories[name.ref].name;
  }
}

/// A search in depth through the names. On one row a way back is a cycle; through the past it is only a dead end.
class Unfolding {
 public:
  struct Extent {
    int height = 0;
    double own = 0;    ///< Operations as written.
    double added = 0;  ///< Those that writing out the calls adds.
  };

  Unfolding(const typed::Model& model, Diagnostics& diagnostics, bool with_past)
      : model_(model), diagnostics_(diagnostics), with_past_(with_past) {}

  Extent clause(const Expr& root, const Expr* name = nullptr) {
    if (const auto known = extents_.find(&root); known != extents_.end()) {
      if (known->second.height == 0 && !with_past_) report_cycle(root, *name);
      return known->second;
    }
    extents_[&root] = {};
    path_.emplace_back(&root, name);
    const Extent extent = measure(root);
    path_.pop_back();
    return extents_[&root] = extent;
  }

 private:
  Extent measure(const Expr& expr) {
    const Scoped deeper(depth_, depth_ + 1);
    require_height(depth_, expr);
    Extent extent{.own = 1};
    if (expr.op == Op::prev && !with_past_) return {1, 1, 0};
    for (const ExprPtr& arg : expr.args) {
      const Extent part = measure(*arg);
      extent = {std::max(extent.height, part.height), extent.own + part.own, extent.added + part.added};
    }
    for (const Expr* definition : definition_of(model_, expr, with_past_)) {
      if (definition == nullptr) continue;
      Extent part = clause(*definition, &expr);
      if (expr.op == Op::let && model_.lets[expr.ref].is_recursive) {
        // It is written out at least once for each level of its first argument.
        const int levels = model_.domains[expr.args[0]->type.domains[0]].size();
        part = {part.height * levels, part.own * levels, part.added * levels};
      }
      extent.height = std::max(extent.height, part.height);
      if (expr.op == Op::let && !expr.args.empty()) extent.added += part.own + part.added;
    }
    require_height(++extent.height, expr);
    return extent;
  }

  static void require_height(int height, const Expr& expr) {
    if (height <= limits::depth) return;
    Diagnostic(Code::limit, expr.span, "this is past the limit of {} operations in a chain", limits::depth).raise();
  }

  /// The blame goes to a mention of a memory or a state, if there is one: that is where a `prev` was left out.
  void report_cycle(const Expr& root, const Expr& last) {
    std::vector<const Expr*> ring = {&last};
    for (auto step = path_.rbegin(); step->first != &root; ++step) ring.insert(ring.begin() + 1, step->second);
    const auto has_past = [](const Expr* mention) { return mention->op == Op::memory || mention->op == Op::state; };
    // NOLINTNEXTLINE(modernize-use-ranges): Clang 14 cannot compile the subrange that ranges::rotate returns
    std::rotate(ring.begin(), std::ranges::find_if(ring, has_past), ring.end());
    const Expr& name = *ring.front();
    const std::string& text = declared_name(model_, name);
    if (!blamed_.insert(&name).second) return;
    if (const auto known = cycles_.find(text); known != cycles_.end()) {
      known->second->note(name.span, "it is also used here");
      return;
    }
    std::vector<std::string> others;
    for (std::size_t i = 1; i < ring.size(); ++i)
      others.push_back(fmt::format("'{}'", declared_name(model_, *ring[i])));
    std::string hint = fmt::format("its value on the row before is `prev({})`", text);
    if (name.op == Op::table) hint = "";
    if (name.op == Op::let && !name.args.empty()) hint = "a `let` may call itself, but two may not call each other";
    if (name.op == Op::memory_before) hint = "on the first row, `prev` of a memory is its `start`";
    if (name.op == Op::state && model_.states[name.ref].kind == typed::State::Kind::real) {
      hint =
          fmt::format("real states form a hierarchy; a state's drift may mention its own last mean, `prev({})`", text);
    }
    cycles_[text] = &diagnostics_
                         .error(Code::cycle, name.span, "'{}' is defined in terms of itself{}{}", text,
                                others.empty() ? "" : ", by way of ", spoken_list(others))
                         .hint("{}", hint);
  }

  const typed::Model& model_;
  Diagnostics& diagnostics_;
  bool with_past_;
  std::unordered_map<const Expr*, Extent> extents_;        ///< Of height 0 while it is being measured.
  std::vector<std::pair<const Expr*, const Expr*>> path_;  ///< Each clause, and the name that led to it.
  std::set<const Expr*> blamed_;
  std::unordered_map<std::string, Diagnostic*> cycles_;  ///< By the name that is blamed.
  int depth_ = 0;
};

void limit_draws(const typed::Model& model) {
  if (model.states.size() > limits::states) {
    Diagnostic(Code::limit, model.states[limits::states].span, "this is past the limit of {} states", limits::states)
        .raise();
  }
  std::size_t draws = 0;
  const auto count = [&](const typed::Declaration& declaration) {
    if (++draws <= limits::draws) return;
    Diagnostic(Code::limit, declaration.span,
               "this is past the limit of {} states, observations, responses and drawn inputs", limits::draws)
        .raise();
  };
  std::ranges::for_each(model.states, count);
  std::ranges::for_each(model.observations, count);
  std::ranges::for_each(model.responses, count);
  for (const typed::Input& input : model.inputs) {
    if (input.distribution) count(input);
  }
}

}  // namespace

void check_structure(const typed::Model& model, Diagnostics& diagnostics) {
  limit_draws(model);
  std::set<const Expr*> functions;
  for (const typed::Let& let : model.lets) {
    if (!let.arguments.empty()) functions.insert(let.body.get());
  }
  Unfolding one_row(model, diagnostics, false);
  Unfolding all_rows(model, diagnostics, true);
  double added = 0;
  for (const ExprPtr& root : clauses_of(model)) {
    one_row.clause(*root);
    const Unfolding::Extent extent = all_rows.clause(*root);
    if (!functions.contains(root.get())) added += extent.added;
    if (added <= limits::expansion) continue;
    diagnostics
        .error(Code::limit, root->span, "writing out every call of a `let` is past the limit of 100,000 operations")
        .hint("a `let` without arguments is computed once, however often it is used");
    return;
  }
}

}  // namespace hunch::check
