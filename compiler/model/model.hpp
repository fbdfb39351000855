// A checked model: one variant, with names resolved and every conversion written out. It breaks no rule of the
// language, so later passes need not look for mistakes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/diagnostics/source.hpp"
#include "compiler/model/families.hpp"

namespace hunch::typed {

/// An index into Model::domains. Equal domains have one index.
using DomainId = int;
inline constexpr DomainId bool_domain = 0;

struct Domain {
  std::string name;                ///< Its first declared name; empty if it has none.
  std::vector<std::string> names;  ///< Each level as files spell it: "low", "0.5" or "low.high".
  std::vector<double> numbers;     ///< Empty for a product and for bare labels.
  std::vector<DomainId> factors;   ///< Of a product, flattened; otherwise empty.
  bool labelled = false;

  [[nodiscard]] int size() const { return static_cast<int>(names.size()); }
};

struct Type {
  enum class Kind : std::uint8_t {
    real,      ///< A number, or with `domains` a vector of them, outermost domain first.
    level,     ///< Of domains[0].
    gaussian,  ///< The belief about a real state, or its forecast; with `domains`, one for each entry.
    density,   ///< The right side of the `~` of a real or, with the choice's domain, of a choice and its time.
    runner,    ///< In a race; with a domain, the list of them.
  };
  Kind kind = Kind::real;
  std::vector<DomainId> domains;

  bool operator==(const Type&) const = default;
};

/// `ref` indexes the list of Model that the comment names; a, b and c are the arguments.
enum class Op : std::uint8_t {
  // Leaves.
  number,   ///< `number`
  level,    ///< Level `ref` of the type's domain.
  missing,  ///< Of any type but a density.
  time,
  input,          ///< inputs[ref]
  param,          ///< params[ref]
  local,          ///< locals[ref]: an argument of a let, a table's parent or a `for` variable.
  state,          ///< states[ref], on this row. Under `prev`, on the row before.
  memory,         ///< memories[ref], after this row.
  memory_before,  ///< The bare prev(q) of memories[ref]: `start` on the first row.

  // Names with arguments, which have the declared types.
  /// lets[ref](args). Readouts and summaries that are used by name are lets. Where a let calls itself, `number` is
  /// what it adds to its first argument.
  let,
  table,   ///< tables[ref](args): one argument for each parent.
  counts,  ///< counts(tables[ref](args))

  // Conversions.
  number_of,  ///< The number of level a.
  level_of,   ///< The level whose number is a. It is a fault if there is none.
  fill,       ///< Scalar a in each entry of a vector.

  // Entry by entry. Arguments are real; each is a scalar or has the result's type.
  negate,
  add,
  subtract,
  multiply,
  divide,
  power,
  exp,
  log,
  sqrt,
  abs,
  floor,
  round,
  sigmoid,
  logit,
  lgamma,
  digamma,
  sin,
  cos,
  normal_cdf,
  min,
  max,
  clamp,

  // Comparisons of two real scalars give a bool; `equal` and `not_equal` also take two levels of one domain.
  // With a vector among the arguments they go entry by entry, and give a vector of 0 and 1.
  equal,
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,

  // `a and b` and `a or b` are written as conditionals.
  logical_not,
  conditional,  ///< if a then b else c, where b and c have the result's type.
  known,
  prev,   ///< a, `ref` rows back. Each state mentioned under it (never inside a reading) is a row back.
  after,  ///< a, with every table that it mentions, through lets too, as it stands once this row is learned.

  // Building and taking apart.
  tuple,          ///< The level of the product of the arguments' domains.
  list,           ///< One argument for each level of the outermost domain, in its order, all of one type.
  comprehension,  ///< [a for locals[ref] in the outermost domain]
  index,          ///< a[b], where b is a level of a's outermost domain.

  // Reductions of a vector over one domain. The last four also take gaussians.
  sum,
  smallest,
  largest,
  argmax,
  mean,
  variance,
  entropy,
  kl,

  // Distributions over the result's one domain. `point`, `stay` and `walk` take a level of it first.
  normalize,
  softmax,
  uniform,
  point,
  bernoulli,  ///< In the `observe` of a vector, a has that type, and is the chance of a 1 in each entry.
  gaussian,
  stay,
  walk,

  // Densities and runners. A conditional may also be one, and a list or comprehension holds the runners of a race.
  density,      ///< Of families()[ref], with real scalars for arguments; in a real state's `start`, of its type.
  shifted,      ///< The density of b more than a draw from a.
  clamped,      ///< The density a, clamped to [b, c].
  mixture,      ///< The arguments are each term's weight and then its density.
  mixture_for,  ///< The term a * b, for each level of locals[ref].
  independent,  ///< A choice from the distribution a, and its time from the density b.
  race,         ///< Of the runners a, after the delay b.

  // Readings of the observer. `states` index Model::states and `given` Model::observations.
  forecast_states,       ///< Of `states`, with `given`.
  forecast_observation,  ///< Of observations[ref], with `given`. A density if the observation is real.
  belief,                ///< Of `states`.
  smoothed,              ///< Of `states`.
  viterbi,               ///< Of states[ref].
  predictive_surprise,   ///< Of observations[ref], or of the whole row if `ref` is negative.
  table_bayesian_surprise,
  table_corrected_surprise,  ///< Of tables[ref].
  state_bayesian_surprise,
  state_corrected_surprise,
  commitment,  ///< Of states[ref].
  score,       ///< Of responses[ref].

  // Over a subject's rows, of real scalars. Only in summaries, and never nested.
  total,
  average,
  last,
  lowest,
  highest,
  correlation,
  slope,
};

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

struct Expr {
  Op op = Op::number;
  Type type;
  Span span;
  std::vector<ExprPtr> args;
  double number = 0;
  int ref = -1;
  std::vector<int> states;
  std::vector<int> given;

  /// Of an Op::density, and otherwise null.
  [[nodiscard]] const Family* family() const { return op == Op::density ? &families()[ref] : nullptr; }
};

struct Declaration {
  std::string name;
  Span span;  ///< The whole declaration.
};

struct Local {
  std::string name;  ///< Empty for a parent without one.
  Type type;
};

struct Input : Declaration {
  Type type;
  std::string column;
  ExprPtr distribution;  ///< After `~`; may be null.
  ExprPtr formula;       ///< After `=`, for data without the column; may be null.
};

struct Prior {
  const Family* family = nullptr;
  std::vector<double> arguments;
};

struct Param : Declaration {
  Type type;
  /// One of each for every entry, the last domain varying fastest.
  std::vector<double> lower, upper, value;
  std::optional<Prior> prior;
  std::vector<double> concentration;  ///< Of one `in simplex`: the Dirichlet prior's, for every entry.
};

struct Let : Declaration {
  std::vector<int> arguments;  ///< Into Model::locals.
  Type type;
  ExprPtr body;
  bool is_recursive = false;
};

/// Each expression of a table may mention its parents. Its type is a scalar (never for a fixed table), a vector over
/// the target, or a nested vector over all the parents and then the target.
struct Table : Declaration {
  enum class Kind : std::uint8_t { fixed, dirichlet, estimated };
  Kind kind = Kind::fixed;
  std::vector<int> parents;  ///< Into Model::locals.
  DomainId target = 0;
  ExprPtr values;                ///< Probabilities, or prior counts.
  ExprPtr rate, retain, toward;  ///< Null where left out.
  bool outer = false;
};

/// How a right side depends on real states.
struct Link {
  enum class Form : std::uint8_t { none, logistic, softmax, normal };
  Form form = Form::none;
  ExprPtr affine;  ///< The a of bernoulli(sigmoid(a)), softmax(a) or normal(a, sd).
  ExprPtr noise;   ///< The h of normal(a, exp(h)), if it mentions a state.
};

struct State : Declaration {
  enum class Kind : std::uint8_t { carried, fresh, real };
  Kind kind = Kind::carried;
  DomainId domain = 0;  ///< Unless it is real.
  Type type;            ///< Of its value.
  ExprPtr start;        ///< Of a fresh state, its one distribution. Of a real state, a normal density.
  ExprPtr step;         ///< May be null. Of a real state, the v of diffuse(v, drift).
  ExprPtr drift;        ///< May be null.
  Link link;            ///< Of a fresh state.
};

struct Memory : Declaration {
  Type type;
  ExprPtr start, step;
};

/// An `observe` or a `response`. A table learns where `distribution`, or a state's clause, is itself an Op::table.
struct Likelihood : Declaration {
  /// An Op::input, or for an `observe` an Op::let: a level or a real scalar, or a vector that observes real states.
  ExprPtr subject;
  ExprPtr distribution;  ///< A vector over the subject's domain, or a density.
  ExprPtr when;          ///< A bool; may be null.
  ExprPtr weight;        ///< Of an `observe`; may be null.
  Link link;             ///< Of an `observe`.
  /// A choice and its time are two responses, in that order, with one distribution and one `when`. This is the other.
  int partner = -1;
  bool leaks = false;
};

struct Requirement : Declaration {
  ExprPtr condition;
};

/// A readout (a level, a scalar or a vector) or a summary (a real scalar).
struct Output : Declaration {
  int let = -1;  ///< Into Model::lets.
};

struct Episodes {
  Span span;
  std::string column;  ///< Of `episodes by`.
  int length = 0;      ///< Of `episodes of`.
};

struct Estimate {
  Span span;
  bool each_row = false;
  double tolerance = 1e-6;
  int iterations = 1000;
  double pseudocount = 0;
};

/// How volatility parents are updated.
struct Update {
  enum class Rule : std::uint8_t { classic, enhanced, unbounded };
  Rule rule = Rule::classic;
  Span span;  ///< Empty unless it is declared.
};

/// Every list is in the order of declaration; a replacement takes the place of what it replaces.
struct Model {
  std::string name;
  std::vector<std::shared_ptr<const Source>> sources;  ///< The model's own file, then its imports.
  std::vector<Domain> domains;
  std::vector<Local> locals;
  std::vector<Input> inputs;
  std::vector<Param> params;
  std::vector<Let> lets;
  std::vector<Table> tables;
  std::vector<State> states;
  std::vector<Memory> memories;
  std::vector<Likelihood> observations, responses;
  std::vector<Output> readouts, summaries;
  std::vector<Requirement> requirements;
  std::vector<std::string> reset_by, separate_by;
  Update update;
  std::optional<Episodes> episodes;
  std::optional<Estimate> estimate;
};

}  // namespace hunch::typed
