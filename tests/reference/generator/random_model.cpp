#include "tests/reference/generator/random_model.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "tests/reference/generator/random_declarations.hpp"

namespace hunch::reference {
namespace {

enum class Family : std::uint8_t {
  fixed,
  learns_by_row,
  learns_by_episode,
  each_row,
  each_subject,
  real_states,
  stateless
};

/// Declares a model's parts in turn, each from what the earlier ones allow.
class ModelWriter : RandomDeclarations {
 public:
  explicit ModelWriter(std::uint64_t seed)
      : RandomDeclarations(seed), family_(static_cast<Family>(seed % model_families)) {}

  std::string write() {
    is_weighted_ = !estimates() && chance(30);
    declare_domains();
    if (!estimates()) declare_params();
    declare_data(family_ != Family::each_subject);
    for (int i = below(3); i > 0; --i) declare_memory();
    if (chance(50)) line("reset by block", {});
    if (family_ == Family::real_states) {
      declare_real_states();
    } else {
      declare_finite_observer();
    }
    if (estimates()) declare_params();
    if (chance(30)) declare_memory();
    for (int i = 1 + below(2); i > 0; --i) declare_response();
    declare_outputs();
    return text_;
  }

 private:
  [[nodiscard]] bool estimates() const { return family_ == Family::each_row || family_ == Family::each_subject; }

  std::string learning_rule(int target, const Scope& scope) {
    std::string rule;
    if (chance(50))
      rule += " rate " + (chance(15) ? "2 * " + literal_distribution(target, true) : positive(scope, below(2)));
    if (chance(60)) rule += " retain " + unit(scope, below(2));
    if (chance(30)) rule += " toward " + (chance(40) ? "0" : positive(scope, 0));
    return rule + (chance(35) ? " outer" : "");
  }

  /// A table that learns where the returned text stands. Its first parent is `parent`, if there is one.
  std::string learned_table(int target, const Scope& scope, const std::vector<Term>& parent, bool zeros) {
    for (const Callable& table : learned_) {
      if (table.target == target && chance(15) && (zeros || !table.name.starts_with("sparse")))
        return call(table, scope, 0);
    }
    Callable table{(zeros ? "sparse_" : "") + fresh_name("table"), {}, target};
    std::vector<Term> args = parent;
    if (chance(45)) args.push_back(one_of(scope.levels));
    std::vector<std::string> arg_texts;
    for (const Term& arg : args) {
      table.parents.push_back(arg.domain);
      arg_texts.push_back(chance(10) ? level(arg.domain, scope, 1) : arg.text);
    }
    Scope prior_scope = constants_;
    const std::string head = table.name + parent_list(table, prior_scope);
    Scope rule_scope = inputs_;
    rule_scope.levels.insert(rule_scope.levels.end(), prior_scope.levels.begin(), prior_scope.levels.end());
    const std::string values =
        chance(50) ? nested_literal(table.parents, target, zeros) : distribution(target, prior_scope, 0, zeros);
    if (estimates()) {
      line("table {} -> {} = {}", {head, domains[target].name, values});
    } else {
      const std::string prior =
          chance(25) ? positive(prior_scope, 0) : fill("{} * 3 * {}", {positive(constants_, 0), values});
      line("table {} -> {} ~ dirichlet({}){}", {head, domains[target].name, prior, learning_rule(target, rule_scope)});
    }
    learned_.push_back(table);
    return args.empty() ? table.name : table.name + "(" + joined(arg_texts) + ")";
  }

  /// A right side that leans on `parent`.
  std::string right_side(int target, Scope scope, const std::vector<Term>& parent, bool zeros) {
    if (family_ != Family::fixed && chance(50)) return learned_table(target, scope, parent, zeros && chance(50));
    for (const Term& term : parent) {
      if (term.domain == target && chance(50))
        return fill(zeros && chance(50) ? "walk({}, {})" : "stay({}, {})", {term.text, unit(scope, below(2))});
      if (chance(40)) return fill("{}[{}]", {typed_literal(term.domain, target, zeros), term.text});
      scope.levels.insert(scope.levels.end(), scope.levels.size(), term);
    }
    return distribution(target, scope, 1, zeros);
  }

  std::string typed_literal(int parent, int target, bool zeros) {
    std::string name = fresh_name("rows");
    line("let {} : real[{}][{}] = {}",
         {name, domains[parent].name, domains[target].name, nested_literal({parent}, target, zeros)});
    return name;
  }

  std::vector<Term> maybe_one_of(const std::vector<Term>& terms, int percent) {
    return !terms.empty() && chance(percent) ? std::vector{one_of(terms)} : std::vector<Term>{};
  }

  /// Looks back at a let that mentions a state.
  std::string earlier_mood(const std::vector<Term>& states) {
    const std::string name = fresh_name("mood");
    const Term state = one_of(states);
    line("let {} = if {} == {} then full_x else {}",
         {name, state.text, one_of(domains[state.domain].levels), real(constants_, 0)});
    return "prev(" + name + ")";
  }

  void declare_states() {
    std::size_t joint = 1;
    for (int i = family_ == Family::stateless ? 0 : 1 + below(3); i > 0; --i) {
      const int domain = any_domain();
      joint *= domains[domain].levels.size();
      if (joint > (estimates() ? 9U : 18U)) break;
      states_.push_back({fresh_name("s"), domain});
      if (chance(75)) carried_.push_back(states_.back());
    }
    Scope scope = sure_;
    if (!estimates() && !states_.empty() && chance(20))
      scope.reals.push_back(or_else(fill("prev(entropy(belief({})))", {one_of(states_).text}), "0.5"));
    std::vector<Term> earlier;
    for (const Term& state : states_) {
      const std::string start = right_side(state.domain, scope, maybe_one_of(earlier, 60), true);
      const bool carried = std::ranges::count(carried_, state.text, &Term::text) > 0;
      std::string step;
      if (carried && chance(80)) {
        Scope stepping = scope;
        for (const Term& other : carried_) stepping.levels.push_back({"prev(" + other.text + ")", other.domain});
        if (chance(20)) stepping.reals.push_back(earlier_mood(carried_));
        const Term from = chance(85) ? state : one_of(carried_);
        step = " step " + right_side(state.domain, stepping, {{"prev(" + from.text + ")", from.domain}}, true);
      }
      line("state {} : {} {} {}{}", {state.text, domains[state.domain].name, carried ? "start" : "~", start, step});
      earlier.push_back(state);
      scope.levels.push_back(state);
    }
  }

  /// Of what `part` gives.
  std::string mixture(const Scope& scope, const std::function<std::string(const Scope&)>& part) {
    if (chance(30)) return fill("(if {} then {} else {})", {condition(scope, 0), part(scope), part(scope)});
    if (chance(50)) {
      const std::string share = unit(scope, 1);
      return fill("({} * {} + (1 - {}) * {})", {share, part(scope), share, part(scope)});
    }
    const Term term{fresh_name("v"), below(2)};
    Scope wider = scope;
    wider.levels.insert(wider.levels.end(), 1 + scope.levels.size(), term);
    return fill("sum([softmax({})[{}] * {} for {} in {}])",
                {vector(term.domain, scope, 0), term.text, part(wider), term.text, domains[term.domain].name});
  }

  std::string density(const Scope& scope) {
    if (chance(10)) return fill("clamp(normal({}, {}), 0, 1)", {real(scope, 1), positive(scope, 1)});
    const std::string plain =
        chance(30) ? mixture(scope, [&](const Scope& inner) { return member(inner); }) : member(scope);
    return chance(15) ? fill("shifted(0.9 * {} + 0.1 * normal(0, 1), -0.0137 * {})", {plain, unit(scope, 0)}) : plain;
  }

  /// Of a choice and its time.
  std::string pair(int domain, const Scope& scope) {
    const auto delay = [&] { return fill("-0.2 * {} - 0.1", {unit(scope, 0)}); };
    if (chance(15)) return fill("({}, {})", {distribution(domain, scope, 1, false), density(scope)});
    if (domains[domain].levels.size() == 2 && chance(70)) {
      return fill("wiener({}, {}, 0.1 + 0.8 * {}, {}{})", {real(scope, 1), positive(scope, 1), unit(scope, 1), delay(),
                                                           chance(40) ? ", " + unit(scope, 0) : ""});
    }
    const Term lane{fresh_name("v"), domain};
    Scope wider = scope;
    wider.levels.insert(wider.levels.end(), 1 + scope.levels.size(), lane);
    const auto runner = [&] {
      return fill(
          one_of<std::string>({"wald({}, {})", "lognormal({}, {})", "ballistic({}, 1, 0.4, 0.4 + sigmoid({}))"}),
          {real(wider, 1), positive(wider, 0)});
    };
    return fill("race([if {} then {} else {} for {} in {}], {})",
                {condition(wider, 0), runner(), runner(), lane.text, domains[domain].name, delay()});
  }

  std::string member(const Scope& scope) {
    switch (below(12)) {
      case 0: return fill("lognormal({}, {})", {real(scope, 1), positive(scope, 1)});
      case 1: return fill("beta({}, {})", {positive(scope, 1), positive(scope, 1)});
      case 2: return fill("gamma({}, {})", {positive(scope, 1), positive(scope, 1)});
      case 3: return fill("uniform(-{}, 1 + {})", {positive(scope, 1), unit(scope, 1)});
      case 4: return fill("normal({}, 0.02 * {})", {unit(scope, 1), positive(scope, 0)});
      case 5: return fill("student({}, {}, {})", {positive(scope, 1), real(scope, 1), positive(scope, 0)});
      case 6: return fill("exgaussian({}, {}, {})", {real(scope, 1), positive(scope, 0), positive(scope, 1)});
      case 7: return fill("von_mises({}, 4 * {})", {real(scope, 1), unit(scope, 1)});
      case 8: return fill("beta({}, 2, -{}, 1.2)", {positive(scope, 1), positive(scope, 0)});
      default: return fill("normal({}, {})", {real(scope, 1), positive(scope, 1)});
    }
  }

  std::string maybe_when() { return chance(25) ? " when " + condition(gappy_, 1) : ""; }

  std::string maybe_weight() { return is_weighted_ && chance(70) ? " weight 1.5 * " + unit(gappy_, 1) : ""; }
  /// A weight rules the other out.
  std::string some_surprise() { return is_weighted_ || chance(50) ? "bayesian_surprise" : "corrected_surprise"; }

  /// Its domain is -1 if it is real.
  Term declare_observation(bool must_learn) {
    Term seen{fresh_name("y"), !must_learn && chance(25) ? -1 : any_domain()};
    const bool may_miss = chance(30), derived = seen.domain >= 0 && chance(15);
    Scope scope = may_miss ? gappy_ : sure_;
    for (int copies = 0; copies < 3; ++copies) scope.levels.insert(scope.levels.end(), states_.begin(), states_.end());
    const std::string type = seen.domain < 0 ? "real" : domains[seen.domain].name;
    line("input {} : {}", {derived ? "raw_" + seen.text : seen.text, type});
    if (derived)
      line("let {} : {} = if full_x < 0.7 then raw_{} else prev(raw_{})", {seen.text, type, seen.text, seen.text});
    if (seen.domain >= 0 && chance(30)) {
      const Term before{"prev(" + seen.text + ")", seen.domain};
      if (may_miss) scope.levels.push_back(before);
      offer_gappy_level(before);
    }
    const std::vector<Term> parent = maybe_one_of(states_, 90);
    const std::string right = seen.domain < 0 ? density(scope)
                              : must_learn    ? learned_table(seen.domain, scope, parent, false)
                                              : right_side(seen.domain, scope, parent, false);
    line("observe {} ~ {}{}{}", {seen.text, right, maybe_when(), maybe_weight()});
    if (!may_miss && !derived && family_ != Family::each_subject && responses_.empty() && chance(35)) {
      line("response {} ~ forecast({})", {seen.text, seen.text});
      responses_.push_back(seen.text);
    }
    if (seen.domain >= 0) readouts_.push_back("forecast(" + seen.text + ")");
    readouts_.push_back("predictive_surprise(" + seen.text + ")");
    return seen;
  }

  void declare_finite_observer() {
    if (family_ == Family::learns_by_episode || (family_ != Family::learns_by_row && chance(25))) {
      line(chance(50) ? "episodes by trial" : "episodes of " + std::to_string(1 + below(4)), {});
    }
    declare_states();
    std::vector<Term> observations;
    for (int i = below(3); i >= 0; --i)
      observations.push_back(declare_observation(i == 0 && learned_.empty() && family_ != Family::fixed));
    if (estimates()) {
      std::vector<std::string> names;
      for (const Callable& table : learned_) names.push_back(table.name);
      line("estimate {} each {} iterations {} tolerance {} pseudocount {}",
           {joined(names), family_ == Family::each_row ? "row" : "subject", std::to_string(1 + below(8)),
            chance(50) ? "1e-6" : "0.05", family_ == Family::each_subject && chance(40) ? "0" : constant(0.1, 1)});
    }
    offer("predictive_surprise()", true);
    readouts_.emplace_back("predictive_surprise()");
    if (observations.size() > 1 && observations.back().domain >= 0)
      readouts_.push_back(fill("forecast({} given {})", {observations.back().text, observations[0].text}));
    if (observations.size() > 2 && !states_.empty()) {
      readouts_.push_back(
          fill("forecast({} given {}, {})", {states_[0].text, observations[0].text, observations[2].text}));
    }
    for (const Term& state : states_) read_state(state, one_of(observations).text);
    if (states_.size() > 1)
      readouts_.push_back(
          fill("{}({}, {})", {chance(50) ? "belief" : "forecast", states_.back().text, states_[0].text}));
    for (const Term& state : carried_) readouts_.push_back("viterbi(" + state.text + ")");
    for (const Callable& table : learned_) read_table(table);
  }

  void read_state(const Term& state, const std::string& observation) {
    for (const std::string reading :
         {"belief", "forecast", "smoothed", "bayesian_surprise", "corrected_surprise", "commitment"}) {
      if (!is_weighted_ || reading != "corrected_surprise") readouts_.push_back(reading + "(" + state.text + ")");
    }
    readouts_.push_back(fill("forecast({} given {})", {state.text, observation}));
    offer_distribution(
        {chance(25) ? readouts_.back() : fill(chance(60) ? "belief({})" : "forecast({})", {state.text}), state.domain});
    if (chance(25)) hindsight_ = "entropy(smoothed(" + state.text + "))";
    if (chance(30)) offer("commitment(" + state.text + ")", false);
    if (chance(20)) offer(fill("min({}({}), 3)", {some_surprise(), state.text}), true);
  }

  void read_table(const Callable& table) {
    const std::string row = call(table, inputs_, 0);
    readouts_.insert(readouts_.end(), {row, "after(" + row + ")"});
    offer_distribution({chance(50) ? row : readouts_.back(), table.target});
    if (estimates()) return;
    readouts_.insert(readouts_.end(), {"after(counts(" + row + "))", "bayesian_surprise(" + table.name + ")"});
    if (!is_weighted_) readouts_.push_back("corrected_surprise(" + table.name + ")");
    if (chance(30)) offer(fill("log(1 + {}({}))", {some_surprise(), table.name}), true);
  }

  /// One entry of a real state, whose domain is -1 unless it is a vector.
  std::string entry_of(const Term& state, bool may_look_back) {
    const std::string whole = may_look_back && chance(50) ? "prev(" + state.text + ")" : state.text;
    return state.domain < 0 ? whole : fill("{}[{}]", {whole, level(state.domain, sure_, below(2))});
  }

  std::string affine_in(const std::vector<Term>& states) {
    const Term state = one_of(states);
    if (state.domain >= 0 && chance(30))
      return fill("sum(softmax({}) * {})", {vector(state.domain, sure_, 0), state.text});
    if (chance(50)) return entry_of(state, false);
    return fill(chance(70) ? "{} * {} - {} / 2 + {}" : "(if {} > 0.4371 then {} else {} + {})",
                {unit(sure_, 1), entry_of(state, false), entry_of(one_of(states), false), real(sure_, 0)});
  }

  /// From the top down. Under the newer rules only the last is seen, since a volatility parent hears nothing else.
  void declare_real_states() {
    const bool classic = chance(50);
    if (!classic) line("update {}", {chance(50) ? "enhanced" : "unbounded"});
    std::vector<Term> states;
    std::vector<std::string> readings;
    for (int left = below(4); left >= 0; --left) {
      const Term state{"h" + std::to_string(left), chance(40) ? below(2) : -1};
      std::string step = fill("{} - 3.5", {unit(sure_, 1)}), drift;
      if (!states.empty() && chance(85))
        step +=
            fill(" + {} * {}", {unit(sure_, below(2)), entry_of(chance(70) ? states.back() : one_of(states), true)});
      if (chance(40)) drift = fill(", 0.3 * {} * ({} - prev({}))", {unit(sure_, 0), real(sure_, 0), state.text});
      if (!drift.empty() && !states.empty() && classic) drift += " + 0.2 * " + entry_of(one_of(states), true);
      line("state {} : real{} start normal({}, {}){}",
           {state.text, state.domain < 0 ? "" : "[" + domains[state.domain].name + "]", real(constants_, 0),
            unit(constants_, 0), chance(90) ? " step diffuse(" + step + drift + ")" : ""});
      if (left == 0 || (classic && chance(20))) observe_real_state(state, classic ? states : std::vector<Term>{});
      states.push_back(state);
      for (const std::string reading : {"mean(belief({}))", "variance(belief({}))", "variance(forecast({}))",
                                        "entropy(forecast({}))", "kl(belief({}), forecast({}))"}) {
        const std::string read =
            reading.starts_with("kl") ? fill(reading, {state.text, state.text}) : fill(reading, {state.text});
        readings.push_back(entry_of({read, state.domain}, false));
      }
      for (const std::string reading : {"bayesian_surprise({})", "commitment({})"})
        readings.push_back(fill(reading, {state.text}));
    }
    readouts_.emplace_back("predictive_surprise()");
    if (chance(25)) {
      declare_observation(true);
      read_table(learned_.back());
    }
    for (int i = 0; i < 6; ++i) offer(one_of(readings), true);
    readouts_.insert(readouts_.end(), readings.begin(), readings.end());
  }

  void observe_real_state(const Term& state, const std::vector<Term>& above) {
    for (int left = chance(40) ? 2 : 1; left > 0; --left) {
      const std::string name = fresh_name("y");
      const int domain = chance(45) ? -1 : state.domain >= 0 && chance(40) ? state.domain : 0;
      const bool is_noisy = domain < 0 && !above.empty() && chance(40);
      const std::string a = affine_in({state, above.empty() || is_noisy ? state : one_of(above)});
      std::string right = fill("bernoulli(sigmoid({}))", {a});
      if (domain < 0) {
        right = fill("normal({}, {})",
                     {a, is_noisy ? "exp(0.3 * " + entry_of(one_of(above), false) + ")" : positive(sure_, 1)});
      } else if (domain == state.domain && (domain != 0 || chance(50))) {
        right = fill("softmax({} * {} + {})", {positive(sure_, 0), state.text, vector(domain, sure_, 0)});
      }
      if (domain >= 0 && chance(30)) {
        line("state {}_cause : {} ~ {}", {name, domains[domain].name, right});
        right = fill("stay({}_cause, 0.1 + 0.8 * {})", {name, unit(sure_, 0)});
      }
      line("input {} : {}", {name, domain < 0 ? "real" : domains[domain].name});
      line("observe {} ~ {}{}{}", {name, right, maybe_when(), maybe_weight()});
      readouts_.push_back("predictive_surprise(" + name + ")");
      if (domain >= 0) readouts_.push_back("forecast(" + name + ")");
      if (chance(40)) line("response {} ~ forecast({})", {name, name});
    }
  }

  void declare_response() {
    const bool is_choice = std::exchange(has_choice_, false);
    const std::string name = is_choice ? "choice" : fresh_name("r");
    const int domain = is_choice ? 1 : chance(35) ? -1 : any_domain();
    if (!is_choice) line("input {} : {}", {name, domain < 0 ? "real" : domains[domain].name});
    // What was offered last reads the observer, and should be the likeliest to be used.
    Scope scope = sure_;
    scope.reals.insert(scope.reals.end(), 3, scope.reals.back());
    if (domain >= 0 && chance(35)) {
      const auto part = [&](const Scope& inner) { return pair(domain, inner); };
      line("input {}_time : real\nresponse {}, {}_time ~ {} when known({}) and known({}_time)",
           {name, name, name, chance(40) ? mixture(scope, part) : part(scope), name, name});
    } else {
      line("response {} ~ {}{}",
           {name, domain < 0 ? density(scope) : distribution(domain, scope, 2, false), maybe_when()});
    }
    responses_.push_back(name);
    if (chance(30)) offer("sigmoid(score(" + name + "))", true);
  }

  void declare_outputs() {
    for (const std::string& response : responses_) readouts_.push_back("score(" + response + ")");
    readouts_.push_back(real(gappy_, 2));
    readouts_.push_back(vector(any_domain(), gappy_, 1));
    readouts_.push_back("prev(" + one_of(readouts_) + ")");
    // Which readings are asked for decides what the compiler may leave out.
    const int kept = one_of<int>({20, 50, 100});
    for (const std::string& readout : readouts_) {
      if (chance(kept)) line("readout {} = {}", {fresh_name("out"), readout});
    }
    line("readout {} = {}", {fresh_name("out"), condition(gappy_, 1)});
    line("summary {} = {}({})",
         {fresh_name("stat"), one_of<std::string>({"total", "average", "last", "lowest", "highest"}), real(gappy_, 1)});
    if (!hindsight_.empty()) line("summary {} = average({})", {fresh_name("stat"), hindsight_});
    if (chance(40)) line("summary {} = slope({}, x) - average(full_x)", {fresh_name("stat"), real(gappy_, 1)});
    if (chance(20)) line("summary {} = correlation({} + full_x, x)", {fresh_name("stat"), real(gappy_, 1)});
    if (chance(20)) line("require {} < 9.137", {real(gappy_, 1)});
  }

  Family family_;
  bool is_weighted_ = false;
  std::vector<Term> states_, carried_;
  std::vector<Callable> learned_;
  std::vector<std::string> responses_, readouts_;
  std::string hindsight_;
};

}  // namespace

std::string random_model(std::uint64_t seed) { return ModelWriter(seed).write(); }

}  // namespace hunch::reference
