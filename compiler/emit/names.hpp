// Hands out C++ names that are like the modeller's, and unlike each other and all that C++ and the kernels use.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace hunch::emit {

class Names {
 public:
  /// A name that always follows `.` or `::` can hide nothing, and so has fewer to avoid.
  enum class Scope : std::uint8_t { open, qualified };

  explicit Names(Scope scope = Scope::open) : scope_(scope) {}

  /// A second use of a name gets a letter: `gain_b`.
  std::string fresh(std::string_view wanted, bool capitalised = false);
  [[nodiscard]] bool is_taken(std::string_view wanted) const;
  void take(const std::string& name) { taken_.insert(name); }

 private:
  [[nodiscard]] std::string safe(std::string_view wanted, bool capitalised) const;

  Scope scope_;
  std::set<std::string> taken_;
  std::map<std::string, int> repeats_;
};

}  // namespace hunch::emit
