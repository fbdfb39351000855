#include "tests/reference/generator/random_expressions.hpp"

#include <algorithm>

namespace hunch::reference {
namespace {

std::vector<Term> of_domain(std::vector<Term> terms, int domain) {
  std::erase_if(terms, [&](const Term& term) { return term.domain != domain; });
  return terms;
}

std::string thousandths(int count) {
  return (count < 0 ? "-" : "") + std::to_string(std::abs(count) / 1000) + "." +
         std::to_string(1000 + std::abs(count) % 1000).substr(1);
}

}  // namespace

std::string fill(const std::string& pattern, const std::vector<std::string>& parts) {
  std::string text;
  std::size_t from = 0;
  for (const std::string& part : parts) {
    const std::size_t gap = pattern.find("{}", from);
    text += pattern.substr(from, gap - from) + part;
    from = gap + 2;
  }
  return text + pattern.substr(from);
}

std::string joined(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : ", ") + part;
  return text;
}

std::string RandomExpressions::fresh_name(const std::string& stem) {
  if (awkward_names_.empty() || !chance(10)) return stem + std::to_string(++names_);
  std::swap(awkward_names_[below(awkward_names_.size())], awkward_names_.back());
  std::string name = awkward_names_.back();
  awkward_names_.pop_back();
  return name;
}

std::string RandomExpressions::constant(double low, double high) {
  return thousandths(static_cast<int>(low * 100) * 10 + below(static_cast<std::size_t>((high - low) * 100)) * 10 + 3);
}

std::string RandomExpressions::real(const Scope& scope, int depth) {
  if (depth-- <= 0) {
    if (!scope.levels.empty() && chance(35)) {
      const Term term = one_of(scope.levels);
      return domains[term.domain].numbered
                 ? "(0.7 * " + term.text + ")"
                 : fill("(0.9 * ({} == {}))", {term.text, one_of(domains[term.domain].levels)});
    }
    if (!scope.distributions.empty() && chance(40)) return summary_of_distribution(scope, 0);
    return !scope.reals.empty() && chance(85) ? one_of(scope.reals) : "(" + constant(-1, 1) + ")";
  }
  const int domain = below(domains.size());
  switch (below(21)) {
    case 0:
    case 1: return fill("({} + {})", {real(scope, depth), real(scope, depth)});
    case 2: return fill("({} - {})", {real(scope, depth), real(scope, 0)});
    case 3:
    case 4: return fill("({} * {})", {real(scope, depth), unit(scope, depth)});
    case 5: return fill("(-{} / {})", {real(scope, depth), positive(scope, depth)});
    case 6: return fill("(if {} then {} else {})", {condition(scope, depth), real(scope, depth), real(scope, depth)});
    case 7: return fill("{}({})", {one_of<std::string>({"log", "lgamma", "digamma"}), positive(scope, depth)});
    case 8: return fill("{}({}, {} + 0.0137)", {chance(50) ? "min" : "max", real(scope, depth), real(scope, 0)});
    case 9: return fill(chance(50) ? "clamp({}, -0.7137, 0.9137)" : "abs({} + 0.0137)", {real(scope, depth)});
    case 10: return fill("{}({})", {one_of<std::string>({"sum", "min", "max"}), vector(domain, scope, depth)});
    case 11: return fill("{}[{}]", {vector(domain, scope, depth), level(domain, scope, depth)});
    case 12: return summary_of_distribution(scope, depth);
    case 13:
      return fill(chance(50) ? "logit({})" : one_of<std::string>({"floor(3 * {} + 0.0137)", "round({} - 1.0137)"}),
                  {unit(scope, depth)});
    case 14: {
      // The branch that is not taken may be NaN.
      const std::string x = real(scope, depth);
      return fill("(if {} > 0.2371 then {}({} - 0.1) else {})", {x, chance(50) ? "log" : "sqrt", x, real(scope, 0)});
    }
    case 15: return fill("sum(({} > 0.2371) * sigmoid({}))", {vector(domain, scope, 0), vector(domain, scope, depth)});
    case 16: {
      const int inner = below(domains.size());
      const std::string variable = fresh_name("v");
      Scope wider = scope;
      wider.levels.push_back({variable, domain});
      return fill("({} * [{} for {} in {}])[{}][{}]",
                  {unit(scope, 0), vector(inner, wider, 0), variable, domains[domain].name, level(domain, scope, 0),
                   level(inner, scope, 0)});
    }
    case 17:
      if (scope.functions.empty()) return real(scope, 0);
      return fill("{}({})", {one_of(scope.functions), real(scope, depth)});
    case 18: return fill("{}({})", {one_of<std::string>({"sin", "cos", "normal_cdf"}), real(scope, depth)});
    default: return real(scope, 0);
  }
}

std::string RandomExpressions::summary_of_distribution(const Scope& scope, int depth) {
  Term term{"", below(domains.size())};
  if (scope.distributions.empty() || (depth > 0 && chance(40))) {
    term.text = "softmax(" + vector(term.domain, scope, depth) + ")";
  } else {
    term = one_of(scope.distributions);
  }
  switch (below(domains[term.domain].numbered ? 6 : 3)) {
    case 0: return fill("{}[{}]", {term.text, level(term.domain, scope, 0)});
    case 1: return fill("entropy({})", {term.text});
    case 2: return fill("kl({}, {})", {term.text, literal_distribution(term.domain, false)});
    case 3: return fill("variance({})", {term.text});
    default: return fill("mean({})", {term.text});
  }
}

std::string RandomExpressions::positive(const Scope& scope, int depth) {
  if (depth-- <= 0) return !scope.positives.empty() && chance(70) ? one_of(scope.positives) : constant(0.5, 2);
  switch (below(5)) {
    case 0: return fill("exp({})", {unit(scope, depth + 1)});
    case 1: return fill("sqrt(0.5 + {}^2)", {real(scope, depth)});
    case 2: return fill("({}^{})", {positive(scope, depth), unit(scope, depth)});
    case 3: return fill("(0.4 + sigmoid({}))", {real(scope, depth)});
    default: return positive(scope, 0);
  }
}

std::string RandomExpressions::unit(const Scope& scope, int depth) {
  if (depth > 0 && chance(60)) return fill("(0.05 + 0.9 * sigmoid({}))", {real(scope, depth - 1)});
  return !scope.units.empty() && chance(70) ? one_of(scope.units) : constant(0.1, 0.9);
}

std::string RandomExpressions::condition(const Scope& scope, int depth) {
  if (depth > 0 && chance(35)) {
    return fill(one_of<std::string>({"({} and {})", "({} or {})", "(not {} and {})"}),
                {condition(scope, depth - 1), condition(scope, 0)});
  }
  if (!scope.levels.empty() && chance(60)) {
    const Term term = one_of(scope.levels);
    return fill("({} {} {})", {term.text, chance(50) ? "==" : "!=", level(term.domain, scope, 0)});
  }
  return fill("({} {} {}71)", {real(scope, depth - 1), one_of<std::string>({"<", "<=", ">", ">="}), constant(0, 0.8)});
}

std::string RandomExpressions::level(int domain, const Scope& scope, int depth) {
  if (depth > 0 && chance(15))
    return fill("(if {} then {} else {})", {condition(scope, 0), level(domain, scope, 0), level(domain, scope, 0)});
  if (depth > 0 && chance(8)) return fill("argmax({})", {vector(domain, scope, depth - 1)});
  if (depth > 0 && domains[domain].numbered && chance(15)) {
    const std::string last = std::to_string(domains[domain].levels.size() - 1);
    return fill(domains[domain].number_at, {fill("clamp(round({} + 1.0137), 0, {})", {real(scope, depth - 1), last})});
  }
  if (const std::vector<int>& factors = domains[domain].factors; !factors.empty() && chance(40)) {
    const auto part = [&](int factor) { return fill("as_{}({})", {domains[factor].name, level(factor, scope, 0)}); };
    return fill("({}, {})", {part(factors[0]), part(factors[1])});
  }
  const std::vector<Term> terms = of_domain(scope.levels, domain);
  return !terms.empty() && chance(85) ? one_of(terms).text : one_of(domains[domain].levels);
}

std::string RandomExpressions::comprehension(int domain, Scope scope, int depth, bool positive_entries) {
  const std::string variable = fresh_name("v");
  scope.levels.insert(scope.levels.end(), 1 + scope.levels.size() / 2, {variable, domain});
  const std::string entry = positive_entries ? positive(scope, depth + 1) : real(scope, depth);
  return fill("[{} for {} in {}]", {entry, variable, domains[domain].name});
}

std::string RandomExpressions::vector(int domain, const Scope& scope, int depth) {
  const std::vector<Term> terms = of_domain(scope.distributions, domain);
  if (!terms.empty() && chance(40)) return fill("({} * {})", {positive(scope, 0), one_of(terms).text});
  if (depth > 0 && chance(20)) return fill("({} - {})", {vector(domain, scope, depth - 1), vector(domain, scope, 0)});
  return fill("({} + {} * {})",
              {comprehension(domain, scope, depth, false), real(scope, 0), literal_distribution(domain, true)});
}

std::string RandomExpressions::literal_distribution(int domain, bool zeros) {
  const int size = static_cast<int>(domains[domain].levels.size());
  std::vector<std::string> entries;
  int left = 1000;
  for (int i = 1; i < size; ++i) {
    const int fair = left / (size - i + 1), share = zeros && chance(25) ? 0 : 1 + fair / 4 + below(fair + fair / 4);
    entries.push_back(thousandths(share));
    left -= share;
  }
  entries.insert(entries.begin() + below(size), thousandths(left));
  return "[" + joined(entries) + "]";
}

std::string RandomExpressions::call(const Callable& callable, const Scope& scope, int depth) {
  std::vector<std::string> args;
  for (const int parent : callable.parents) args.push_back(level(parent, scope, depth));
  return args.empty() ? callable.name : callable.name + "(" + joined(args) + ")";
}

std::string RandomExpressions::distribution(int domain, const Scope& scope, int depth, bool zeros) {
  const int inner = std::max(depth - 1, 0);
  const auto another = [&] { return distribution(domain, scope, inner, zeros); };
  std::vector<Callable> callables = scope.callables;
  std::erase_if(callables, [&](const Callable& callable) { return callable.target != domain; });
  if (!callables.empty() && chance(25)) return call(one_of(callables), scope, inner);
  const std::vector<Term> terms = of_domain(scope.distributions, domain);
  if (!terms.empty() && chance(30)) return fill("(0.8 * {} + 0.2 * uniform)", {one_of(terms).text});
  switch (below(depth > 0 ? 12 : 10)) {
    case 0: return chance(30) ? "uniform" : literal_distribution(domain, zeros);
    case 1:
      if (domains[domain].levels.size() != 2) break;
      return chance(50) ? fill("bernoulli({})", {unit(scope, depth)})
                        : fill("bernoulli({}({}))", {chance(70) ? "sigmoid" : "normal_cdf", real(scope, depth)});
    case 2:
    case 3:
      if (!domains[domain].numbered) break;
      return fill("gaussian({}, {})", {real(scope, depth), positive(scope, inner)});
    case 4:
    case 5: return fill("stay({}, {})", {level(domain, scope, inner), unit(scope, depth)});
    case 6:
      if (!zeros || !domains[domain].factors.empty()) break;
      return chance(30) ? fill("point({})", {level(domain, scope, depth)})
                        : fill("walk({}, {})", {level(domain, scope, inner), unit(scope, depth)});
    case 7: return fill("normalize({})", {comprehension(domain, scope, inner, true)});
    case 10: return fill("(if {} then {} else {})", {condition(scope, inner), another(), another()});
    case 11: {
      const std::string share = unit(scope, 0);
      return fill("({} * {} + (1 - {}) * {})", {share, another(), share, another()});
    }
    default: break;
  }
  return fill("softmax({})", {vector(domain, scope, inner)});
}

}  // namespace hunch::reference
