// The model hgf of reversal.hunch, as hunch generates it. Edit the model, not this file.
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
  Tracked<0b10> prev_tendency_mean;
  Tracked<0b10> prev_tendency_variance;
  Tracked<0b10> prev_volatility_mean;
  Tracked<0b10> prev_volatility_variance;

  // Kept between stages, or too large for the stack.
  Tracked<0b1> beta;
  Tracked<0b10> omega;

  // What each row's data comes to.
  struct Digest {
    DataFlag choice_missing;
    DataLevel choice;
    Only<wants(for_responses), DataFlag> choice_scored;
    Only<wants(for_scores), Data> choice_entry;
    DataFlag right_better_seen;
    Data right_better_case;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 8: param beta in [0, 20] = 1
    if constexpr (wants(for_responses)) {
      beta = variable<Tracked<0b1>>(io, 0);
    }

    // 25: param omega in [-8, 2] = -3
    omega = variable<Tracked<0b10>>(io, 1);
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 5: input choice : Arm
    const Data choice_cell = io.cell(1);
    digest.choice_missing = is_nan(choice_cell);

    // 30: response choice ~ bernoulli(sigmoid(beta * (2 * forecast(right_better)[true] - 1)))
    if constexpr (wants(for_responses)) {
      digest.choice_scored = !digest.choice_missing && !io.held_out();
    }

    // 5: input choice : Arm
    if (!all(digest.choice_missing)) {
      digest.choice = as_level(choice_cell);
    }

    // 30: response choice ~ bernoulli(sigmoid(beta * (2 * forecast(right_better)[true] - 1)))
    if constexpr (wants(for_scores)) {
      if (any(digest.choice_scored)) {
        digest.choice_entry = 2.0 * number(digest.choice) - 1.0;
      }
    }

    // 6: input outcome : {loss: -1, win: 1} ~ bernoulli(if choice == correct then 0.8 else 0.2)
    Data outcome_cell{};
    if (!all(digest.choice_missing)) {
      outcome_cell = io.cell(2);
    }

    // 26: let right_better = (choice == right) == (outcome == win)
    digest.right_better_seen = !digest.choice_missing && !is_nan(outcome_cell);

    // 6: input outcome : {loss: -1, win: 1} ~ bernoulli(if choice == correct then 0.8 else 0.2)
    if (any(digest.right_better_seen)) {
      const DataLevel outcome = as_level(outcome_cell);

      // 26: let right_better = (choice == right) == (outcome == win)
      const DataFlag right_better = select(digest.choice == 1, 1, 0) == select(outcome == 1, 1, 0);

      // 29: observe right_better ~ bernoulli(sigmoid(tendency))
      digest.right_better_case = select(right_better, 1.0, 0.0);
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    if (io.starts_sequence()) prev_tendency_mean = 0.0;

    // 30: response choice ~ bernoulli(sigmoid(beta * (2 * forecast(right_better)[true] - 1)))
    Flag choice_is_nan{};
    if (!all(digest.choice_missing)) {
      choice_is_nan = is_nan(prev_tendency_mean);
    }
    if constexpr (wants(for_responses)) {
      const Flag choice_fails = digest.choice_scored && choice_is_nan;
      if (any(choice_fails)) {
        io.fail(3, choice_fails);
      }
    }
    Tracked<0b10> right_better_forecast{};
    if (wants(for_summaries | for_readouts | for_predictions) || !all(digest.choice_missing)) {
      if (wants(for_summaries | for_readouts | for_predictions) || any(digest.choice_scored) ||
          any(digest.right_better_seen)) {
        right_better_forecast = sigmoid(prev_tendency_mean);
      }
    }
    Tracked<0b11> choice_product{};
    if constexpr (wants(for_responses)) {
      choice_product = beta * (2.0 * right_better_forecast - 1.0);
      Flag choice_is_nan_2{};
      if (any(digest.choice_scored)) {
        choice_is_nan_2 = is_nan(choice_product);
      }
      const Flag choice_fails_2 = digest.choice_scored && choice_is_nan_2;
      if (any(choice_fails_2)) {
        io.fail(4, choice_fails_2);
      }
    }
    if constexpr (wants(for_scores)) {
      if (any(digest.choice_scored)) {
        io.score.add_logistic(digest.choice_scored, digest.choice_entry * choice_product);
      }
    }
    if constexpr (wants(for_summaries)) {
      io.tally(0, digest.choice_scored);
    }
    if constexpr (wants(for_predictions)) {
      Array<Tracked<0b11>, 2> choice_product_2;
      HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) {
        choice_product_2(arm) = (2.0 * number(arm) - 1.0) * choice_product;
      }
      Tracked<0b11> choice_score{};
      if (any(digest.choice_scored)) {
        choice_score = log_sigmoid(choice_product_2(digest.choice));
      }
      io.write(0, select(digest.choice_scored, choice_score, not_a_number));
      Tracked<0b11> choice_sum = -0.0;
      for (int arm = 0; arm < 2; ++arm) {
        choice_sum = mul_add(sigmoid(choice_product_2(arm)), 1.0 + number(arm), choice_sum);
      }
      io.write(1, choice_sum);
    }

    // 29: observe right_better ~ bernoulli(sigmoid(tendency))
    const Flag right_better_fails = digest.right_better_seen && choice_is_nan;
    if (any(right_better_fails)) {
      io.fail(3, right_better_fails);
    }

    // 27: state volatility : real start normal(1, 1) step diffuse(-6)
    if (io.starts_sequence()) prev_volatility_mean = 1.0;

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    const Tracked<0b10> tendency_sum = prev_volatility_mean + omega;
    const Flag tendency_fails = is_nan(tendency_sum);
    if (any(tendency_fails)) {
      io.fail(10, tendency_fails);
    }
    if (io.starts_sequence()) prev_tendency_variance = 1.0;
    const Tracked<0b10> tendency_diffusion = exp(tendency_sum);
    const Tracked<0b10> tendency_forecast_variance = prev_tendency_variance + tendency_diffusion;

    // 29: observe right_better ~ bernoulli(sigmoid(tendency))
    Tracked<0b10> right_better_product{};
    if (any(digest.right_better_seen)) {
      right_better_product = right_better_forecast * (1.0 - right_better_forecast);
    }

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    const Tracked<0b10> tendency_shrinkage = 1.0 + tendency_forecast_variance * select(digest.right_better_seen,
        right_better_product, 0.0);
    const Flag tendency_applies = 0.0 < tendency_shrinkage && tendency_shrinkage < infinity;
    if (!all(tendency_applies)) {
      io.fail(12, !tendency_applies, value(tendency_shrinkage) / value(tendency_forecast_variance));
    }

    // 27: state volatility : real start normal(1, 1) step diffuse(-6)
    if (io.starts_sequence()) prev_volatility_variance = 1.0;
    const Tracked<0b10> volatility_forecast_variance = prev_volatility_variance + 0.0024787521766663585;

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    Tracked<0b10> tendency_weight{};
    Tracked<0b10> tendency_product{};
    if (any(digest.right_better_seen)) {
      tendency_weight = tendency_diffusion / tendency_forecast_variance;
      tendency_product = 0.5 * tendency_weight;
    }
    const Tracked<0b10> tendency_variance = tendency_forecast_variance / tendency_shrinkage;

    // 29: observe right_better ~ bernoulli(sigmoid(tendency))
    Tracked<0b10> right_better_difference{};
    if (any(digest.right_better_seen)) {
      right_better_difference = digest.right_better_case - right_better_forecast;
    }

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    const Tracked<0b10> tendency_mean = prev_tendency_mean + tendency_variance * select(digest.right_better_seen,
        right_better_difference, 0.0);
    Tracked<0b10> tendency_volatility_error{};
    Tracked<0b10> tendency_product_2{};
    if (any(digest.right_better_seen)) {
      tendency_volatility_error = (tendency_variance + square(tendency_mean - prev_tendency_mean)) /
          tendency_forecast_variance - 1.0;
      tendency_product_2 = tendency_product * (tendency_weight + (2.0 * tendency_weight - 1.0) *
          tendency_volatility_error);
    }

    // 27: state volatility : real start normal(1, 1) step diffuse(-6)
    const Tracked<0b10> volatility_shrinkage = 1.0 + volatility_forecast_variance * select(digest.right_better_seen,
        tendency_product_2, 0.0);
    const Flag volatility_applies = 0.0 < volatility_shrinkage && volatility_shrinkage < infinity;
    if (!all(volatility_applies)) {
      io.fail(13, !volatility_applies, value(volatility_shrinkage) / value(volatility_forecast_variance));
    }
    const Tracked<0b10> volatility_variance = volatility_forecast_variance / volatility_shrinkage;

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    Tracked<0b10> tendency_product_3{};
    if (any(digest.right_better_seen)) {
      tendency_product_3 = tendency_product * tendency_volatility_error;
    }

    // 27: state volatility : real start normal(1, 1) step diffuse(-6)
    const Tracked<0b10> volatility_mean = prev_volatility_mean + volatility_variance * select(digest.right_better_seen,
        tendency_product_3, 0.0);

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    prev_tendency_mean = tendency_mean;
    prev_tendency_variance = tendency_variance;

    // 27: state volatility : real start normal(1, 1) step diffuse(-6)
    prev_volatility_mean = volatility_mean;
    prev_volatility_variance = volatility_variance;
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  Tracked<0b10> prev_tendency_mean;
  Tracked<0b10> prev_tendency_variance;
  Real last_true_volatility;
  Tracked<0b10> last_true_tendency;
  Tracked<0b10> prev_volatility_mean;
  Tracked<0b10> prev_volatility_variance;

  // Kept between stages, or too large for the stack.
  Tracked<0b1> beta;
  Tracked<0b10> omega;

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

    // 25: param omega in [-8, 2] = -3
    omega = variable<Tracked<0b10>>(io, 1);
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

    // 30: response choice ~ bernoulli(sigmoid(beta * (2 * forecast(right_better)[true] - 1)))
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

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    if (io.starts_sequence()) prev_tendency_mean = 0.0;

    // 30: response choice ~ bernoulli(sigmoid(beta * (2 * forecast(right_better)[true] - 1)))
    const Flag choice_is_nan = is_nan(prev_tendency_mean);
    const Flag choice_fails = digest.choice_test && choice_is_nan;
    if (any(choice_fails)) {
      io.fail(3, choice_fails);
    }
    const Tracked<0b10> right_better_forecast = sigmoid(prev_tendency_mean);
    Tracked<0b11> choice_product{};
    Flag choice_is_nan_2{};
    if (any(digest.choice_test)) {
      choice_product = beta * (2.0 * right_better_forecast - 1.0);
      choice_is_nan_2 = is_nan(choice_product);
    }
    const Flag choice_fails_2 = digest.choice_test && choice_is_nan_2;
    if (any(choice_fails_2)) {
      io.fail(4, choice_fails_2);
    }
    Level choice_level{};
    if (any(digest.choice_test)) {
      Array<Tracked<0b11>, 2> choice_sigmoid;
      for (int arm = 0; arm < 2; ++arm) {
        choice_sigmoid(arm) = sigmoid((2.0 * number(arm) - 1.0) * choice_product);
      }
      const Real choice_entry = io.uniform(5, 0);
      choice_level = pick<2>(choice_entry, [&]([[maybe_unused]] int arm) { return choice_sigmoid(arm); });
    }
    const Level drawn_choice = select(digest.choice_test, choice_level, digest.choice);

    // 5: input choice : Arm
    io.write(1, select(digest.drawn_choice_known, number(drawn_choice), not_a_number));

    // 6: input outcome : {loss: -1, win: 1} ~ bernoulli(if choice == correct then 0.8 else 0.2)
    Flag outcome_is_nan{};
    if (any(digest.drawn_choice_known)) {
      outcome_is_nan = is_nan(drawn_choice);
    }
    if (io.comes_from(2, InputSource::task)) {
      const Flag outcome_fails = io.comes_from(2, InputSource::task) && (digest.outcome_applies && outcome_is_nan);
      if (any(outcome_fails)) {
        io.fail(14, outcome_fails);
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

    // 27: state volatility : real start normal(1, 1) step diffuse(-6)
    const Real volatility_entry = io.normal(9, 0);
    if (io.starts_sequence()) last_true_volatility = 1.0 + volatility_entry;
    const Real volatility_entry_2 = io.normal(10, 0);
    const Real true_volatility = last_true_volatility + 0.049787068367863944 * volatility_entry_2;
    io.write(3, true_volatility);

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    const Real tendency_entry = io.normal(11, 0);
    if (io.starts_sequence()) last_true_tendency = tendency_entry;
    const Real tendency_entry_2 = io.normal(12, 0);
    const Tracked<0b10> true_tendency = last_true_tendency + exp(0.5 * (true_volatility + omega)) * tendency_entry_2;
    io.write(4, true_tendency);

    // 27: state volatility : real start normal(1, 1) step diffuse(-6)
    if (io.starts_sequence()) prev_volatility_mean = 1.0;

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    const Tracked<0b10> tendency_sum = prev_volatility_mean + omega;
    const Flag tendency_fails = is_nan(tendency_sum);
    if (any(tendency_fails)) {
      io.fail(10, tendency_fails);
    }

    // 26: let right_better = (choice == right) == (outcome == win)
    const Flag right_better_fails = digest.drawn_choice_known && outcome_is_nan;

    // 29: observe right_better ~ bernoulli(sigmoid(tendency))
    if (any(right_better_fails)) {
      io.fail(20, right_better_fails);
    }

    // 26: let right_better = (choice == right) == (outcome == win)
    const DataFlag right_better_seen = digest.drawn_choice_known && drawn_outcome_known;

    // 29: observe right_better ~ bernoulli(sigmoid(tendency))
    const Flag right_better_fails_2 = right_better_seen && choice_is_nan;
    if (any(right_better_fails_2)) {
      io.fail(3, right_better_fails_2);
    }

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    if (io.starts_sequence()) prev_tendency_variance = 1.0;
    const Tracked<0b10> tendency_diffusion = exp(tendency_sum);
    const Tracked<0b10> tendency_forecast_variance = prev_tendency_variance + tendency_diffusion;

    // 29: observe right_better ~ bernoulli(sigmoid(tendency))
    Tracked<0b10> right_better_product{};
    if (any(right_better_seen)) {
      right_better_product = right_better_forecast * (1.0 - right_better_forecast);
    }

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    const Tracked<0b10> tendency_shrinkage = 1.0 + tendency_forecast_variance * select(right_better_seen,
        right_better_product, 0.0);
    const Flag tendency_applies = 0.0 < tendency_shrinkage && tendency_shrinkage < infinity;
    if (!all(tendency_applies)) {
      io.fail(12, !tendency_applies, value(tendency_shrinkage) / value(tendency_forecast_variance));
    }
    const Tracked<0b10> tendency_variance = tendency_forecast_variance / tendency_shrinkage;

    // 26: let right_better = (choice == right) == (outcome == win)
    Tracked<0b10> right_better_difference{};
    if (any(right_better_seen)) {
      const Flag right_better = select(drawn_choice == 1, 1, 0) == select(drawn_outcome == 1, 1, 0);

      // 29: observe right_better ~ bernoulli(sigmoid(tendency))
      right_better_difference = select(right_better, 1.0, 0.0) - right_better_forecast;
    }

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    const Tracked<0b10> tendency_mean = prev_tendency_mean + tendency_variance * select(right_better_seen,
        right_better_difference, 0.0);

    // 27: state volatility : real start normal(1, 1) step diffuse(-6)
    if (io.starts_sequence()) prev_volatility_variance = 1.0;
    const Tracked<0b10> volatility_forecast_variance = prev_volatility_variance + 0.0024787521766663585;

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    Tracked<0b10> tendency_volatility_error{};
    Tracked<0b10> tendency_product{};
    Tracked<0b10> tendency_product_2{};
    if (any(right_better_seen)) {
      const Tracked<0b10> tendency_weight = tendency_diffusion / tendency_forecast_variance;
      tendency_product = 0.5 * tendency_weight;
      tendency_volatility_error = (tendency_variance + square(tendency_mean - prev_tendency_mean)) /
          tendency_forecast_variance - 1.0;
      tendency_product_2 = tendency_product * (tendency_weight + (2.0 * tendency_weight - 1.0) *
          tendency_volatility_error);
    }

    // 27: state volatility : real start normal(1, 1) step diffuse(-6)
    const Tracked<0b10> volatility_shrinkage = 1.0 + volatility_forecast_variance * select(right_better_seen,
        tendency_product_2, 0.0);
    const Flag volatility_applies = 0.0 < volatility_shrinkage && volatility_shrinkage < infinity;
    if (!all(volatility_applies)) {
      io.fail(13, !volatility_applies, value(volatility_shrinkage) / value(volatility_forecast_variance));
    }
    const Tracked<0b10> volatility_variance = volatility_forecast_variance / volatility_shrinkage;

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    Tracked<0b10> tendency_product_3{};
    if (any(right_better_seen)) {
      tendency_product_3 = tendency_product * tendency_volatility_error;
    }

    // 27: state volatility : real start normal(1, 1) step diffuse(-6)
    const Tracked<0b10> volatility_mean = prev_volatility_mean + volatility_variance * select(right_better_seen,
        tendency_product_3, 0.0);
    last_true_volatility = true_volatility;

    // 28: state tendency : real start normal(0, 1) step diffuse(volatility + omega)
    last_true_tendency = true_tendency;
    prev_tendency_mean = tendency_mean;
    prev_tendency_variance = tendency_variance;

    // 27: state volatility : real start normal(1, 1) step diffuse(-6)
    prev_volatility_mean = volatility_mean;
    prev_volatility_variance = volatility_variance;
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 3, .params = 2, .responses = 1, .readouts = 0, .states = 2};
  static constexpr Footprint footprints[]{{0, 31}, {0, 57}, {0, 31}, {0, 28}, {2, 34}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
