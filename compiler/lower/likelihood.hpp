// How probable the subject of an `observe` or a `response` is under its right side.
#pragma once

#include "compiler/lower/lowering.hpp"

namespace hunch::lower {

struct Outcome {
  Value subject;
  Value law;         ///< Whether the right side is known, and its faults.
  Term probability;  ///< Does not exist for a density.
  Term log;
  bool exact_log = true;  ///< Whether `log` survives where the probability underflows.
  Term mean;              ///< Of the right side: of its levels' numbers, or else of their indices.
  // Of a pair, whose subject is its choice.
  Value time;
  Term mean_time;
  Term is_scorable;  ///< Whether it has both cells, or the choice and a right side that can score that alone.
};

[[nodiscard]] Outcome lower_outcome(Lowering& lowering, const typed::Likelihood& declared, const Context& context = {});

/// An `observe` on this row.
struct Evidence {
  Term seen;
  Term subject;
  /// Over the states that it mentions: at most 1, and 1 if it is skipped. Does not exist if it mentions none.
  Term likelihood;
  Term unweighted;  ///< The same without its `weight`.
  /// The rest of the unweighted log likelihood: the scale of a density, or all of it if no finite state is mentioned.
  /// That of a real observation of real states is left to the Hgf.
  Term log_factor;
  Term weight;
};

/// Raises the observation's faults too.
[[nodiscard]] Evidence lower_evidence(Lowering& lowering, int observation, View view);

/// The site of an observation of probability zero; of any of them, if `observation` is negative.
[[nodiscard]] int impossible_site(Lowering& lowering, int observation);

/// The log probability of a response, missing where its cell or its distribution is.
[[nodiscard]] Value score_of(Lowering& lowering, int response, const Outcome& outcome);

}  // namespace hunch::lower
