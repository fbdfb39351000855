// What an expression lowers to: its value, whether it has one, and what may have gone wrong on the way.
#pragma once

#include <initializer_list>
#include <limits>
#include <map>
#include <vector>

#include "compiler/ir/evaluate.hpp"
#include "compiler/model/model.hpp"

namespace hunch::lower {

using ir::Axes;
using ir::AxisId;
using ir::Listing;
using ir::Sort;
using ir::Stage;
using ir::Term;
using ir::Terms;
using ir::Variation;
using typed::Expr;
using typed::Op;
namespace fn = ir::fn;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct Fault {
  Term flaw;  ///< Or a flag, if its message quotes no number.
  Term when;  ///< Kept apart, since the flaw is often known much earlier.

  [[nodiscard]] Term holds() const;
};

/// By site. They travel with a value and are raised where it is used, so a branch that is not taken raises none.
using Faults = std::map<int, Fault>;

void add_fault(Faults& faults, int site, Fault fault);
[[nodiscard]] Faults only_if(Faults faults, Term condition);
/// A fault at any level of `axes`.
[[nodiscard]] Fault anywhere(Fault fault, const Axes& axes);

/// An expression that may be missing, and with it what is computed from it.
struct Gap {
  const Expr* expr = nullptr;
  Term known;             ///< Holds too where it stands in a branch that is not taken.
  ir::NodeId cause = -1;  ///< The flag that says whether the expression itself is known.
};

struct Value {
  Term term;                     ///< Garbage where it is missing, but a level is always one of its domain.
  Term known;                    ///< Never varies along the value's own dimensions.
  Term log;                      ///< The logarithm of a distribution, where that is more exact than the distribution.
  bool is_distribution = false;  ///< By construction, unless it has a fault.
  /// Whether it comes from the observer's probabilities, and so may be positive and yet too small for a double.
  bool may_be_faint = false;
  Faults faults;
  std::vector<const Expr*> suspects;  ///< Some of the operations that could have made it NaN.
  std::vector<Gap> gaps;              ///< Some of the reasons why it could be missing.

  /// Takes on the faults, suspects and gaps of an operand.
  void inherit(const Value& operand);
  /// A fault of the operation itself, which does not arise if an operand is missing.
  void fail_if(int site, Term flaw, const Axes& dimensions = {});
  /// Ends the scope of a variable: the value is missing, or at fault, if it is at any of its levels.
  void close_over(const Axes& axes);
  void substitute(const ir::Substitution& levels);
};

/// A value that is never missing.
[[nodiscard]] Value certain(Term term);
/// A value that is missing if any operand is.
[[nodiscard]] Value derived(Term term, std::initializer_list<const Value*> operands);
/// `yes` where the flag holds and `no` elsewhere, each with its own faults.
[[nodiscard]] Value choose(Term flag, Value yes, Value no);
/// The same for a bool of the model, which may be missing or at fault.
[[nodiscard]] Value branch(const Value& test, Value yes, Value no);

}  // namespace hunch::lower
