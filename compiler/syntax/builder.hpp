// Builds the tree as the grammar recognises its parts. A finished part waits on a stack until the part around it ends.
#pragma once

#include <cstddef>
#include <exception>
#include <string_view>
#include <vector>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/syntax/tree.hpp"

namespace hunch::syntax {

/// Leaves a declaration whose error has been reported.
struct Unparsable : std::exception {
  explicit Unparsable(std::size_t place) : at(place) {}
  std::size_t at;
};

class Builder {
 public:
  /// Where a part began: in the text, and on each stack.
  struct Mark {
    std::size_t at = 0;
    std::size_t exprs = 0;
    std::size_t names = 0;
    std::size_t domains = 0;
  };

  Builder(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

  [[nodiscard]] std::string_view text() const { return file_.source->text; }
  [[nodiscard]] Mark mark(std::size_t at) const { return {at, exprs_.size(), names_.size(), domains_.size()}; }
  void saw_token(std::size_t begin, std::size_t end) { token_ = span(begin, end); }
  void descend(std::size_t at);
  void ascend() { --nesting_; }

  /// Reports that the text at `at` is not `what`.
  [[noreturn]] void expected(std::string_view what, std::size_t at);
  /// Drops the unfinished declaration, and gives the place where the next one seems to start.
  std::size_t recover(std::size_t at);
  File finish();

  // Words and numbers.
  void name(Mark from);
  void word(Mark from);
  void string(Mark from);
  void number(Mark from);

  // Expressions.
  void reference(Mark from);
  void call(Mark from);
  void group(Mark from);
  void list(Mark from);
  void index(Mark from);
  void conditional(Mark from);
  void unary(Mark from);
  void binary(Mark from);

  // Domains and types.
  void level(Mark from);
  void named_domain(Mark from);
  void levels(Mark from) { gather_levels(Domain::Kind::levels, from); }
  void range(Mark from) { gather_levels(Domain::Kind::range, from); }
  void grid(Mark from) { gather_levels(Domain::Kind::grid, from); }
  void product(Mark from);
  void real_type(Mark from) { gather_type(true, from); }
  void level_type(Mark from) { gather_type(false, from); }

  // Declarations.
  void binding(Mark from);
  void clause(Mark from);
  void declaration(Mark from);
  void import(Mark from);
  void open_model(Mark from);
  void close_model(Mark from);

 private:
  [[nodiscard]] Span span(std::size_t begin, std::size_t end) const { return {file_.source, begin, end}; }
  [[nodiscard]] Span since(Mark from) const { return span(from.at, token_.end); }
  [[nodiscard]] Span token_at(std::size_t at) const;
  [[nodiscard]] bool starts_declaration(std::size_t at) const;
  [[nodiscard]] std::string syntax_hint(std::string_view what, const Span& found) const;
  Name pop_name();
  Expr& gather(Expr::Kind kind, Mark from);
  Expr& gather_onto_left(Expr::Kind kind, Mark from);
  void gather_levels(Domain::Kind kind, Mark from);
  void gather_type(bool real, Mark from);
  void comprehension(Mark from);
  void leave_model();

  Diagnostics& diagnostics_;
  File file_;
  Declaration declaration_;
  std::vector<ExprPtr> exprs_;
  std::vector<Name> names_;
  std::vector<Domain> domains_;
  std::vector<Level> levels_;
  Span token_;  ///< The last one read.
  int nesting_ = 0;
  bool in_model_ = false;
  bool recovered_ = false;  ///< If so, a brace may have been skipped.
};

}  // namespace hunch::syntax
