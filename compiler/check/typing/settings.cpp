// What a model fixes before any data is seen: its parameters' bounds and priors, and how rows are grouped and fitted.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

#include "compiler/check/rules/distributions.hpp"
#include "compiler/check/typing/checker.hpp"

namespace hunch::check {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

}  // namespace

Value Checker::constant(const Written& written, const Type& type, std::string_view what) {
  return constant(expect(written, type), what);
}

Value Checker::constant(const ExprPtr& expr, std::string_view what) {
  std::optional<Value> value = constants_.evaluate(*expr);
  if (!value && constants_.exhausted())
    fail(Code::limit, expr->span, "this is past the limit on the work of computing constants");
  if (!value) {
    fail(Code::not_constant, expr->span, fmt::format("{} must be a constant", what),
         "it may use numbers and `let`s of numbers, but no parameter or input");
  }
  if (std::ranges::any_of(*value, [](double x) { return std::isnan(x); })) {
    fail(Code::not_constant, expr->span, fmt::format("{} is not a number (NaN)", quote(expr->span)));
  }
  return std::move(*value);
}

void Checker::param_body(const syntax::Declaration& written, typed::Param& param) {
  const syntax::Clause* bounds = written.clause("in");
  const Written& value = *written.value("=");
  param.value = constant(value, param.type, "a parameter's value");
  if (written.clause("simplex") != nullptr) return simplex_body(written, param);
  param.lower.assign(param.value.size(), -unbounded);
  param.upper.assign(param.value.size(), unbounded);
  if (bounds != nullptr) {
    param.lower = constant(*bounds->values[0], param.type, "a bound");
    param.upper = constant(*bounds->values[1], param.type, "a bound");
  }
  const std::vector<std::string> names = entry_names(model_, param.name, param.type);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto range = [&] { return fmt::format("[{}, {}]", param.lower[i], param.upper[i]); };
    if (bounds != nullptr && param.lower[i] >= param.upper[i]) {
      fail(Code::bad_parameter, bounds->values[0]->span,
           fmt::format("the bounds {} leave '{}' no room", range(), names[i]),
           param.lower[i] == param.upper[i] ? "to fix its value, make it a `let`" : "write the lower bound first");
    }
    if (std::isinf(param.value[i])) fail(Code::bad_parameter, value.span, "a parameter's value must be finite");
    if (param.value[i] < param.lower[i] || param.value[i] > param.upper[i]) {
      fail(Code::bad_parameter, value.span,
           fmt::format("'{}' is {}, outside its bounds {}", names[i], param.value[i], range()));
    }
  }
  if (const Written* density = written.value("~")) param.prior = prior(*density, param);
}

void Checker::simplex_body(const syntax::Declaration& written, typed::Param& param) {
  if (!is_vector(param.type)) {
    fail(Code::bad_parameter, written.name.span, "a parameter `in simplex` is a vector of probabilities",
         fmt::format("state its type: `param {} : real[Domain] in simplex = uniform`", param.name));
  }
  param.lower.assign(param.value.size(), 0);
  param.upper.assign(param.value.size(), 1);
  const Type row_type = vector_over(param.type.domains.back());
  const std::ptrdiff_t length = model_.domains[row_type.domains[0]].size();
  const std::vector<std::string> rows =
      entry_names(model_, param.name, {Type::Kind::real, {param.type.domains.begin(), param.type.domains.end() - 1}});
  for (std::ptrdiff_t r = 0; r < std::ssize(rows); ++r) {
    const std::span row(param.value.begin() + r * length, length);
    if (const std::string problem = row_problem(row, false); !problem.empty()) {
      fail(Code::bad_distribution, written.value("=")->span, fmt::format("'{}' {}", rows[r], problem),
           "each innermost vector of a parameter `in simplex` is a distribution; `normalize(...)` makes one");
    }
    // What is within 1e-6 of a distribution is meant as one.
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    for (double& entry : row) entry /= std::abs(total - 1) > 1e-15 ? total : 1;
  }

  param.concentration.assign(param.value.size(), 1);
  const Written* prior = written.value("~");
  if (prior == nullptr) return;
  if (prior->kind != Written::Kind::call || prior->name.text != "dirichlet" || prior->args.size() != 1)
    fail(Code::bad_distribution, prior->span, "the prior of a parameter `in simplex` is `dirichlet(counts)`",
         "give one count for all the entries, or a list, as in `dirichlet([2, 1, 1])`");
  const Written& given = *prior->args[0];
  const ExprPtr counts = to_numbers(infer(given, {.trailing = param.type.domains}));
  const Value values =
      constant(convert(counts, counts->type == row_type ? row_type : param.type), "a prior's argument");
  for (std::size_t i = 0; i < param.value.size(); ++i) {
    const double count = param.concentration[i] = values[i % values.size()];
    if (param.value[i] == 0 || (count > 0 && std::isfinite(count))) continue;
    fail(Code::bad_distribution, given.span,
         fmt::format("a Dirichlet prior's count must be positive, and not {}", count),
         "to keep an entry at 0, declare its value 0");
  }
}

typed::Prior Checker::prior(const Written& written, const typed::Param& param) {
  std::vector<std::string> priors;
  for (const typed::Family& each : typed::families()) {
    if (each.as_prior && std::ranges::count(priors, each.name) == 0) priors.emplace_back(each.name);
  }
  const std::string hint = "the priors are " + spoken_list(priors);
  const syntax::Name& name = written.name;
  if (written.kind == Written::Kind::call && name.text != "dirichlet" && !builtins().contains(name.text) &&
      find(name.text) == nullptr) {
    const std::string nearest = did_you_mean(name.text, priors);
    fail(Code::unknown_name, name.span, fmt::format("there is no density called '{}'", name.text),
         nearest.empty() ? hint : nearest);
  }
  const typed::Family* family = density(written, {})->family();
  if (family == nullptr || !family->as_prior) {
    fail(Code::bad_distribution, written.span, fmt::format("{} cannot be a prior", quote(written.span)), hint);
  }
  typed::Prior result{family};
  for (const syntax::ExprPtr& arg : written.args)
    result.arguments.push_back(constant(*arg, {}, "a prior's argument")[0]);
  const std::string_view problem = density_problem(*family, {result.arguments.begin(), result.arguments.end()});
  if (!problem.empty()) fail(Code::bad_distribution, written.span, std::string(problem));
  const auto [least, greatest] = family->as_prior->support(result.arguments);
  for (std::size_t i = 0; i < param.value.size(); ++i) {
    if (least < param.upper[i] && greatest > param.lower[i]) continue;
    fail(Code::bad_parameter, written.span,
         fmt::format("this prior has no mass between the bounds [{}, {}]", param.lower[i], param.upper[i]));
  }
  return result;
}

int Checker::count(const Written& written, std::string_view what) {
  if (written.number < 1 || written.number > std::numeric_limits<int>::max()) {
    fail(Code::bad_setting, written.span,
         fmt::format("{} must be from 1 to {}", what, std::numeric_limits<int>::max()));
  }
  return static_cast<int>(written.number);
}

void Checker::setting(const syntax::Declaration& written) {
  if (written.kind < Kind::reset) return;
  if (written.kind == Kind::update) {
    using Rule = typed::Update::Rule;
    const std::string& rule = written.names[0].text;
    model_.update = {rule == "classic"    ? Rule::classic
                     : rule == "enhanced" ? Rule::enhanced
                                          : Rule::unbounded,
                     written.span};
    return;
  }
  std::set<std::string_view> seen;
  for (const syntax::Name& name : written.names) {
    if (!seen.insert(name.text).second) fail(Code::duplicate, name.span, fmt::format("'{}' is named twice", name.text));
  }
  if (written.kind == Kind::estimate) {
    estimate(written);
    return;
  }
  std::vector<std::string> columns;
  for (const syntax::Name& name : written.names) {
    const Symbol* symbol = find(name.text);
    if (symbol != nullptr && symbol->written->kind == Kind::let) {
      fail(Code::wrong_kind, name.span, fmt::format("'{}' is a `let`, but `by` takes a column of the data", name.text));
    }
    if (written.kind == Kind::separate && find("response " + name.text) != nullptr) {
      fail(Code::leak, name.span,
           fmt::format("the response '{}' would choose the sequence that predicts it", name.text),
           "separate by a column that is known before the response");
    }
    columns.push_back(name.text);
  }
  if (written.kind == Kind::reset) {
    model_.reset_by = columns;
  } else if (written.kind == Kind::separate) {
    model_.separate_by = columns;
  } else if (columns.empty()) {
    model_.episodes = {written.span, "", count(*written.value("of"), "the length of an episode")};
  } else {
    model_.episodes = {written.span, columns[0]};
  }
}

void Checker::estimate(const syntax::Declaration& written) {
  typed::Estimate& settings = model_.estimate.emplace();
  settings.span = written.span;
  settings.each_row = written.clause("row") != nullptr;
  for (const syntax::Name& name : written.names) {
    attempt([&] {
      const Symbol* symbol = find(name.text);
      if (symbol == nullptr || symbol->written->kind != Kind::table) unknown(name, "table", names_of({Kind::table}));
      typed::Table& table = model_.tables[symbol->index];
      if (table.kind == typed::Table::Kind::fixed) table.kind = typed::Table::Kind::estimated;
    });
  }
  if (const Written* value = written.value("tolerance")) settings.tolerance = value->number;
  if (const Written* value = written.value("pseudocount")) settings.pseudocount = value->number;
  if (const Written* value = written.value("iterations"))
    settings.iterations = count(*value, "the number of iterations");
}

}  // namespace hunch::check
