// Resolves names and types: a variant's declarations become a typed model. A declaration is typed when it is first
// needed, since they stand in any order.
#pragma once

#include <exception>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "compiler/check/resolve/domains.hpp"
#include "compiler/check/resolve/variants.hpp"
#include "compiler/model/constants.hpp"
#include "compiler/model/types.hpp"

namespace hunch::check {

/// What an expression's place says about its domains. It only guides literals; `convert` enforces the type.
struct Place {
  std::vector<DomainId> leading;   ///< Of a vector, outermost first.
  std::vector<DomainId> trailing;  ///< A table's parents and target, which a list counts from the target outwards.
  DomainId level = -1;

  static Place of(const Type& type);
  /// The place of an entry of a list.
  [[nodiscard]] Place inside() const;
  /// The place of an operand of arithmetic.
  [[nodiscard]] Place vectors() const { return {leading, trailing}; }
  auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr): it means the implicit 0
};

/// Leaves a literal that its place gives no domain. The other operand, or an index, may yet give it one.
struct Unplaced : Abandoned {
  explicit Unplaced(const syntax::Expr& expr) : literal(&expr) {}
  const syntax::Expr* literal;
};

/// A built-in function.
struct Builtin {
  enum class Form : std::uint8_t {
    entrywise,
    extreme,
    reduction,
    weights,
    from_level,
    from_numbers,
    density,
    diffuse,
    known,
    prev,
    after,
    counts,
    aggregate,
    forecast,
    of_states,
    surprise,
    of_likelihood,
  };
  Form form;
  Op op;
  std::size_t fewest, most;  ///< Arguments.
  std::string_view usage;
};

const std::map<std::string_view, Builtin>& builtins();

class Checker {
 public:
  Checker(const Variant& variant, typed::Model& model, Diagnostics& diagnostics);

  /// Fills the model. A clause with an error becomes an Op::missing, so that the other rules can still be checked.
  void run();

 private:
  using Kind = syntax::Declaration::Kind;
  using Node = std::shared_ptr<Expr>;
  using Written = syntax::Expr;

  enum class Progress : std::uint8_t { waiting, working, done, failed };

  struct Symbol {
    const syntax::Declaration* written = nullptr;
    int index = 0;                      ///< In the model's list of its kind; of a readout or summary, in its lets.
    Progress head = Progress::waiting;  ///< Its type.
    Progress body = Progress::waiting;  ///< Its clauses.
    int prevs_outside = 0;              ///< How many `prev`s were open when its head was begun.
  };

  struct Scope {
    std::vector<int> locals;
    std::size_t outside_prev = 0;  ///< So many of them were bound outside the innermost `prev`.
    const Written* outermost_list = nullptr;
    int let = -1;  ///< Whose body is being typed, if it states its type.
  };

  struct Outcome {
    ExprPtr expr;
    std::exception_ptr failure;
  };

  // symbols.cpp: names, domains and the order of work.
  void declare(const syntax::Declaration& written);
  void gather_domains(const syntax::Declaration& written);
  void gather_domains(const Written& written);
  void reject_label_clashes();
  Symbol* find(const std::string& key);
  void need_head(Symbol& symbol, const Span& mention);
  void need_body(Symbol& symbol);
  void report_cycle(const Symbol& symbol, const Span& mention);
  void require_depth(const Span& span) const;
  bool attempt(const std::function<void()>& work);
  DomainId domain(const syntax::Domain& written);
  Type type(const syntax::Type& written);
  int add_local(const std::string& name, const Type& type);
  std::vector<int> bind(const std::vector<syntax::Binding>& bindings);
  [[noreturn]] void unknown(const syntax::Name& name, std::string_view what, std::vector<std::string> candidates);
  [[nodiscard]] std::vector<std::string> names_of(std::initializer_list<Kind> kinds) const;

  // declarations.cpp
  void head(Symbol& symbol);
  void let_head(Symbol& symbol);
  void table_head(const syntax::Declaration& written, typed::Table& table);
  void state_head(const syntax::Declaration& written, typed::State& state);
  void memory_head(const syntax::Declaration& written, typed::Memory& memory);
  ExprPtr subject_named(const syntax::Name& name, bool observed);
  void pair_head(const syntax::Declaration& written, int choice);
  void likelihood_body(const syntax::Declaration& written, typed::Likelihood& likelihood);
  void body(Symbol& symbol);
  void table_body(const syntax::Declaration& written, typed::Table& table);
  void state_body(const syntax::Declaration& written, typed::State& state);
  ExprPtr memory_step(const Written& written, const typed::Memory& memory);
  ExprPtr table_entries(const Written& written, const typed::Table& table);
  ExprPtr as_distribution(const ExprPtr& expr, DomainId over);
  ExprPtr distribution(const Written& written, const Type& drawn, bool of_response = false);
  ExprPtr clause(const Written* written, const std::function<ExprPtr(const Written&)>& work);
  void require_columns(const Type& type, const Span& span);

  // settings.cpp: what must be constant.
  void param_body(const syntax::Declaration& written, typed::Param& param);
  void simplex_body(const syntax::Declaration& written, typed::Param& param);
  typed::Prior prior(const Written& written, const typed::Param& param);
  Value constant(const Written& written, const Type& type, std::string_view what);
  Value constant(const ExprPtr& expr, std::string_view what);
  void setting(const syntax::Declaration& written);
  void estimate(const syntax::Declaration& written);
  int count(const Written& written, std::string_view what);

  // expressions.cpp
  ExprPtr infer(const Written& written, const Place& place = {});
  ExprPtr infer_anew(const Written& written, const Place& place);
  ExprPtr expect(const Written& written, const Type& type);
  std::vector<ExprPtr> expect_all(const Written& written, const std::vector<Type>& types);
  std::vector<ExprPtr> operands(const Written& written, const Place& place, std::size_t first = 0);
  ExprPtr entrywise(Op op, const Span& span, std::vector<ExprPtr> args);
  ExprPtr operation(const Written& written, const Place& place);
  ExprPtr condition(const Written& written);
  ExprPtr logic(const Written& written);
  ExprPtr comparison(Op op, const Written& written);
  ExprPtr conditional(const Written& written, const Place& place);
  Type branch_type(const ExprPtr& first, const ExprPtr& second);

  // names.cpp
  ExprPtr reference(const Written& written, const Place& place);
  ExprPtr mention(Symbol& symbol, const Written& written);
  ExprPtr label(const Written& written, const Place& place);
  [[noreturn]] void no_such_label(const syntax::Name& name, DomainId domain);
  ExprPtr qualified(const Written& written);
  ExprPtr builtin_value(const Written& written, const Place& place);
  [[nodiscard]] std::optional<std::size_t> find_local(const std::string& name) const;
  [[nodiscard]] bool is_label(const Written& written) const;
  Symbol* named_by(const Written& written);

  // vectors.cpp
  ExprPtr tuple(const Written& written, const Place& place);
  ExprPtr list(const Written& written, const Place& place);
  DomainId list_domain(const Written& written, const Place& place, const Type& entry);
  std::vector<ExprPtr> in_order_of_levels(const Written& written, DomainId over, const std::vector<ExprPtr>& entries);
  /// Types `body` with the variable of the comprehension `written` in scope, and gives that variable.
  int within_for(const Written& written, const std::function<void()>& body);
  ExprPtr comprehension(const Written& written, const Place& place);
  ExprPtr index(const Written& written, const Place& place);
  [[noreturn]] void refuse_index(const Expr& indexed, const Written& entry);
  static DomainId placed(const Written& written, const Place& place);

  // conversions.cpp
  ExprPtr convert(const ExprPtr& expr, const Type& type);
  ExprPtr convert_parts(const Expr& expr, const Type& type, const Type& part, std::size_t first);
  ExprPtr to_level(const ExprPtr& expr, DomainId domain);
  ExprPtr to_numbers(const ExprPtr& expr);
  bool fits(const Expr& expr, DomainId domain);
  Type common_shape(const std::vector<ExprPtr>& args);
  void require_numbers(DomainId domain, const Span& span, std::string_view use, const std::string& first_hint = "");
  [[noreturn]] void mismatch(const Expr& expr, const std::string& needed, std::string_view hint = "");

  // calls.cpp
  ExprPtr call(const Written& written, const Place& place);
  [[nodiscard]] const Builtin* builtin_called(const Written& written) const;
  void require_arguments(const Written& written, const Builtin& builtin);
  ExprPtr call_builtin(const Written& written, const Builtin& builtin, const Place& place);
  ExprPtr reduction(Op op, const Written& written);
  ExprPtr weights(Op op, const Written& written, const Place& place);
  ExprPtr from_level(Op op, const Written& written, const Place& place);
  ExprPtr from_numbers(Op op, const Written& written, const Place& place);
  ExprPtr previous(const Written& written, const Place& place);

  // recursion.cpp
  double recursion_step(const Expr& call);

  // densities.cpp
  /// What may stand in a place that takes a density.
  struct Right {
    Type type{Type::Kind::density};
    bool takes_forecast = false;
    bool takes_clamp = true;
  };
  ExprPtr density(const Written& written, const Right& right);
  ExprPtr of_family(const Written& written, const Type& type, const Type& arguments = {});
  std::vector<ExprPtr> term(const Written& written, const Right& right);
  ExprPtr mixture(const Written& written, const Right& right);
  ExprPtr mixture_for(const Written& written, const Right& right);
  ExprPtr transformed(const Written& written, Op op, const Right& right);
  ExprPtr race(const Written& written, const Type& type);
  ExprPtr runner(const Written& written);
  /// Where a runner, or the density of a choice and its time, belongs. Empty for any other name.
  static std::string place_of_timed(const std::string& name);
  [[noreturn]] void not_a_density(const Written& written, const Type& type);

  // readings.cpp
  ExprPtr forecast(const Written& written);
  Node of_states(Op op, const Written& written);
  ExprPtr surprise(Op op, const Written& written);
  ExprPtr of_likelihood(Op op, const Written& written);
  ExprPtr counts(const Written& written);
  Symbol& state_named(const Written& written, std::string_view needed);
  Symbol& likelihood_named(const syntax::Name& name, Kind kind);
  void require_dirichlet(int table, const Written& written);

  static Node node(Op op, Type type, const Span& span, std::vector<ExprPtr> args = {}, int ref = -1);
  static ExprPtr number(double value, const Span& span);
  [[nodiscard]] std::string title(DomainId domain) const { return domain_title(model_, domain); }
  [[nodiscard]] std::string title(const Type& type) const { return type_title(model_, type); }

  /// Reports an error and leaves the clause. An empty hint is left out.
  [[noreturn]] void fail(Code code, const Span& span, const std::string& problem, std::string_view hint = "");

  const Variant& variant_;
  typed::Model& model_;
  Diagnostics& diagnostics_;
  Domains domains_;
  Constants constants_;
  std::unordered_map<std::string, Symbol> symbols_;
  std::vector<const Symbol*> working_;
  /// Typing an operand again in a better place would otherwise take exponential time.
  std::map<std::pair<const Written*, Place>, Outcome> outcomes_;
  std::map<const Written*, int> for_variables_;
  std::map<int, double> recursion_steps_;  ///< Of each let's first call of itself.
  std::set<std::vector<DomainId>> spelt_apart_;
  /// The rows of one literal that are wrong in the same way are one error.
  std::set<std::tuple<const Written*, DomainId, std::size_t>> wrong_lengths_;
  Scope scope_;
  int prevs_ = 0;
  int depth_ = 0;
};

}  // namespace hunch::check
