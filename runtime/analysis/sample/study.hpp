// Who took part, under which conditions, and what is known about each of them.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/data/dataset/binding.hpp"

namespace hunch {

/// One coefficient's weights.
struct Contrast {
  std::string name;  ///< "age", or "diagnosis.bipolar".
  std::vector<double> weights;
};

/// A column, coded. It has either labels or numbers.
struct Covariate {
  std::string column;
  std::vector<std::string> params;  ///< Those that it shifts; if there are none, all that vary.
  std::vector<Contrast> contrasts;
  std::vector<std::string> labels;  ///< In sorted order.
  std::vector<std::size_t> label_of;
  std::vector<double> numbers;
  std::string coding;  ///< In words.
  std::optional<std::string> doubt;
};

/// From a cell for each subject. Two values are -0.5 and +0.5, more numbers are standardised unless they are to be
/// taken `as_labels`, and more labels are each set against the first. Throws Error if the cells are all the same.
[[nodiscard]] Covariate code_covariate(const std::string& column, std::span<const std::string> cells,
                                       bool as_labels = false);

/// The rows that share one set of parameters: a subject's, or with --within those under one condition.
struct Session {
  std::size_t subject = 0, condition = 0;
  OwnedSeries series;
  std::function<std::string(long row)> where;  ///< Names a row in messages. May be empty.
};

struct Study {
  std::vector<std::string> subjects;
  std::vector<Session> sessions;  ///< By subject, and then by condition.
  std::vector<Covariate> covariates;
  std::optional<Covariate> within;  ///< With a label and a weight for each condition.

  /// "s01", or "s01,placebo".
  [[nodiscard]] std::string name_of(const Session& session) const;
};

struct StudyColumns {
  struct Effect {
    std::string column;
    std::vector<std::string> params;
  };

  std::vector<Effect> effects;
  std::string within;  ///< May be empty.
};

/// The study as one model reads it. It refers to `data`. Throws Error at a cell that is missing.
[[nodiscard]] Study make_study(const Dataset& data, const ModelInfo& model, const Binding& binding,
                               const StudyColumns& columns);

}  // namespace hunch
