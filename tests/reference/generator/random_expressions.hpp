// Random, well-typed expressions as text. Their values stay moderate, and their thresholds are odd numbers, so that
// rounding cannot tip a comparison.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

namespace hunch::reference {

/// An expression with a domain: one of its levels, or a distribution over it.
struct Term {
  std::string text;
  int domain = 0;
};

/// A table, or a let with arguments, that gives a distribution over `target`.
struct Callable {
  std::string name;
  std::vector<int> parents;
  int target = 0;
};

/// What an expression may mention.
struct Scope {
  std::vector<std::string> reals, positives, units;
  std::vector<std::string> functions;  ///< From a real to a real.
  std::vector<Term> levels, distributions;
  std::vector<Callable> callables;
};

struct RandomDomain {
  std::string name;
  std::vector<std::string> levels;
  bool numbered = true;
  std::vector<int> factors;
  std::string number_at;  ///< A pattern for the number of the level at a position.
};

/// Calls are sequenced by braces or statements, never as function arguments, so a seed means the same everywhere.
class RandomExpressions {
 public:
  explicit RandomExpressions(std::uint64_t seed) : random_(seed) {}

  int below(std::size_t count) { return static_cast<int>(random_() % count); }
  bool chance(int percent) { return below(100) < percent; }
  template <class T>
  T one_of(const std::vector<T>& items) {
    return items[below(items.size())];
  }

  std::string fresh_name(const std::string& stem);
  std::string constant(double low, double high);
  std::string real(const Scope& scope, int depth);
  std::string positive(const Scope& scope, int depth);
  std::string unit(const Scope& scope, int depth);
  std::string condition(const Scope& scope, int depth);
  std::string level(int domain, const Scope& scope, int depth);
  /// Its place must give it its domain.
  std::string distribution(int domain, const Scope& scope, int depth, bool zeros);
  /// A vector whose domain is clear wherever it stands.
  std::string vector(int domain, const Scope& scope, int depth);
  std::string literal_distribution(int domain, bool zeros);
  std::string call(const Callable& callable, const Scope& scope, int depth);

  std::vector<RandomDomain> domains;

 private:
  std::string summary_of_distribution(const Scope& scope, int depth);
  std::string comprehension(int domain, Scope scope, int depth, bool positive_entries);

  std::mt19937_64 random_;
  int names_ = 0;
  /// Fine in a model, but they mean something in C++ or in the kernel.
  std::vector<std::string> awkward_names_{"double",  "new",  "class", "τ",      "ψ_1",     "row",    "params",
                                          "carried", "io",   "value", "select", "lane",    "i",      "j",
                                          "T",       "Real", "Array", "linux",  "NULL",    "kernel", "_",
                                          "__x",     "main", "size",  "all",    "infinity"};
};

/// Replaces each {} of a pattern by the next part.
std::string fill(const std::string& pattern, const std::vector<std::string>& parts);
std::string joined(const std::vector<std::string>& parts);

}  // namespace hunch::reference
