// The checks that generated code makes, and their messages.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/lower/value.hpp"
#include "runtime/model/info.hpp"

namespace hunch::lower {

/// Below this, a double may have lost digits to underflow.
inline constexpr double near_underflow = 1e-280;

/// Every message of a model, each once, with its name in generated code.
struct SiteList {
  std::vector<Site> sites;
  std::vector<std::string> names;
  std::map<std::tuple<const Source*, std::size_t, std::size_t, std::string>, int> ids;
};

/// Adds to a SiteList. A site is named after the declaration at hand, and then by its `role`.
class Sites {
 public:
  Sites(SiteList& list, ir::Graph& graph) : list_(list), graph_(graph) {}

  int error(std::string_view role, const Span& span, std::string problem, std::string hint) {
    return add(role, span, std::move(problem), std::move(hint), false);
  }
  /// An error only if it also arises in wide numbers.
  int unless_underflow(std::string_view role, const Span& span, std::string problem, std::string hint) {
    return add(role, span, std::move(problem), std::move(hint), true);
  }
  /// A check that only doubles make, and that sends the run to wide numbers.
  int underflow(const Span& span) { return add("underflow", span, "a probability is too small to compute", "", true); }

  [[nodiscard]] const Site& operator[](int site) const { return list_.sites[site]; }
  [[nodiscard]] const std::string& name_of(int site) const { return list_.names[site]; }

 private:
  int add(std::string_view role, const Span& span, std::string problem, std::string hint, bool underflow);

  SiteList& list_;
  ir::Graph& graph_;
};

/// When the faults of a value count.
struct Raising {
  Term when;  ///< Always, if it does not exist.
  ir::Purposes purposes = ir::every_purpose;
  Term owner;  ///< A slot: only if something reads it.
};

class Checks {
 public:
  /// With `only_underflow`, the other checks are left to another program that sees the same rows.
  Checks(ir::Graph& graph, Sites& sites, bool only_underflow)
      : graph_(graph), sites_(sites), only_underflow_(only_underflow) {}

  /// `flaw` may be a flag.
  void raise(int site, Term flaw, const Raising& raising = {});
  void raise(const Faults& faults, const Raising& raising = {});
  /// Raises the value's faults, and an error that names the cause if it is missing.
  void require(const Value& value, const Span& span, const std::string& what, const std::string& hint, Raising raising);

  /// Gives `result` a fault where `operand` is NaN at any level of `dimensions`.
  void reject_nan(Value& result, const Value& operand, const Expr& expr, const Axes& dimensions) const;
  /// Gives the value a fault where it is not a distribution over `axis`.
  void expect_distribution(Value& value, const Span& span, AxisId axis) const;
  /// Holds unless the numbers are wide, and so cannot underflow.
  [[nodiscard]] Term in_doubles() const;

 private:
  void raise(int site, Fault fault, const Raising& raising);

  ir::Graph& graph_;
  Sites& sites_;
  bool only_underflow_;
  std::set<std::tuple<int, ir::NodeId, ir::NodeId, ir::Purposes, ir::NodeId>> raised_;
};

}  // namespace hunch::lower
