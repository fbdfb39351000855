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
    gaussian,  ///< The belief about a real state, or its forecast.
    density,   ///< Only ever the root of the right side of a `~`.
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
  let,     ///< lets[ref](args). Readouts and summaries that are used by name are lets.
  table,   ///< tables[ref](args): one argument for each parent.
  counts,  ///< counts(tables[ref](args))

  // Conversions.
  number_of,  ///< The number of level a.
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
  bernoulli,
  gaussian,
  stay,
  walk,

  density,  ///< Of families()[ref], with real scalars for arguments.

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
};

struct Prior {
  const Family* family = nullptr;
  double first = 0;
  double second = 0;
};

struct Param : Declaration {
  Type type;
  /// One of each for every entry, the last domain varying fastest.
  std::vector<double> lower, upper, value;
  std::optional<Prior> prior;
};

struct Let : Declaration {
  std::vector<int> arguments;  ///< Into Model::locals.
  Type type;
  ExprPtr body;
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

struct State : Declaration {
  enum class Kind : std::uint8_t { carried, fresh, real };
  Kind kind = Kind::carried;
  DomainId domain = 0;  ///< Unless it is real.
  ExprPtr start;        ///< Of a fresh state, its one distribution. Of a real state, a normal density.
  ExprPtr step;         ///< May be null. Of a real state, the v of diffuse(v).
  int parent = -1;      ///< Of a real state: the one in which v is affine (by + - * /, `if` and lets).
};

struct Memory : Declaration {
  Type type;
  ExprPtr start, step;
};

/// An `observe` or a `response`. A table learns where `distribution`, or a state's clause, is itself an Op::table.
struct Likelihood : Declaration {
  ExprPtr subject;       ///< An Op::input, or for an `observe` an Op::let: a level or a real scalar.
  ExprPtr distribution;  ///< A vector over the subject's domain, or a density.
  ExprPtr when;          ///< A bool; may be null.
  int real_state = -1;   ///< The x of an `observe` by bernoulli(sigmoid(x)) or normal(x, sd).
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
  std::vector<std::string> reset_by;
  std::optional<Episodes> episodes;
  std::optional<Estimate> estimate;
};

}  // namespace hunch::typed
