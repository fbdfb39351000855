// The model delta_rule of tracking.hunch, as hunch generates it. Edit the model, not this file.
// A numbered comment quotes the declaration that the code under it is for. In runtime/kernel/drivers,
// program.hpp explains the types, and runner.hpp has the loops over rows.
#include "runtime/kernel/drivers/entry.hpp"

namespace hunch::kernel {
namespace {

// Filters, learns, scores and reads out.
template <class Setup>
struct Observer : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  using Score = Tracked<0b11>;

  // Carried from row to row.
  Tracked<0b10> prev_value;

  // Kept between stages, or too large for the stack.
  Tracked<0b10> rate;
  Tracked<0b1> noise;
  Flag estimate_applies;
  Tracked<0b1> estimate_difference;
  Tracked<0b1> estimate_ratio;

  // What each row's data comes to.
  struct Digest {
    Only<wants(for_responses), Data> estimate;
    DataFlag outcome_missing;
    DataLevel outcome;
    Only<wants(for_responses), DataFlag> estimate_scored;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 13: param rate in [0.0001, 0.9] = 0.1
    rate = variable<Tracked<0b10>>(io, 1);

    // 8: param noise in [0.01, 1] = 0.1
    if constexpr (wants(for_responses)) {
      noise = variable<Tracked<0b1>>(io, 0);

      // 9: response estimate ~ normal(probability, noise)
      estimate_applies = is_finite(noise) && 0.0 < noise;
      estimate_difference = -0.9189385332046727 - log(noise);
      estimate_ratio = 1.0 / noise;
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 4: input outcome : 0..1
    const Data outcome_cell = io.cell(0);
    digest.outcome_missing = is_nan(outcome_cell);
    digest.outcome = as_level(outcome_cell);

    // 5: input estimate : real
    if constexpr (wants(for_responses)) {
      digest.estimate = io.cell(1);

      // 9: response estimate ~ normal(probability, noise)
      digest.estimate_scored = !is_nan(digest.estimate) && !io.held_out();
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 14: memory value start 0.5 step prev(value) + rate * (outcome - prev(value))
    if (io.starts_sequence()) prev_value = 0.5;
    const Tracked<0b10> value_sum = prev_value + rate * (number(digest.outcome) - prev_value);
    const Flag value_fails = !digest.outcome_missing && is_nan(value_sum);
    if (any(value_fails)) {
      io.fail(0, value_fails);
    }
    const Tracked<0b10> the_value = select(digest.outcome_missing, prev_value, value_sum);

    // 9: response estimate ~ normal(probability, noise)
    Tracked<0b11> estimate_score{};
    if constexpr (wants(for_responses)) {
      const Flag estimate_fails = digest.estimate_scored && !is_finite(the_value);
      if (any(estimate_fails)) {
        io.fail(1, estimate_fails, the_value);
      }
      if (!all(estimate_applies)) {
        const Flag estimate_fails_2 = digest.estimate_scored && !estimate_applies;
        if (any(estimate_fails_2)) {
          io.fail(2, estimate_fails_2, noise);
        }
      }
      estimate_score = estimate_difference - 0.5 * square((digest.estimate - the_value) * estimate_ratio);
    }
    if constexpr (wants(for_scores)) {
      if (any(digest.estimate_scored)) {
        io.score.add(digest.estimate_scored, estimate_score);
      }
    }
    if constexpr (wants(for_summaries)) {
      io.tally(0, digest.estimate_scored);
    }
    if constexpr (wants(for_predictions)) {
      io.write(0, select(digest.estimate_scored, estimate_score, not_a_number));
      io.write(1, the_value);
    }

    // 15: readout probability = value
    if constexpr (wants(for_readouts)) {
      const Flag probability_fails = is_nan(the_value);
      if (any(probability_fails)) {
        io.fail(4, probability_fails);
      }
      io.write(0, the_value);
    }

    // 14: memory value start 0.5 step prev(value) + rate * (outcome - prev(value))
    prev_value = the_value;
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  Tracked<0b10> prev_value;

  // Kept between stages, or too large for the stack.
  Tracked<0b10> rate;
  Tracked<0b1> noise;
  Flag estimate_applies;

  // What each row's data comes to.
  struct Digest {
    DataFlag outcome_missing;
    DataLevel outcome;
    Data model_case;
    Data estimate;
    DataFlag estimate_test;
    DataFlag drawn_estimate_known;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 13: param rate in [0.0001, 0.9] = 0.1
    rate = variable<Tracked<0b10>>(io, 1);

    // 8: param noise in [0.01, 1] = 0.1
    noise = variable<Tracked<0b1>>(io, 0);

    // 9: response estimate ~ normal(probability, noise)
    estimate_applies = is_finite(noise) && 0.0 < noise;
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 4: input outcome : 0..1
    const Data outcome_cell = io.cell(0);
    digest.outcome_missing = is_nan(outcome_cell);
    digest.outcome = as_level(outcome_cell);
    digest.model_case = select(digest.outcome_missing, not_a_number, number(digest.outcome));

    // 5: input estimate : real
    digest.estimate = io.cell(1);
    const DataFlag estimate_missing = is_nan(digest.estimate);

    // 9: response estimate ~ normal(probability, noise)
    digest.estimate_test = !io.has_column(1) || !estimate_missing;
    digest.drawn_estimate_known = digest.estimate_test || !estimate_missing;
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 4: input outcome : 0..1
    io.write(0, digest.model_case);

    // 14: memory value start 0.5 step prev(value) + rate * (outcome - prev(value))
    if (io.starts_sequence()) prev_value = 0.5;
    const Tracked<0b10> value_sum = prev_value + rate * (number(digest.outcome) - prev_value);
    const Flag value_fails = !digest.outcome_missing && is_nan(value_sum);
    if (any(value_fails)) {
      io.fail(0, value_fails);
    }
    const Tracked<0b10> the_value = select(digest.outcome_missing, prev_value, value_sum);

    // 9: response estimate ~ normal(probability, noise)
    const Flag estimate_fails = digest.estimate_test && !is_finite(the_value);
    if (any(estimate_fails)) {
      io.fail(1, estimate_fails, the_value);
    }
    if (!all(estimate_applies)) {
      const Flag estimate_fails_2 = digest.estimate_test && !estimate_applies;
      if (any(estimate_fails_2)) {
        io.fail(2, estimate_fails_2, noise);
      }
    }
    const Real estimate_entry = io.normal(5, 0);
    const Tracked<0b11> drawn_estimate = select(digest.estimate_test, the_value + noise * estimate_entry,
        digest.estimate);

    // 5: input estimate : real
    io.write(1, select(digest.drawn_estimate_known, drawn_estimate, not_a_number));

    // 14: memory value start 0.5 step prev(value) + rate * (outcome - prev(value))
    prev_value = the_value;
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 2, .params = 2, .responses = 1, .readouts = 1, .states = 0};
  static constexpr Footprint footprints[]{{0, 11}, {0, 20}, {0, 11}, {0, 6}, {0, 11}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
