// What a model fixes before any data is seen: its parameters' bounds and priors, and how rows are grouped and fitted.
#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "compiler/check/rules/distributions.hpp"
#include "compiler/check/typing/checker.hpp"

namespace hunch::check {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

}  // namespace

Value Checker::constant(const Written& written, const Type& type, std::string_view what) {
  std::optional<Value> value = constants_.evaluate(*expect(written, type));
  if (!value && constants_.exhausted())
    fail(Code::limit, written.span, "this is past the limit on the work of computing constants");
  if (!value) {
    fail(Code::not_constant, written.span, fmt::format("{} must be a constant", what),
         "it may use numbers and `let`s of numbers, but no parameter or input");
  }
  if (std::ranges::any_of(*value, [](double x) { return std::isnan(x); })) {
    fail(Code::not_constant, written.span, fmt::format("{} is not a number (NaN)", quote(written.span)));
  }
  return std::move(*value);
}

void Checker::param_body(const syntax::Declaration& written, typed::Param& param) {
  const syntax::Clause* bounds = written.clause("in");
  const Written& value = *written.value("=");
  param.value = constant(value, param.type, "a parameter's value");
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

typed::Prior Checker::prior(const Written& written, const typed::Param& param) {
  const typed::Family& family = *density(written, false)->family();
  if (!family.as_prior) {
    fail(Code::bad_distribution, written.span, fmt::format("`{}` cannot be a prior", family.name),
         "use a density of two arguments, such as `normal(mean, sd)`");
  }
  const typed::Prior result{&family, constant(*written.args[0], {}, "a prior's argument")[0],
                            constant(*written.args[1], {}, "a prior's argument")[0]};
  const std::string_view problem = density_problem(family, {result.first, result.second});
  if (!problem.empty()) fail(Code::bad_distribution, written.span, std::string(problem));
  const auto [least, greatest] = family.as_prior->support(result.first, result.second);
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
  if (written.kind != Kind::reset && written.kind != Kind::episodes && written.kind != Kind::estimate) return;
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
    columns.push_back(name.text);
  }
  if (written.kind == Kind::reset) {
    model_.reset_by = columns;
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
