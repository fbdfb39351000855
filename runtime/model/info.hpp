// What the runtime knows about a model, apart from its compiled code.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace hunch {

/// The levels of a domain; none for a real number.
struct Levels {
  std::vector<std::string> names;  ///< As files spell them: "low", "0.5" or "low.high".
  std::vector<double> numbers;     ///< Empty for a product and for bare labels.
  bool labelled = false;
};

struct InputInfo {
  std::string name;
  std::vector<std::string> columns;  ///< One header; for a vector, one for each entry: "cost.low".
  Levels levels;
  bool read = false;              ///< Whether `run` and `fit` need its column.
  bool read_by_observer = false;  ///< By a state, an `observe`, a table or a memory that is in use.
  bool has_task = false;          ///< Whether it has a `~`.
  bool drawn_by_model = false;    ///< Whether it is observed, and the model's own story can draw it.
  /// The inputs, of this row or an earlier one, that each way of drawing it mentions.
  std::vector<int> task_reads, model_reads;
  /// Whether it has an `=`. Without its column, the compiled code computes it from the inputs `formula_reads`.
  bool has_formula = false;
  std::vector<int> formula_reads;
};

struct PriorInfo {
  enum class Family : std::uint8_t { normal, lognormal, beta, gamma, uniform };
  Family family = Family::normal;
  double first = 0;
  double second = 0;
  double lo = 0;  ///< A beta density is stretched over [lo, hi].
  double hi = 1;
};

/// One number: a vector parameter has one for each entry.
struct ParamInfo {
  std::string name;      ///< "noise.bad"
  std::string declared;  ///< "noise"
  double lower = 0;
  double upper = 0;
  double value = 0;
  std::optional<PriorInfo> prior;
  bool free = false;         ///< Whether a response depends on it.
  bool response_sd = false;  ///< Whether it reaches the spread of a real response.
  /// Whether it reaches a response through a comparison, a rounding or an argmax, so that the likelihood may jump.
  bool stepped = false;
  bool in_task = false;  ///< Whether an input's `~` depends on it.
  /// Of an entry of a parameter `in simplex`: the index of its row's first entry, and its Dirichlet prior's count.
  /// One that is declared 0, or is alone in its row, has its value for both bounds.
  int simplex = -1;
  double concentration = 0;
};

struct ResponseInfo {
  int input = 0;
  std::vector<int> same_row;  ///< The inputs of its own row that its distribution depends on.
  std::vector<int> reads;     ///< The inputs, of any row, that its distribution and its `when` depend on.
  /// The other response of a choice and its time. In predictions the choice has their joint score, and the time 0.
  int partner = -1;
  bool leaks = false;     ///< Whether it is declared to depend on itself.
  bool is_angle = false;  ///< In radians.
};

struct ColumnInfo {
  std::string name;      ///< "belief.low"
  std::string declared;  ///< "belief"
  Levels levels;         ///< Of the column's values.
};

/// A vector of real states has one for each entry.
struct StateInfo {
  std::string name;
  Levels levels;
  bool fresh = false;
};

/// A check in the compiled code.
struct Site {
  std::string location;  ///< "file:line:column"
  std::string excerpt;   ///< The source line, with the span marked.
  std::string problem;   ///< "{}", if it is there, stands for Fault::value.
  std::string hint;
  bool underflow = false;  ///< Whether the run may yet succeed in wide numbers.
};

struct SourceInfo {
  std::string path;
  std::string text;
};

struct ModelInfo {
  std::string name;
  std::vector<SourceInfo> sources;  ///< The model's own file, then its imports.
  std::vector<InputInfo> inputs;
  std::vector<ParamInfo> params;
  std::vector<ResponseInfo> responses;
  std::vector<ColumnInfo> readouts;
  std::vector<std::string> summaries;
  std::vector<StateInfo> states;
  std::vector<std::string> reset_by, separate_by;
  std::string episodes_by;
  int episodes_of = 0;
  bool can_simulate = true;  ///< False with `estimate ... each subject`, or a response that leaks.
  bool has_estimate = false;
  bool looks_ahead = false;  ///< Whether a result waits for the end of its episode or sequence.
  std::vector<Site> sites;

  /// The columns after every `by`.
  [[nodiscard]] std::vector<std::string> dividers() const {
    std::vector<std::string> names = reset_by;
    names.insert(names.end(), separate_by.begin(), separate_by.end());
    if (!episodes_by.empty()) names.push_back(episodes_by);
    return names;
  }

  /// Where an input's columns begin among all the inputs'.
  [[nodiscard]] std::size_t first_column(std::size_t input) const {
    std::size_t first = 0;
    for (std::size_t i = 0; i < input; ++i) first += inputs[i].columns.size();
    return first;
  }
};

}  // namespace hunch
