#include "compiler/check/resolve/domains.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "compiler/diagnostics/limits.hpp"
#include "compiler/syntax/text.hpp"

namespace hunch::check {
namespace {

void add_numbered_level(typed::Domain& domain, double number) {
  domain.numbers.push_back(number == 0 ? 0.0 : number);
  domain.names.push_back(fmt::format("{}", domain.numbers.back()));
}

}  // namespace

Domains::Domains(typed::Model& model, Diagnostics& diagnostics) : model_(model), diagnostics_(diagnostics) {
  intern({.name = "bool", .names = {"false", "true"}, .numbers = {0, 1}, .labelled = true});
}

void Domains::refuse(const Span& span, const std::string& problem, std::string_view hint) {
  diagnostics_.error(Code::bad_domain, span, "{}", problem).hint("{}", hint);
  throw Reported();
}

void Domains::require_size(double size, const Span& span) {
  if (size > limits::levels) {
    diagnostics_.error(Code::limit, span, "this has {} levels, past the limit of 10,000 in a domain", size);
    throw Reported();
  }
  levels_in_all_ += static_cast<int>(size);
  if (levels_in_all_ > limits::levels_in_all) {
    Diagnostic(Code::limit, span, "this is past the limit of 1,000,000 levels in all of a model's domains").raise();
  }
}

void Domains::require_distinct_numbers(const typed::Domain& domain, const Span& span) {
  std::vector<double> sorted = domain.numbers;
  std::ranges::sort(sorted);
  const auto repeat = std::ranges::adjacent_find(sorted, [](double a, double b) { return b - a <= level_tolerance; });
  if (repeat == sorted.end()) return;
  refuse(span, fmt::format("two levels have the number {}", *repeat), "numbers must differ by more than 1e-9");
}

typed::Domain Domains::listed(const syntax::Domain& written) {
  require_size(static_cast<double>(written.levels.size()), written.span);
  const syntax::Level& first = written.levels.front();
  typed::Domain domain{.labelled = !first.label.empty()};
  std::set<std::string_view> seen;
  for (const syntax::Level& level : written.levels) {
    if (level.label.empty() != first.label.empty() || level.number.has_value() != first.number.has_value()) {
      refuse(level.span,
             fmt::format("{} is not written like the first level, {}", quote(level.span), quote(first.span)),
             "give every level a label, or every level a number, or every level both");
    }
    if (level.number) add_numbered_level(domain, *level.number);
    if (!domain.labelled) continue;
    if (!seen.insert(level.label).second) refuse(level.span, fmt::format("the label '{}' repeats", level.label), "");
    if (level.number) domain.names.pop_back();
    domain.names.push_back(level.label);
  }
  return domain;
}

typed::Domain Domains::spaced(const syntax::Domain& written) {
  const bool is_grid = written.kind == syntax::Domain::Kind::grid;
  const double first = written.levels[0].number.value_or(0);
  const double last = written.levels[1].number.value_or(0);
  const double size = is_grid ? written.levels[2].number.value_or(0) : last - first + 1;
  if (is_grid && size < 2) refuse(written.span, "a grid needs at least 2 levels", "write grid(first, last, levels)");
  if (size < 1) refuse(written.span, "this range has no levels", "write the smaller number first");
  require_size(size, written.span);
  typed::Domain domain;
  for (int i = 0; i < size; ++i) {
    const double exact = is_grid ? std::lerp(first, last, i / (size - 1)) : first + i;
    add_numbered_level(domain, is_grid ? syntax::to_number(fmt::format("{:.12f}", exact)) : exact);
  }
  return domain;
}

DomainId Domains::simple(const syntax::Domain& written) {
  if (const auto known = by_text_.find(written.span.text()); known != by_text_.end()) return known->second;
  for (const syntax::Level& level : written.levels) {
    // A label of a faulty domain is still known, so that its uses cause no further errors.
    if (!level.label.empty() && !labels_[level.label].span.source) labels_[level.label].span = level.span;
  }
  typed::Domain domain = written.kind == syntax::Domain::Kind::levels ? listed(written) : spaced(written);
  require_distinct_numbers(domain, written.span);
  const DomainId id = intern(std::move(domain));
  by_text_.emplace(written.span.text(), id);
  return id;
}

DomainId Domains::product(const std::vector<DomainId>& factors, const Span& span) {
  typed::Domain whole{.labelled = true};
  double size = 1;
  for (const DomainId factor : factors) {
    const std::vector<DomainId>& inner = model_.domains[factor].factors;
    if (inner.empty()) whole.factors.push_back(factor);
    whole.factors.insert(whole.factors.end(), inner.begin(), inner.end());
    size *= model_.domains[factor].size();
  }
  if (const auto known = by_factors_.find(whole.factors); known != by_factors_.end()) return known->second;
  if (whole.factors.size() > limits::nesting) {
    diagnostics_.error(Code::limit, span, "this is past the limit of {} domains in a product", limits::nesting);
    throw Reported();
  }
  require_size(size, span);
  whole.names = entry_names(model_, "", {Type::Kind::real, factors});
  for (std::string& name : whole.names) name.erase(0, 1);
  const auto id = static_cast<DomainId>(model_.domains.size());
  by_factors_[whole.factors] = id;
  model_.domains.push_back(std::move(whole));
  return id;
}

DomainId Domains::intern(typed::Domain domain) {
  const auto [entry, is_new] =
      by_levels_.try_emplace({domain.names, domain.numbers}, static_cast<DomainId>(model_.domains.size()));
  if (!is_new) return entry->second;
  for (int i = 0; domain.labelled && i < domain.size(); ++i) labels_[domain.names[i]].levels[entry->second] = i;
  model_.domains.push_back(std::move(domain));
  return entry->second;
}

std::optional<int> Domains::level_labelled(DomainId domain, const std::string& label) const {
  const auto found = labels_.find(label);
  if (found == labels_.end() || !found->second.levels.contains(domain)) return std::nullopt;
  return found->second.levels.at(domain);
}

}  // namespace hunch::check
