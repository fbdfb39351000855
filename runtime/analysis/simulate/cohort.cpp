#include "runtime/analysis/simulate/cohort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "runtime/model/error.hpp"

namespace hunch {
namespace {

std::vector<Member> numbered_cohort(const Dataset& data, long count) {
  std::vector<Member> cohort;
  for (long i = 0; i < count; ++i) {
    const std::string name = std::to_string(i + 1);
    cohort.push_back({name, i % data.subjects(), name});
  }
  return cohort;
}

/// The data's own subjects, and then "NAME_2" and so on.
std::vector<Member> cohort_of_data(const Dataset& data, long count) {
  std::vector<Member> cohort;
  std::set<std::string> taken;
  for (long i = 0; i < count; ++i) {
    const long design = i % data.subjects();
    std::string name = data.subject_name(design);
    while (!taken.insert(name).second) name += fmt::format("_{}", i / data.subjects() + 1);
    cohort.push_back({name, design, data.subject_name(design)});
  }
  return cohort;
}

}  // namespace

std::vector<Member> choose_cohort(const Dataset& data, std::optional<long> count,
                                  const std::vector<std::string>& table) {
  const bool has_files = !data.tables().empty();
  if (has_files && !count) return cohort_of_data(data, data.subjects());
  if (table.empty()) return numbered_cohort(data, count.value_or(1));

  std::map<std::string, long> designs;
  for (long i = 0; has_files && i < data.subjects(); ++i) designs[data.subject_name(i)] = i;
  const long size = count.value_or(std::ssize(table));
  if (std::ranges::all_of(table, [&](const std::string& name) { return designs.contains(name); })) {
    return cohort_of_data(data, size);
  }
  if (size > std::ssize(table)) {
    throw Error(fmt::format("--subjects asks for {}, but --params has only {}", size, table.size()));
  }
  std::vector<Member> cohort;
  for (long i = 0; i < size; ++i) {
    const auto own = designs.find(table[i]);
    cohort.push_back({table[i], own == designs.end() ? i % data.subjects() : own->second, table[i]});
  }
  return cohort;
}

}  // namespace hunch
