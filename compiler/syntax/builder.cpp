#include "compiler/syntax/builder.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "compiler/diagnostics/limits.hpp"
#include "compiler/syntax/text.hpp"

namespace hunch::syntax {
namespace {

template <class Part>
std::vector<Part> take_from(std::vector<Part>& stack, std::size_t first) {
  const auto start = stack.begin() + static_cast<std::ptrdiff_t>(first);
  std::vector<Part> taken(std::make_move_iterator(start), std::make_move_iterator(stack.end()));
  stack.erase(start, stack.end());
  return taken;
}

}  // namespace

Builder::Builder(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics)
    : diagnostics_(diagnostics), file_{.source = source} {}

void Builder::descend(std::size_t at) {
  if (++nesting_ <= limits::nesting) return;
  diagnostics_.error(Code::limit, token_, "this is past the limit of {} levels of nesting", limits::nesting)
      .hint("name an inner part with a `let`");
  throw Unparsable(at);
}

File Builder::finish() {
  leave_model();
  return std::move(file_);
}

void Builder::name(Mark from) {
  if (token_.end - from.at > limits::name_bytes) {
    diagnostics_.error(Code::limit, token_, "this name is past the limit of {} bytes", limits::name_bytes);
  }
  word(from);
}

void Builder::word(Mark from) { names_.push_back({std::string(since(from).text()), since(from)}); }

void Builder::string(Mark from) {
  names_.push_back({std::string(span(from.at + 1, token_.end - 1).text()), since(from)});
}

void Builder::number(Mark from) {
  const std::string_view rest = text().substr(token_.end);
  const bool stray_point = rest.starts_with('.') && !rest.starts_with("..");
  if (stray_point || !first_word(rest).empty()) {
    const std::size_t point = stray_point ? 1 : 0;
    const Span whole = span(from.at, token_.end + point + first_word(rest.substr(point)).size());
    diagnostics_.error(Code::syntax, whole, "{} is not a number", quote(whole))
        .hint("{}", stray_point ? "numbers look like 2, 0.5, .5 or 1e-3"
                                : "a product needs its `*`, and a name cannot start with a digit");
    throw Unparsable(from.at);
  }
  const double value = to_number(token_.text());
  if (std::isinf(value)) diagnostics_.error(Code::syntax, token_, "{} is too large for a number", quote(token_));
  gather(Expr::Kind::number, from).number = value;
}

Name Builder::pop_name() {
  Name top = std::move(names_.back());
  names_.pop_back();
  return top;
}

Expr& Builder::gather(Expr::Kind kind, Mark from) {
  auto expr = std::make_unique<Expr>();
  expr->kind = kind;
  expr->span = since(from);
  expr->args = take_from(exprs_, from.exprs);
  for (const ExprPtr& arg : expr->args) expr->height = std::max(expr->height, arg->height + 1);
  if (expr->height > limits::depth) {
    diagnostics_.error(Code::limit, token_, "this is past the limit of {} operations in a chain", limits::depth)
        .hint("write a long sum as `sum([... for x in D])`");
    throw Unparsable(token_.end);
  }
  return *exprs_.emplace_back(std::move(expr));
}

Expr& Builder::gather_onto_left(Expr::Kind kind, Mark from) {
  --from.exprs;
  from.at = exprs_[from.exprs]->span.begin;
  return gather(kind, from);
}

void Builder::reference(Mark from) {
  Expr& expr = gather(names_.size() - from.names == 1 ? Expr::Kind::name : Expr::Kind::qualified, from);
  expr.names = take_from(names_, from.names + 1);
  expr.name = pop_name();
}

void Builder::call(Mark from) {
  Expr& expr = gather(Expr::Kind::call, from);
  expr.names = take_from(names_, from.names + 1);
  expr.name = pop_name();
}

void Builder::group(Mark from) {
  if (exprs_.size() - from.exprs == 1) {
    exprs_.back()->span = since(from);
  } else {
    gather(Expr::Kind::tuple, from);
  }
}

void Builder::list(Mark from) {
  if (domains_.size() > from.domains) {
    comprehension(from);
  } else {
    gather(Expr::Kind::list, from).names = take_from(names_, from.names);
  }
}

void Builder::comprehension(Mark from) {
  Expr& expr = gather(Expr::Kind::comprehension, from);
  expr.name = pop_name();
  expr.domain = std::make_unique<Domain>(std::move(domains_.back()));
  domains_.pop_back();
}

void Builder::index(Mark from) { gather_onto_left(Expr::Kind::index, from); }

void Builder::conditional(Mark from) { gather(Expr::Kind::conditional, from); }

void Builder::unary(Mark from) { gather(Expr::Kind::unary, from).name = pop_name(); }

void Builder::binary(Mark from) { gather_onto_left(Expr::Kind::binary, from).name = pop_name(); }

void Builder::level(Mark from) {
  Level level{.span = since(from)};
  if (names_.size() > from.names) level.label = pop_name().text;
  for (const ExprPtr& number : take_from(exprs_, from.exprs)) level.number = number->number;
  levels_.push_back(std::move(level));
}

void Builder::named_domain(Mark from) {
  domains_.push_back({.kind = Domain::Kind::name, .span = since(from), .name = pop_name().text});
}

void Builder::gather_levels(Domain::Kind kind, Mark from) {
  domains_.push_back({.kind = kind, .span = since(from), .levels = take_from(levels_, 0)});
}

void Builder::product(Mark from) {
  if (domains_.size() - from.domains == 1) return;
  Domain whole{.kind = Domain::Kind::product, .span = since(from), .factors = take_from(domains_, from.domains)};
  domains_.push_back(std::move(whole));
}

void Builder::gather_type(bool real, Mark from) {
  declaration_.type = Type{real, take_from(domains_, from.domains), since(from)};
}

void Builder::binding(Mark from) {
  Binding bound{names_.size() > from.names ? pop_name() : Name{"", since(from)}, declaration_.type.value_or(Type{})};
  declaration_.bindings.push_back(std::move(bound));
  declaration_.type.reset();
}

void Builder::clause(Mark from) {
  Clause part{pop_name(), take_from(exprs_, from.exprs)};
  if (const Clause* earlier = declaration_.clause(part.word.text)) {
    diagnostics_.error(Code::duplicate, part.word.span, "`{}` is given twice", part.word.text)
        .note(earlier->word.span, "it is first given here");
  }
  declaration_.clauses.push_back(std::move(part));
}

void Builder::declaration(Mark from) {
  using Kind = Declaration::Kind;
  const auto* keyword = std::ranges::find(declaration_words, names_[from.names].text);
  const auto kind = static_cast<Kind>(keyword - declaration_words.begin());
  const bool nameless = kind >= Kind::require;
  declaration_.kind = kind;
  declaration_.span = since(from);
  declaration_.names = take_from(names_, from.names + (nameless ? 1 : 2));
  declaration_.name = pop_name();
  if (kind == Kind::require) declaration_.clauses.push_back({declaration_.name, take_from(exprs_, from.exprs)});
  names_.clear();
  (in_model_ ? file_.models.back().declarations : file_.declarations).push_back(std::exchange(declaration_, {}));
}

void Builder::import(Mark from) {
  if (in_model_ && !recovered_) {
    diagnostics_.error(Code::syntax, since(from), "an import cannot stand inside a model")
        .hint("move it to the top of the file");
  }
  file_.imports.push_back(pop_name());
}

void Builder::leave_model() {
  if (in_model_ && !recovered_) {
    const Name& open = file_.models.back().name;
    diagnostics_.error(Code::syntax, open.span, "the model '{}' has no closing '}}'", open.text);
  }
  in_model_ = false;
}

void Builder::open_model(Mark from) {
  leave_model();
  Model& model = file_.models.emplace_back();
  if (names_.size() - from.names == 2) model.base = pop_name();
  model.name = pop_name();
  in_model_ = true;
}

void Builder::close_model(Mark from) {
  if (!in_model_ && !recovered_) diagnostics_.error(Code::syntax, since(from), "this '}}' closes no model");
  in_model_ = false;
}

}  // namespace hunch::syntax
