#include "compiler/model/types.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace hunch::check {

double cells_of(const typed::Model& model, const Type& type) {
  double cells = 1;
  if (!is_vector(type)) return cells;
  for (const DomainId domain : type.domains) cells *= model.domains[domain].size();
  return cells;
}

std::optional<int> level_numbered(const typed::Domain& domain, double number) {
  std::optional<int> nearest;
  double gap = level_tolerance;
  for (std::size_t i = 0; i < domain.numbers.size(); ++i) {
    if (std::abs(domain.numbers[i] - number) <= gap) {
      gap = std::abs(domain.numbers[i] - number);
      nearest = static_cast<int>(i);
    }
  }
  return nearest;
}

std::string domain_title(const typed::Model& model, DomainId domain) {
  const typed::Domain& levels = model.domains[domain];
  if (!levels.name.empty()) return levels.name;
  std::vector<std::string> parts;
  for (const DomainId factor : levels.factors) parts.push_back(domain_title(model, factor));
  if (!parts.empty()) return fmt::format("{}", fmt::join(parts, " * "));
  constexpr int most_shown = 5;
  for (int i = 0; i < levels.size(); ++i) {
    if (levels.size() > most_shown && i == 2) {
      parts.emplace_back("...");
      i = levels.size() - 1;
    }
    const bool both = levels.labelled && !levels.numbers.empty();
    parts.push_back(both ? fmt::format("{}: {}", levels.names[i], levels.numbers[i]) : levels.names[i]);
  }
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

std::string type_title(const typed::Model& model, const Type& type) {
  if (type.kind == Type::Kind::gaussian)
    return type.domains.empty() ? "a Gaussian belief" : "a vector of Gaussian beliefs";
  if (type.kind == Type::Kind::density) return "a density";
  if (is_scalar(type)) return "a number";
  std::vector<std::string> titles;
  titles.reserve(type.domains.size());
  for (const DomainId domain : type.domains) titles.push_back(domain_title(model, domain));
  return fmt::format("{} {}", is_level(type) ? "a level of" : "a vector over", fmt::join(titles, ", then "));
}

std::vector<std::string> entry_names(const typed::Model& model, const std::string& stem, const Type& type) {
  std::vector<std::string> names = {stem};
  if (!is_vector(type)) return names;
  for (const DomainId domain : type.domains) {
    std::vector<std::string> longer;
    for (const std::string& outer : names) {
      for (const std::string& level : model.domains[domain].names) longer.push_back(outer + "." + level);
    }
    names = std::move(longer);
  }
  return names;
}

}  // namespace hunch::check
