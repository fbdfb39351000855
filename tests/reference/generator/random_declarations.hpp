// The parts of a random model that need no observer: domains, parameters, inputs, helpers and memories.
#pragma once

#include <string>
#include <vector>

#include "tests/reference/generator/random_expressions.hpp"

namespace hunch::reference {

/// Each declaration offers itself to the expressions that are written after it.
class RandomDeclarations : protected RandomExpressions {
 protected:
  using RandomExpressions::RandomExpressions;

  void line(const std::string& pattern, const std::vector<std::string>& parts) { text_ += fill(pattern, parts) + "\n"; }
  int any_domain() { return below(domains.size()); }
  static std::string or_else(const std::string& gappy, const std::string& other) {
    return fill("(if known({}) then {} else {})", {gappy, gappy, other});
  }

  void declare_domains() {
    for (const std::string name : {"A", "B", "C"}) {
      RandomDomain& domain = domains.emplace_back(RandomDomain{name});
      const int size = name == "A" ? 2 : name == "B" ? 2 + below(2) : chance(15) ? 11 : 2 + below(4), style = below(4);
      std::vector<std::string> entries;
      for (int i = 0; i < size; ++i) {
        const std::string label = name + "_" + std::to_string(i), number = std::to_string(i - 1);
        domain.levels.push_back(style < 2 ? label : number);
        entries.push_back(style == 0 ? label : label + ": " + std::to_string(0.5 * i));
      }
      domain.numbered = style != 0;
      domain.number_at = style == 1 ? "(0.5 * {})" : "({} - 1)";
      const std::string last = std::to_string(size - 2);
      line("domain {} = {}", {name, style < 2    ? "{" + joined(entries) + "}"
                                    : style == 2 ? "-1.." + last
                                                 : fill("grid(-1, {}, {})", {last, std::to_string(size)})});
    }
    if (chance(70)) return;
    line("domain P = A * B\nlet as_A(a: A) : A = a\nlet as_B(b: B) : B = b", {});
    RandomDomain product{"P", {}, false, {0, 1}};
    for (const std::string& first : domains[0].levels) {
      for (const std::string& second : domains[1].levels)
        product.levels.push_back(fill("(as_A({}), as_B({}))", {first, second}));
    }
    domains.push_back(product);
  }

  void declare_params() {
    line("param shift in [-1, 1] = 0.2\nparam gain in [0.4, 2] = 1\nparam share in [0, 1] = 0.5", {});
    const int domain = any_domain();
    const bool with_vector = chance(40);
    if (with_vector) line("param bias : real[{}] in [-1, 1] = 0", {domains[domain].name});
    for (Scope* scope : {&constants_, &inputs_, &sure_, &gappy_}) {
      scope->reals.insert(scope->reals.end(), {"shift", "gain"});
      scope->positives.emplace_back("gain");
      scope->units.emplace_back("share");
      if (with_vector) scope->distributions.push_back({"softmax(bias)", domain});
    }
    bias_domain_ = with_vector ? domain : -1;
  }

  void offer(const std::string& real, bool may_miss) {
    gappy_.reals.push_back(real);
    sure_.reals.push_back(may_miss ? or_else(real, "0.3") : real);
  }

  /// A number may not stand where nothing says its domain, so the fallback goes through a typed let.
  void offer_gappy_level(const Term& term) {
    const std::string name = fresh_name("filled");
    line("let {} : {} = {}", {name, domains[term.domain].name, or_else(term.text, domains[term.domain].levels[0])});
    gappy_.levels.push_back(term);
    sure_.levels.push_back({name, term.domain});
  }

  void offer_distribution(const Term& term) {
    for (Scope* scope : {&sure_, &gappy_}) scope->distributions.push_back(term);
  }

  void declare_data(bool may_read_choice) {
    const Term cue{"full_cue", any_domain()}, hint{"hint", any_domain()};
    line("input full_cue : {}\ninput hint : {}\ninput full_x : real\ninput x : real",
         {domains[cue.domain].name, domains[hint.domain].name});
    for (Scope* scope : {&inputs_, &sure_, &gappy_}) scope->levels.push_back(cue);
    inputs_.reals.emplace_back("full_x");
    offer_gappy_level(hint);
    offer("full_x", false);
    offer("x", true);
    if (chance(30)) offer("(1 / time)", false);
    if (chance(40)) offer(fill("prev({}, {})", {real(gappy_, 1), std::to_string(1 + below(3))}), true);
    if (chance(20)) {
      const int domain = any_domain();
      line("input costs : real[{}]", {domains[domain].name});
      offer(fill("costs[{}]", {level(domain, gappy_, 0)}), true);
    }
    if (chance(15)) {
      line("let trace : real = {} + 0.5 * {}", {real(gappy_, 1), or_else("prev(trace)", "0")});
      offer("trace", true);
    }
    if (may_read_choice && chance(30)) {
      line("input choice : B", {});
      offer_gappy_level({"prev(choice)", 1});
      has_choice_ = true;
    }
    if (chance(15)) {
      const Term latest{fresh_name("latest"), hint.domain};
      line("memory {} : {} start {} step hint",
           {latest.text, domains[hint.domain].name, domains[hint.domain].levels[1]});
      for (Scope* scope : {&sure_, &gappy_}) scope->levels.push_back(latest);
    }
    if (chance(30)) {
      const std::string name = fresh_name("f");
      line("let {}(z: real) = {} + {} * {}",
           {name, real(sure_, 1), unit(sure_, 0), chance(50) ? "z" : or_else("z", "0.2")});
      for (Scope* scope : {&sure_, &gappy_}) scope->functions.push_back(name);
    }
    if (chance(20)) {
      line("input computed : real = x * full_x - {}", {or_else("prev(x)", "0.1")});
      offer("computed", true);
    }
    for (int i = below(3); i > 0; --i) declare_helper();
    if (chance(50)) declare_recursion();
  }

  /// With a level for its second argument it is tabulated, and with a number it is written out.
  void declare_recursion() {
    const std::string name = fresh_name("plan");
    const int domain = any_domain();
    const bool tabulated = chance(60), rises = chance(50), gappy = chance(30);
    Scope scope = gappy ? gappy_ : chance(30) && !constants_.reals.empty() ? constants_ : sure_;
    if (tabulated) scope.levels.insert(scope.levels.end(), 3, {"at", domain});
    scope.reals.insert(scope.reals.end(), 2, tabulated ? "(0.3 * left)" : "at");
    const auto second = [&](const Scope& from) { return tabulated ? level(domain, from, 1) : real(from, 1); };
    const auto itself = [&] { return fill("{}(left {} 1, {})", {name, rises ? "+" : "-", second(scope)}); };
    line("let {}(left: 0..2, at: {}) : real = if left == {} then {} else {} * {} + sigmoid({})",
         {name, tabulated ? domains[domain].name : "real", rises ? "2" : "0", real(scope, 1), unit(scope, 1), itself(),
          itself()});
    const std::string called = fill("{}({}, {})", {name,
                                                   chance(50) ? "min(time, 2)"
                                                   : rises    ? "0"
                                                              : "2",
                                                   second(sure_)});
    for (int copies = 0; copies < 2; ++copies) offer(called, gappy);
  }

  /// Names a parent for each of the callable's domains, and adds it to the scope.
  std::string parent_list(const Callable& callable, Scope& scope) {
    std::vector<std::string> parents;
    for (const int domain : callable.parents) {
      const std::string name = fresh_name("p");
      scope.levels.insert(scope.levels.end(), 2, {name, domain});
      parents.push_back(name + ": " + domains[domain].name);
    }
    return parents.empty() ? "" : "(" + joined(parents) + ")";
  }

  std::string nested_literal(std::vector<int> parents, int target, bool zeros) {
    if (parents.empty()) return literal_distribution(target, zeros);
    std::vector<std::string> rows(domains[parents.front()].levels.size());
    parents.erase(parents.begin());
    for (std::string& row : rows) row = nested_literal(parents, target, zeros);
    return "[" + joined(rows) + "]";
  }

  void declare_helper() {
    const Callable helper{fresh_name("helper"), {any_domain()}, any_domain()};
    const bool table = chance(50);
    Scope scope = table ? constants_ : sure_;
    const std::string head = helper.name + parent_list(helper, scope);
    line(table ? "table {} -> {} = {}" : "let {} : real[{}] = {}",
         {head, domains[helper.target].name, distribution(helper.target, scope, 1, false)});
    for (Scope* wider : {&sure_, &gappy_}) wider->callables.push_back(helper);
  }

  void declare_memory() {
    const std::string name = fresh_name("q");
    if (chance(50)) {
      const bool late = chance(20);
      const std::string before = late ? or_else("prev(" + name + ")", "0") : "prev(" + name + ")";
      line("memory {} : real start {} step {} + {} * ({} - {})",
           {name, late ? "missing" : real(constants_, 0), before, unit(sure_, 0), real(gappy_, 1), before});
      offer(chance(50) ? name : "prev(" + name + ")", late);
    } else {
      const int domain = bias_domain_ >= 0 ? bias_domain_ : any_domain();
      line(
          "memory {} : real[{}] start {} step [if k == {} then 0.6 * prev({})[k] + {} else prev({})[k] * {} for k in "
          "{}]",
          {name, domains[domain].name, constant(0, 1), level(domain, gappy_, 0), name, real(gappy_, 0), name,
           bias_domain_ >= 0 ? "sigmoid(bias[k])" : unit(sure_, 0), domains[domain].name});
      offer_distribution({fill(chance(50) ? "softmax({})" : "softmax(prev({}))", {name}), domain});
    }
  }

  std::string text_;
  /// Each allows more than the one before: parameters; complete inputs; all that is never missing; everything.
  Scope constants_, inputs_, sure_, gappy_;
  int bias_domain_ = -1;     ///< Of the parameter that is a vector, if there is one.
  bool has_choice_ = false;  ///< Whether the model reads the last `choice`, which then has to become a response.
};

}  // namespace hunch::reference
