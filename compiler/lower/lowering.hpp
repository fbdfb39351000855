// Turns a checked model into the IR of one program. Everything is lowered when it is first asked for, so the graph
// comes out in the order of dependence.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/lower/checks.hpp"
#include "compiler/lower/state_graph.hpp"
#include "compiler/lower/value.hpp"

namespace hunch::lower {

class Filter;
class Hgf;
class Draws;
class Recursions;
class Tables;

enum class Role : std::uint8_t {
  observer,   ///< Reads the inputs.
  simulator,  ///< Draws them.
  estimator,  ///< One E-step of Baum-Welch.
};

/// Which values of the tables that learn are meant.
enum class View : std::uint8_t { current, learned, episode_end };

struct Binding {
  int local = -1;
  Value value;
  int depth = 0;  ///< At which `value` was lowered.
  const Binding* outer = nullptr;
};

struct Context {
  /// The number of variables in scope that run over a domain. A vector's dimensions come after them.
  int depth = 0;
  const Binding* locals = nullptr;
  View view = View::current;
  bool lagged = false;    ///< Under a `prev` that mentions states.
  bool truth = false;     ///< A state is its simulated level, and not an axis.
  bool recorded = false;  ///< An input is its cell in the data, even if it is drawn.

  [[nodiscard]] auto mode() const { return std::tuple(view, lagged, truth, recorded); }
  [[nodiscard]] Context deeper() const { return {depth + 1, locals, view, lagged, truth, recorded}; }
  [[nodiscard]] Context outermost() const { return {0, nullptr, view, lagged, truth, recorded}; }
};

/// What the driver says about the row.
struct RowFlags {
  Term starts_sequence, starts_episode, ends_episode;
  Term starts_sweep;  ///< The first row that the backward stage visits.
  Term live;          ///< False once an estimator's lane has run out of rows.
  Term rescales;      ///< Whether the joint is rescaled and checked on this row. It is on an episode's last.
};

class Lowering {
 public:
  Lowering(const typed::Model& checked, const ModelInfo& description, SiteList& messages, Role its_role);
  Lowering(const Lowering&) = delete;
  Lowering& operator=(const Lowering&) = delete;
  ~Lowering();

  Value value(const Expr& expr, const Context& context = {});
  /// A `when`: false where it is missing. Holds if there is none.
  Value condition(const typed::ExprPtr& when, const Context& context = {});
  /// A right side, checked, over the axis `onto`.
  Value distribution(const Expr& expr, AxisId onto, const Context& context = {});
  Value let(int index, const std::vector<Value>& arguments, const Context& context);
  /// As the data has it or, without its column, as it is computed from the data.
  Value recorded_input(int input);
  Term has_column(int input);

  /// Puts off work that would otherwise ask for itself: what a slot becomes.
  void later(std::function<void()> work);
  void finish();

  AxisId axis(typed::DomainId domain, int depth);
  Axes dimensions(const typed::Type& type, int depth);
  Value move_to(Value moved, const typed::Type& type, int from_depth, int to_depth);
  [[nodiscard]] Axes axes_of(const States& states) const;
  Term number_of(Term level, typed::DomainId domain);
  Term real(double number) { return constant(graph, number); }
  Term level(int index) { return constant(graph, index, Sort::level); }
  Term flag(bool holds) { return constant(graph, holds ? 1 : 0, Sort::flag); }
  /// The place of an input's first column in the data. After the last input come the states that are drawn.
  [[nodiscard]] int first_column(int input) const;
  Term column_of(int input) { return symbol(graph, Listing::column, first_column(input), model.inputs[input].name); }
  /// The name of the declaration at hand.
  [[nodiscard]] std::string subject() const { return graph.origins[graph.origin].name; }
  /// The effect that runs the backward stage over an episode; none in an estimator, whose driver does that.
  Term sweep();

  /// The filter under one view of the tables. Only `estimate ... each row` has more than one.
  Filter& filter(View view = View::current);
  Tables& tables();
  Hgf& hgf();
  [[nodiscard]] bool has_real_states() const;
  [[nodiscard]] bool refits_each_row() const;

  const typed::Model& model;
  const ModelInfo& info;
  const Role role;
  const StateGraph state_graph;
  ir::Graph graph;
  Sites sites;
  Checks checks;
  RowFlags row;
  /// The axes of each finite state. They are one for a state that never moves.
  std::vector<AxisId> now, before;
  AxisId moments = -1;  ///< A Gaussian is its mean and its variance.
  Draws* draws = nullptr;
  bool looks_ahead = false;  ///< Whether a value waits for the end of its episode.
  Term seen_in_episode;
  std::map<int, Value> inputs_read;
  std::map<int, Term> previous_beliefs;  ///< Slots, by state.

 private:
  Value lower(const Expr& expr, const Context& context);
  Value call_let(const Expr& expr, const Context& context);
  Value param(const Expr& expr, const Context& context);
  Value state(const Expr& expr, const Context& context);
  Value conditional(const Expr& expr, const Context& context);
  Value vector(const Expr& expr, const Context& context);
  Value entry(const Expr& expr, const Context& context);
  Value tuple(const Expr& expr, const Context& context);
  Value missing(const Expr& expr);
  Value computed_level(const Expr& expr, const Context& context);
  Value previous(const Expr& expr, const Context& context);

  // In history.cpp.
  Value delayed(const Expr& expr, int rows, const Context& context);
  Value memory_before(int memory);
  Value memory_after(int memory);

  using Mode = decltype(Context{}.mode());
  std::map<std::pair<typed::DomainId, int>, AxisId> axes_;
  std::map<std::tuple<int, std::vector<ir::NodeId>, int, Mode>, Value> lets_;
  std::map<std::tuple<const Expr*, Op, int, int, Mode>, Value> delays_;
  std::map<int, Value> memories_before_, memories_after_;
  std::deque<std::function<void()>> postponed_;
  std::map<View, std::unique_ptr<Filter>> filters_;
  std::unique_ptr<Tables> tables_;
  std::unique_ptr<Hgf> hgf_;
  std::unique_ptr<Recursions> recursions_;
};

/// While it lives, new nodes are put down to one declaration.
class InDeclaration {
 public:
  InDeclaration(Lowering& lowering, const std::string& name, const Span& span, const std::string& note = "");
  InDeclaration(Lowering& lowering, const typed::Declaration& declaration)
      : InDeclaration(lowering, declaration.name, declaration.span) {}
  /// For a declaration that is only read in, and so needs no quoting.
  void is_plain() const { graph_.origins[graph_.origin].is_plain = true; }
  /// What follows belongs under the last comment.
  void needs_no_comment() const { graph_.origins[graph_.origin].span = {}; }
  InDeclaration(const InDeclaration&) = delete;
  InDeclaration& operator=(const InDeclaration&) = delete;
  ~InDeclaration() { graph_.origin = outer_; }

 private:
  ir::Graph& graph_;
  int outer_;
};

[[nodiscard]] inline Sort sort_of(const typed::Type& type) {
  return type.kind == typed::Type::Kind::level ? Sort::level : Sort::real;
}

// The families of operations, each in the file of its name.
Value lower_arithmetic(Lowering& lowering, const Expr& expr, const Context& context);
Value lower_comparison(Lowering& lowering, const Expr& expr, const Context& context);
Value lower_reduction(Lowering& lowering, const Expr& expr, const Context& context);
Value lower_distribution(Lowering& lowering, const Expr& expr, const Context& context);
Value lower_reading(Lowering& lowering, const Expr& expr, const Context& context);
Value lower_aggregate(Lowering& lowering, const Expr& expr, const Context& context);

}  // namespace hunch::lower
