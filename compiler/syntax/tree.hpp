// A model file as it was written.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/diagnostics/source.hpp"

namespace hunch::syntax {

/// A name, or the inside of a string.
struct Name {
  std::string text;
  Span span;
};

struct Level {
  std::string label;  ///< Empty for a bare number.
  std::optional<double> number;
  Span span;
};

struct Domain {
  enum class Kind : std::uint8_t { name, levels, range, grid, product };
  Kind kind = Kind::name;
  Span span;
  std::string name;
  std::vector<Level> levels;  ///< Of a range or a grid, the numbers that were written.
  std::vector<Domain> factors;
};

/// `real` with its domains, or else one domain.
struct Type {
  bool real = false;
  std::vector<Domain> domains;
  Span span;
};

struct Expr;
using ExprPtr = std::unique_ptr<Expr>;

struct Expr {
  enum class Kind : std::uint8_t {
    number,
    name,
    qualified,      ///< name.names[0]
    call,           ///< name(args given names)
    tuple,          ///< (args)
    list,           ///< [args], or [names: args]
    comprehension,  ///< [args[0] for name in domain]
    index,          ///< args[0][args[1]]
    conditional,    ///< if args[0] then args[1] else args[2]
    unary,          ///< `name` is the operator.
    binary,         ///< `name` is the operator.
  };
  Kind kind = Kind::number;
  Span span;
  Name name;
  double number = 0;
  std::vector<ExprPtr> args;
  std::vector<Name> names;
  std::unique_ptr<Domain> domain;
  int height = 1;  ///< The longest way down to a leaf.
};

/// An argument of a let, or a table's parent, whose name may be empty.
struct Binding {
  Name name;
  Type type;
};

/// A part of a declaration under the word or sign before it: `=`, `~`, `start`, `rate`. The two bounds of a parameter
/// are under `in`, and prior counts under `dirichlet`.
struct Clause {
  Name word;
  std::vector<ExprPtr> values;
};

struct Declaration {
  enum class Kind : std::uint8_t {
    domain,
    input,
    param,
    let,
    table,
    state,
    memory,
    observe,
    response,
    readout,
    summary,
    // From here on they have no name.
    require,
    reset,
    separate,
    episodes,
    estimate,
    update,
  };
  Kind kind = Kind::let;
  Span span;
  Name name;                 ///< Of one that has none, its first word.
  std::optional<Type> type;  ///< Also a domain's levels, and a table's target.
  std::vector<Binding> bindings;
  std::vector<Clause> clauses;
  /// The columns after `by` or `from`, the tables to estimate, the rule of `update`, or the time of a pair.
  std::vector<Name> names;

  [[nodiscard]] const Clause* clause(std::string_view word) const {
    for (const Clause& candidate : clauses) {
      if (candidate.word.text == word) return &candidate;
    }
    return nullptr;
  }

  /// Null if there is no such clause.
  [[nodiscard]] const Expr* value(std::string_view word) const {
    const Clause* found = clause(word);
    return found != nullptr ? found->values.front().get() : nullptr;
  }
};

/// In the order of Declaration::Kind.
inline constexpr auto declaration_words = std::to_array<std::string_view>(
    {"domain", "input", "param", "let", "table", "state", "memory", "observe", "response", "readout", "summary",
     "require", "reset", "separate", "episodes", "estimate", "update"});

constexpr std::string_view keyword_of(Declaration::Kind kind) {
  return declaration_words.at(static_cast<std::size_t>(kind));
}

struct Model {
  Name name;
  std::optional<Name> base;
  std::vector<Declaration> declarations;
};

struct File {
  std::shared_ptr<const Source> source;
  std::vector<Name> imports;
  std::vector<Declaration> declarations;
  std::vector<Model> models;
};

}  // namespace hunch::syntax
