// The model rescorla_wagner of reversal.hunch, as hunch generates it. Edit the model, not this file.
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
  Only<wants(for_responses), Array<Tracked<0b10>, 2>> prev_value;

  // Kept between stages, or too large for the stack.
  Tracked<0b1> beta;
  Tracked<0b10> alpha;

  // What each row's data comes to.
  struct Digest {
    Only<wants(for_responses), DataLevel> choice;
    Only<wants(for_responses), DataFlag> choice_scored;
    Only<wants(for_scores), Data> choice_entry;
    Only<wants(for_responses), Array<Data, 2>> value_case;
    Only<wants(for_responses), Data> value_sum;
    Only<wants(for_responses), DataFlag> value_applies;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 8: param beta in [0, 20] = 1
    if constexpr (wants(for_responses)) {
      beta = variable<Tracked<0b1>>(io, 0);

      // 11: param alpha in [0, 1] = 0.3
      alpha = variable<Tracked<0b10>>(io, 1);
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 5: input choice : Arm
    DataFlag choice_missing{};
    if constexpr (wants(for_responses)) {
      const Data choice_cell = io.cell(1);
      choice_missing = is_nan(choice_cell);

      // 13: response choice ~ softmax(beta * prev(value))
      digest.choice_scored = !choice_missing && !io.held_out();

      // 5: input choice : Arm
      if (!all(choice_missing)) {
        digest.choice = as_level(choice_cell);
      }
    }

    // 13: response choice ~ softmax(beta * prev(value))
    if constexpr (wants(for_scores)) {
      if (any(digest.choice_scored)) {
        digest.choice_entry = 2.0 * number(digest.choice) - 1.0;
      }
    }

    // 6: input outcome : {loss: -1, win: 1} ~ bernoulli(if choice == correct then 0.8 else 0.2)
    if constexpr (wants(for_responses)) {
      Data outcome_cell{};
      if (!all(choice_missing)) {
        outcome_cell = io.cell(2);
      }

      // 12: memory value : real[Arm] start 0 step prev(value) + alpha * point(choice) * (outcome - prev(value))
      digest.value_applies = !choice_missing && !is_nan(outcome_cell);
      if (any(digest.value_applies)) {
        HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) {
          digest.value_case(arm) = select(arm == digest.choice, 1.0, 0.0);
        }

        // 6: input outcome : {loss: -1, win: 1} ~ bernoulli(if choice == correct then 0.8 else 0.2)
        const DataLevel outcome = as_level(outcome_cell);

        // 12: memory value : real[Arm] start 0 step prev(value) + alpha * point(choice) * (outcome - prev(value))
        digest.value_sum = -1.0 + 2.0 * number(outcome);
      }
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 12: memory value : real[Arm] start 0 step prev(value) + alpha * point(choice) * (outcome - prev(value))
    Tracked<0b11> choice_difference{};
    if constexpr (wants(for_responses)) {
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) prev_value(arm) = 0.0;
      }

      // 13: response choice ~ softmax(beta * prev(value))
      const Tracked<0b11> choice_product = beta * prev_value(1);
      const Tracked<0b11> choice_product_2 = beta * prev_value(0);
      choice_difference = choice_product - choice_product_2;
      Flag choice_test{};
      if (any(digest.choice_scored)) {
        choice_test = is_nan(choice_difference) || !(choice_product_2 < infinity && choice_product < infinity);
      }
      const Flag choice_fails = digest.choice_scored && choice_test;
      if (any(choice_fails)) {
        io.fail(0, choice_fails);
      }
    }
    if constexpr (wants(for_scores)) {
      if (any(digest.choice_scored)) {
        io.score.add_logistic(digest.choice_scored, digest.choice_entry * choice_difference);
      }
    }
    if constexpr (wants(for_summaries)) {
      io.tally(0, digest.choice_scored);
    }
    if constexpr (wants(for_predictions)) {
      Array<Tracked<0b11>, 2> choice_product_3;
      HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) {
        choice_product_3(arm) = (2.0 * number(arm) - 1.0) * choice_difference;
      }
      Tracked<0b11> choice_score{};
      if (any(digest.choice_scored)) {
        choice_score = log_sigmoid(choice_product_3(digest.choice));
      }
      io.write(0, select(digest.choice_scored, choice_score, not_a_number));
      Tracked<0b11> choice_sum = -0.0;
      for (int arm = 0; arm < 2; ++arm) {
        choice_sum = mul_add(sigmoid(choice_product_3(arm)), 1.0 + number(arm), choice_sum);
      }
      io.write(1, choice_sum);
    }

    // 12: memory value : real[Arm] start 0 step prev(value) + alpha * point(choice) * (outcome - prev(value))
    if constexpr (wants(for_responses)) {
      Array<Tracked<0b10>, 2> value_sum_2{};
      Flag value_test{};
      if (any(digest.value_applies)) {
        HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) {
          value_sum_2(arm) = mul_add(alpha * digest.value_case(arm), digest.value_sum - prev_value(arm),
              prev_value(arm));
        }
        value_test = false;
        HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) value_test = value_test || is_nan(value_sum_2(arm));
      }
      const Flag value_fails = digest.value_applies && value_test;
      if (any(value_fails)) {
        io.fail(2, value_fails);
      }
      Array<Tracked<0b10>, 2> the_value;
      HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) {
        the_value(arm) = select(digest.value_applies, value_sum_2(arm), prev_value(arm));
      }
      HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) prev_value(arm) = the_value(arm);
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  Array<Tracked<0b10>, 2> prev_value;

  // Kept between stages, or too large for the stack.
  Tracked<0b1> beta;
  Tracked<0b10> alpha;

  // What each row's data comes to.
  struct Digest {
    DataLevel correct;
    Data model_case;
    DataLevel choice;
    DataFlag choice_test;
    DataFlag drawn_choice_known;
    DataFlag outcome_missing;
    DataLevel outcome;
    DataFlag outcome_applies;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 8: param beta in [0, 20] = 1
    beta = variable<Tracked<0b1>>(io, 0);

    // 11: param alpha in [0, 1] = 0.3
    alpha = variable<Tracked<0b10>>(io, 1);
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 4: input correct : Arm
    const Data correct_cell = io.cell(0);
    const DataFlag correct_missing = is_nan(correct_cell);
    digest.correct = as_level(correct_cell);
    digest.model_case = select(correct_missing, not_a_number, number(digest.correct));

    // 5: input choice : Arm
    const Data choice_cell = io.cell(1);
    const DataFlag choice_missing = is_nan(choice_cell);

    // 13: response choice ~ softmax(beta * prev(value))
    digest.choice_test = !io.has_column(1) || !choice_missing;
    digest.drawn_choice_known = digest.choice_test || !choice_missing;

    // 5: input choice : Arm
    digest.choice = as_level(choice_cell);

    // 6: input outcome : {loss: -1, win: 1} ~ bernoulli(if choice == correct then 0.8 else 0.2)
    digest.outcome_applies = digest.drawn_choice_known && !correct_missing;
    const Data outcome_cell = io.cell(2);
    digest.outcome_missing = is_nan(outcome_cell);
    digest.outcome = as_level(outcome_cell);
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 4: input correct : Arm
    io.write(0, digest.model_case);

    // 12: memory value : real[Arm] start 0 step prev(value) + alpha * point(choice) * (outcome - prev(value))
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) prev_value(arm) = 0.0;
    }

    // 13: response choice ~ softmax(beta * prev(value))
    Tracked<0b11> choice_difference{};
    Flag choice_test_2{};
    if (any(digest.choice_test)) {
      const Tracked<0b11> choice_product = beta * prev_value(1);
      const Tracked<0b11> choice_product_2 = beta * prev_value(0);
      choice_difference = choice_product - choice_product_2;
      choice_test_2 = is_nan(choice_difference) || !(choice_product_2 < infinity && choice_product < infinity);
    }
    const Flag choice_fails = digest.choice_test && choice_test_2;
    if (any(choice_fails)) {
      io.fail(0, choice_fails);
    }
    Level choice_level{};
    if (any(digest.choice_test)) {
      Array<Tracked<0b11>, 2> choice_sigmoid;
      for (int arm = 0; arm < 2; ++arm) {
        choice_sigmoid(arm) = sigmoid((2.0 * number(arm) - 1.0) * choice_difference);
      }
      const Real choice_entry = io.uniform(5, 0);
      choice_level = pick<2>(choice_entry, [&]([[maybe_unused]] int arm) { return choice_sigmoid(arm); });
    }
    const Level drawn_choice = select(digest.choice_test, choice_level, digest.choice);

    // 5: input choice : Arm
    io.write(1, select(digest.drawn_choice_known, number(drawn_choice), not_a_number));

    // 6: input outcome : {loss: -1, win: 1} ~ bernoulli(if choice == correct then 0.8 else 0.2)
    if (io.comes_from(2, InputSource::task)) {
      Flag outcome_is_nan{};
      if (any(digest.drawn_choice_known)) {
        outcome_is_nan = is_nan(drawn_choice);
      }
      const Flag outcome_fails = io.comes_from(2, InputSource::task) && (digest.outcome_applies && outcome_is_nan);
      if (any(outcome_fails)) {
        io.fail(3, outcome_fails);
      }
    }
    const DataFlag drawn_outcome_known = io.comes_from(2, InputSource::task) ? digest.outcome_applies :
        DataFlag(!digest.outcome_missing);
    Level drawn_outcome{};
    if (any(drawn_outcome_known)) {
      Level outcome_level{};
      if (io.comes_from(2, InputSource::task)) {
        const Flag outcome_test = drawn_choice == digest.correct;
        const Real outcome_case = select(outcome_test, 0.8, 0.2);
        const Real outcome_case_2 = select(outcome_test, 0.19999999999999996, 0.8);
        Array<Real, 2> outcome_case_3;
        HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
          outcome_case_3(i) = select(i == 1, outcome_case, outcome_case_2);
        }
        const Real outcome_entry = io.uniform(6, 0);
        outcome_level = pick<2>(outcome_entry, [&]([[maybe_unused]] int i) { return outcome_case_3(i); });
      }
      drawn_outcome = select(io.comes_from(2, InputSource::task), outcome_level, digest.outcome);
    }
    io.write(2, select(drawn_outcome_known, number(drawn_outcome), not_a_number));

    // 12: memory value : real[Arm] start 0 step prev(value) + alpha * point(choice) * (outcome - prev(value))
    const DataFlag value_applies = digest.drawn_choice_known && drawn_outcome_known;
    Array<Tracked<0b10>, 2> value_sum_2{};
    Flag value_test{};
    if (any(value_applies)) {
      const Real value_sum = -1.0 + 2.0 * number(drawn_outcome);
      HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) {
        value_sum_2(arm) = mul_add(alpha * select(arm == drawn_choice, 1.0, 0.0), value_sum - prev_value(arm),
            prev_value(arm));
      }
      value_test = false;
      HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) value_test = value_test || is_nan(value_sum_2(arm));
    }
    const Flag value_fails = value_applies && value_test;
    if (any(value_fails)) {
      io.fail(2, value_fails);
    }
    Array<Tracked<0b10>, 2> the_value;
    HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) {
      the_value(arm) = select(value_applies, value_sum_2(arm), prev_value(arm));
    }
    HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) prev_value(arm) = the_value(arm);
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 3, .params = 2, .responses = 1, .readouts = 0, .states = 0};
  static constexpr Footprint footprints[]{{6, 19}, {12, 33}, {6, 19}, {0, 0}, {8, 22}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
