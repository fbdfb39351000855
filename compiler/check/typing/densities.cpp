// Types the right side of the `~` of a real, or of a choice and its time. It is parsed as any other expression is.
#include <algorithm>

#include "compiler/check/typing/checker.hpp"
#include "compiler/model/scoped.hpp"

namespace hunch::check {
namespace {

using FamilyKind = typed::Family::Kind;

bool applies(const syntax::Expr& written, std::string_view sign) {
  return written.kind == syntax::Expr::Kind::binary && written.name.text == sign;
}

FamilyKind family_kind_of(const Type& type) {
  if (type.kind == Type::Kind::runner) return FamilyKind::runner;
  return type.domains.empty() ? FamilyKind::real : FamilyKind::pair;
}

std::vector<std::string> names_of_families(FamilyKind kind) {
  std::vector<std::string> names;
  for (const typed::Family& family : typed::families()) {
    if (family.kind == kind && std::ranges::count(names, family.name) == 0) names.emplace_back(family.name);
  }
  if (kind == FamilyKind::pair) names.emplace_back("race");
  return names;
}

}  // namespace

ExprPtr Checker::density(const Written& written, const Right& right) {
  const Scoped deeper(depth_, depth_ + 1);
  require_depth(written.span);
  const bool of_pair = !right.type.domains.empty();
  if (written.kind == Written::Kind::conditional) {
    return node(Op::conditional, right.type, written.span,
                {condition(*written.args[0]), density(*written.args[1], right), density(*written.args[2], right)});
  }
  if (applies(written, "+")) return mixture(written, right);
  if (of_pair && written.kind == Written::Kind::tuple && written.args.size() == 2) {
    return node(Op::independent, right.type, written.span,
                {distribution(*written.args[0], level_of(right.type.domains[0])),
                 density(*written.args[1], {.takes_forecast = true})});
  }
  const Builtin* builtin = builtin_called(written);
  if (builtin == nullptr) not_a_density(written, right.type);
  require_arguments(written, *builtin);
  if (builtin->op == Op::density) return of_family(written, right.type);
  if (builtin->op == Op::sum && written.args[0]->kind == Written::Kind::comprehension)
    return mixture_for(written, right);
  if (of_pair && builtin->op == Op::race) return race(written, right.type);
  if (!of_pair && builtin->op == Op::shifted) return transformed(written, Op::shifted, right);
  if (!of_pair && builtin->op == Op::clamp) return transformed(written, Op::clamped, right);
  if (!of_pair && builtin->form == Builtin::Form::forecast) {
    if (!right.takes_forecast) {
      fail(Code::misplaced_density, written.span, "a forecast cannot be the density here",
           "only a `response` takes one, and it cannot be shifted or clamped");
    }
    if (ExprPtr result = forecast(written); result->type.kind == Type::Kind::density) return result;
  }
  not_a_density(written, right.type);
}

ExprPtr Checker::of_family(const Written& written, const Type& type, const Type& arguments) {
  const Builtin* builtin = builtin_called(written);
  if (builtin == nullptr || std::ranges::count(names_of_families(family_kind_of(type)), written.name.text) == 0)
    not_a_density(written, type);
  require_arguments(written, *builtin);
  const std::vector<typed::Family>& all = typed::families();
  const auto found = std::ranges::find_if(all, [&](const typed::Family& family) {
    return family.name == written.name.text && family.kind == family_kind_of(type) &&
           family.arguments.size() == written.args.size();
  });
  if (found == all.end()) {
    fail(Code::arguments, written.span,
         fmt::format("`{}` cannot take {} arguments", written.name.text, written.args.size()),
         fmt::format("write `{}`", builtin->usage));
  }
  if (found->kind == FamilyKind::pair && model_.domains[type.domains[0]].size() != 2) {
    fail(Code::type_mismatch, written.span,
         fmt::format("`{}` chooses between two levels, but {} has {}", found->name, title(type.domains[0]),
                     model_.domains[type.domains[0]].size()),
         "a `race` has a runner for each of any number of levels");
  }
  return node(Op::density, type, written.span, expect_all(written, std::vector(written.args.size(), arguments)),
              static_cast<int>(found - all.begin()));
}

/// Its weight and its density.
std::vector<ExprPtr> Checker::term(const Written& written, const Right& right) {
  const Builtin* first = applies(written, "*") ? builtin_called(*written.args[0]) : nullptr;
  if (!applies(written, "*") || (first != nullptr && first->form == Builtin::Form::density)) {
    fail(Code::type_mismatch, written.span,
         fmt::format("{} is a term of a mixture, so it needs a weight in front", quote(written.span)),
         "put the weights first, as in `lapse * uniform(0, 5) + (1 - lapse) * normal(m, sd)`; to move a density, write "
         "`shifted(density, by)`");
  }
  const ExprPtr mixed = density(*written.args[1], right);
  return {expect(*written.args[0], {}), mixed};
}

ExprPtr Checker::mixture(const Written& written, const Right& right) {
  std::vector<const Written*> terms;
  const Written* rest = &written;
  for (; applies(*rest, "+"); rest = rest->args[0].get()) terms.push_back(rest->args[1].get());
  terms.push_back(rest);
  std::vector<ExprPtr> args;
  for (auto each = terms.rbegin(); each != terms.rend(); ++each)
    std::ranges::move(term(**each, right), std::back_inserter(args));
  return node(Op::mixture, right.type, written.span, std::move(args));
}

ExprPtr Checker::mixture_for(const Written& written, const Right& right) {
  const Written& terms = *written.args[0];
  std::vector<ExprPtr> args;
  const int variable = within_for(terms, [&] { args = term(*terms.args[0], right); });
  return node(Op::mixture_for, right.type, written.span, std::move(args), variable);
}

ExprPtr Checker::transformed(const Written& written, Op op, const Right& right) {
  if (op == Op::clamped && !right.takes_clamp) {
    fail(Code::misplaced_density, written.span, "a clamped density cannot be shifted",
         "shift it first: `clamp(shifted(density, by), lo, hi)`");
  }
  std::vector<ExprPtr> args{density(*written.args[0], {.takes_clamp = op == Op::clamped})};
  const Expr* inner = args[0].get();
  while (inner->op == Op::shifted) inner = inner->args[0].get();
  if (op == Op::clamped && (inner->family() == nullptr || inner->family()->clamped_mean.empty())) {
    fail(Code::misplaced_density, inner->span, fmt::format("{} cannot be clamped", quote(inner->span)),
         "`clamp` takes a `normal` or a `lognormal`, which may be shifted; in a mixture, clamp each term");
  }
  for (std::size_t i = 1; i < written.args.size(); ++i) args.push_back(expect(*written.args[i], {}));
  return node(op, right.type, written.span, std::move(args));
}

ExprPtr Checker::runner(const Written& written) {
  const Type type{Type::Kind::runner};
  if (written.kind != Written::Kind::conditional) return of_family(written, type);
  return node(Op::conditional, type, written.span,
              {condition(*written.args[0]), runner(*written.args[1]), runner(*written.args[2])});
}

ExprPtr Checker::race(const Written& written, const Type& type) {
  const Written& listed = *written.args[0];
  const DomainId over = type.domains[0];
  const Type runners{Type::Kind::runner, {over}};
  const std::string one_each = fmt::format("give one for each of {}", spoken_list(model_.domains[over].names));
  std::vector<ExprPtr> entries;
  int variable = -1;
  if (listed.kind == Written::Kind::comprehension) {
    variable = within_for(listed, [&] { entries.push_back(runner(*listed.args[0])); });
    if (const DomainId own = model_.locals[variable].type.domains[0]; own != over) {
      fail(Code::type_mismatch, listed.span,
           fmt::format("these runners are for {}, but the choice is of {}", title(own), title(over)), one_each);
    }
  } else if (listed.kind == Written::Kind::list) {
    for (const syntax::ExprPtr& entry : listed.args) entries.push_back(runner(*entry));
    if (!listed.names.empty()) entries = in_order_of_levels(listed, over, entries);
    if (std::ssize(entries) != model_.domains[over].size()) {
      fail(Code::list_length, listed.span,
           fmt::format("this race has {} runners, but {} has {} levels", entries.size(), title(over),
                       model_.domains[over].size()),
           one_each);
    }
  } else {
    fail(Code::type_mismatch, listed.span, "a race takes a list of runners, written in its place",
         "write `race([wald(drift[k], bound) for k in Domain], delay)`");
  }
  const ExprPtr all =
      node(variable < 0 ? Op::list : Op::comprehension, runners, listed.span, std::move(entries), variable);
  return node(Op::race, type, written.span, {all, expect(*written.args[1], {})});
}

std::string Checker::place_of_timed(const std::string& name) {
  const auto is_among = [&](FamilyKind kind) { return std::ranges::count(names_of_families(kind), name) > 0; };
  if (is_among(FamilyKind::pair))
    return fmt::format("it is for a choice and its time: `response choice, rt ~ {}(...)`", name);
  if (!is_among(FamilyKind::runner) || is_among(FamilyKind::real)) return "";
  return fmt::format("`{}` is a runner, and can only stand in a `race`", name);
}

void Checker::not_a_density(const Written& written, const Type& type) {
  const FamilyKind kind = family_kind_of(type);
  const std::vector<std::string> names = names_of_families(kind);
  const Builtin* builtin = builtin_called(written);
  if (builtin == nullptr && written.kind == Written::Kind::call && find(written.name.text) == nullptr) {
    if (written.name.text == "dirichlet") call(written, {});
    const std::string nearest = did_you_mean(written.name.text, names);
    fail(Code::unknown_name, written.name.span, fmt::format("there is no density called '{}'", written.name.text),
         nearest.empty() ? "the densities are " + spoken_list(names) : nearest);
  }
  std::string hint = "the densities are " + spoken_list(names);
  if (kind == FamilyKind::runner) {
    fail(Code::type_mismatch, written.span, fmt::format("{} cannot run in a race", quote(written.span)),
         "the runners are " + spoken_list(names));
  }
  if (kind == FamilyKind::pair) {
    fail(Code::type_mismatch, written.span,
         fmt::format("{} is no density of a choice and its time", quote(written.span)),
         "write `wiener(...)`, `race(...)`, or `(p, d)` with a distribution of the choice and a density of the time");
  }
  if (builtin != nullptr && !place_of_timed(written.name.text).empty()) hint = place_of_timed(written.name.text);
  if (applies(written, "*")) hint = "a mixture has several terms, whose weights sum to 1";
  if (builtin != nullptr && builtin->op == Op::gaussian)
    hint = "`gaussian` is over the levels of a domain; for a real, write `normal`";
  fail(Code::type_mismatch, written.span,
       fmt::format("a real is drawn from a density, and {} is not one", quote(written.span)), hint);
}

}  // namespace hunch::check
