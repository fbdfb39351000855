// Builds the IR by writing formulas. Each constructor simplifies what it can.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/ir/graph.hpp"

namespace hunch::ir {

/// A node of a graph, or none.
struct Term {
  Graph* graph = nullptr;
  NodeId id = -1;

  [[nodiscard]] bool exists() const { return id >= 0; }
  /// The reference lasts until the next node is made.
  [[nodiscard]] const Node& node() const { return graph->nodes[id]; }
  [[nodiscard]] Axes axes() const { return node().axes; }
  [[nodiscard]] bool has(AxisId axis) const { return contains(node().axes, axis); }
  [[nodiscard]] Term arg(int i) const { return {graph, node().args[i]}; }
  [[nodiscard]] bool applies(const Function& function) const { return node().function == &function; }
  [[nodiscard]] std::optional<double> constant() const;
  [[nodiscard]] bool is(double number) const { return constant() == number; }
  /// A constant of the same graph.
  [[nodiscard]] Term real(double number) const;
};

using Terms = std::vector<Term>;
using Substitution = std::vector<std::pair<AxisId, Term>>;

Term constant(Graph& graph, double number, Sort sort = Sort::real);
Term level_at(Graph& graph, AxisId axis);
/// `values` are in the order of the ascending `axes`.
Term literal(Graph& graph, const Axes& axes, std::vector<double> values);
Term symbol(Graph& graph, Listing listing, int place, std::string name);
Term context(Graph& graph, const Function& function, Stage stage, Variation variation = Variation::uniform,
             const Terms& args = {});

struct Read {
  const Function& function;
  Axes axes;  ///< In the order of the driver's cells.
  Terms args;
  Stage stage = Stage::row;
  Variation variation = Variation::uniform;
  Tangents tangents = 0;
};
Term read(Graph& graph, const Read& what);

/// `stage` holds the work back until then.
Term map(const Function& function, const Terms& args, Stage stage = Stage::constant);
/// The derivative of a `map` by one of its operands.
Term slope_by(Term applied, int operand);
Term select(Term condition, Term yes, Term no);
/// Constant levels are usually put into a formula's operands, so that its other cells need not be computed.
enum class Indexing : std::uint8_t { of_the_operands, of_the_array };
Term index(Term base, Substitution levels, Indexing indexing = Indexing::of_the_operands);
/// The same value as the index node `term`, with the indexing moved into the operands if it can be.
Term push_index(Term term);
/// The same as indexing, but what a row would compute only for the other cells is not computed. The `others` are needed
/// in any case.
Term one_cell(Term array, AxisId axis, Term level, const Terms& others);
Term rename(Term base, const Axes& from, const Axes& to);
Term list(AxisId axis, const Terms& entries);
/// For `sum`, `largest`, `smallest`, `any_of` and `first_where`.
Term reduce(const Function& function, Term body, const Axes& axes);
/// Any other kernel that looks along axes. The result lacks them.
Term along(const Function& function, const Axes& axes, const Terms& args);
/// A kernel that looks along an axis, and makes all its levels at once.
Term whole(const Function& function, AxisId axis, const Terms& args);

/// Whether `term` is computed from `source` on the same row.
bool depends_on(Term term, Term source);

/// Gives a node the name that it has in generated code if it is stored, unless it has one.
Term labelled(Term term, const std::string& name);
/// The same, and asks that it be stored.
Term named(Term term, const std::string& name);

Term operator+(Term a, Term b);
Term operator-(Term a, Term b);
Term operator*(Term a, Term b);
Term operator/(Term a, Term b);
Term operator-(Term a);
Term operator!(Term a);
Term operator&&(Term a, Term b);
Term operator||(Term a, Term b);
Term equal(Term a, Term b);
inline Term operator<(Term a, Term b) { return map(fn::less, {a, b}); }
inline Term operator<=(Term a, Term b) { return map(fn::less_equal, {a, b}); }
inline Term operator+(double a, Term b) { return b.real(a) + b; }
inline Term operator-(double a, Term b) { return b.real(a) - b; }
inline Term operator-(Term a, double b) { return a - a.real(b); }
inline Term operator*(double a, Term b) { return b.real(a) * b; }
inline Term operator/(double a, Term b) { return b.real(a) / b; }
inline Term operator<(double a, Term b) { return b.real(a) < b; }
inline Term operator<(Term a, double b) { return a < a.real(b); }
inline Term operator<=(double a, Term b) { return b.real(a) <= b; }
inline Term operator<=(Term a, double b) { return a <= a.real(b); }
inline Term select(Term condition, Term yes, double no) { return select(condition, yes, yes.real(no)); }
inline Term select(Term condition, double yes, Term no) { return select(condition, no.real(yes), no); }

inline Term exp(Term a) { return map(fn::exp, {a}); }
inline Term log(Term a) { return map(fn::log, {a}); }
inline Term square(Term a) { return map(fn::square, {a}); }
inline Term primal(Term a) { return map(fn::primal, {a}); }
inline Term is_finite(Term a) { return map(fn::is_finite, {a}); }
Term is_nan(Term a);
inline Term sum(Term body, const Axes& axes) { return reduce(fn::sum, body, axes); }
inline Term any_of(Term body, const Axes& axes) { return reduce(fn::any_of, body, axes); }
inline Term all_of(Term body, const Axes& axes) { return !any_of(!body, axes); }

/// A flag, with the number that its message quotes.
inline Term flaw(Term bad, Term quoted) { return bad.is(0) ? bad : map(fn::quoting, {bad, quoted}); }

/// Between flags and the levels of `bool`, and from a flag to 0 or 1.
Term as_flag(Term level);
Term as_level(Term flag);
Term indicator(Term flag);

/// The position of each cell of an array over `axes`, the last varying fastest.
Term position(Graph& graph, const Axes& axes);
/// The inverse: the level of each of `axes` at the position `flat`.
Substitution unravel(Term flat, const Axes& axes);

// Slots and effects.

/// A new slot. On rows where `reset` holds it is first set to `start`; without them, it is garbage until assigned.
Term carry(Graph& graph, const std::string& name, Sort sort, const Axes& axes, Stage stage, Term reset = {},
           Term start = {});
/// A slot that holds a record, which is all zeros where `reset` holds.
Term carry(Graph& graph, const std::string& name, const Record& record, const Axes& axes, Stage stage, Term reset = {});
/// A slot as it stands at `stage`, once `after` has happened.
Term final_value(Term slot, Stage stage, Term after = {});
void assign(Term slot, Term next, const Terms& guards = {});
Term accumulate(Term slot, Term weight, const Substitution& levels, const Terms& guards);

struct Call {
  const Function& function;
  Terms args;
  Axes axes;  ///< In the order of the driver's cells.
  Stage stage = Stage::row;
  Purposes purposes = every_purpose;
  Terms guards;
  Term owner;  ///< A slot; without one the call always happens.
};
Term call(Graph& graph, const Call& what);

}  // namespace hunch::ir
