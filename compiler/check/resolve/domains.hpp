// Makes a model's domains, so that equal ones have one index, and knows which domains have each label.
#pragma once

#include <exception>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/model/types.hpp"
#include "compiler/syntax/tree.hpp"

namespace hunch::check {

/// Leaves an expression that cannot be typed.
struct Abandoned : std::exception {};

/// Leaves a clause whose error, or that of something which it needs, has been reported.
struct Reported : Abandoned {};

class Domains {
 public:
  struct Label {
    Span span;                       ///< Where it is first written; nowhere if only `bool` has it.
    std::map<DomainId, int> levels;  ///< Its level in each domain that has it.
  };

  Domains(typed::Model& model, Diagnostics& diagnostics);

  /// Of a list of levels, a range or a grid.
  DomainId simple(const syntax::Domain& written);
  DomainId product(const std::vector<DomainId>& factors, const Span& span);

  [[nodiscard]] const std::map<std::string, Label>& labels() const { return labels_; }
  [[nodiscard]] std::optional<int> level_labelled(DomainId domain, const std::string& label) const;

 private:
  typed::Domain listed(const syntax::Domain& written);
  typed::Domain spaced(const syntax::Domain& written);
  void require_size(double size, const Span& span);
  void require_distinct_numbers(const typed::Domain& domain, const Span& span);
  DomainId intern(typed::Domain domain);
  [[noreturn]] void refuse(const Span& span, const std::string& problem, std::string_view hint);

  typed::Model& model_;
  Diagnostics& diagnostics_;
  std::map<std::pair<std::vector<std::string>, std::vector<double>>, DomainId> by_levels_;
  std::map<std::vector<DomainId>, DomainId> by_factors_;
  std::map<std::string, DomainId, std::less<>> by_text_;
  std::map<std::string, Label> labels_;
  int levels_in_all_ = 0;
};

}  // namespace hunch::check
