// The model change_point of tracking.hunch, as hunch generates it. Edit the model, not this file.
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
  Array<Tracked<0b10>, 16> past_joint;
  Real past_loss;
  Flag loss_mattered;
  Array<Real, 16> past_loss_by_cell;

  // Kept between stages, or too large for the stack.
  Tracked<0b10> nineteenths_difference;
  Flag nineteenths_applies;
  Tracked<0b10> nineteenths_probability;
  Tracked<0b10> nineteenths_ratio;
  Array<Tracked<0b10>, 16> prior_others;
  Array<Const, 16, 2> outcome_case;
  Const outcome_largest;
  bool outcome_test;
  Tracked<0b1> noise;
  Flag estimate_applies;
  Tracked<0b1> estimate_difference;
  Tracked<0b1> estimate_ratio;
  Flag steps_refill;
  Flag loss_applies;
  Array<Real, 16> loss_case_2;
  Array<Real, 16> loss_others;
  Array<Real, 16> loss_by_cell;

  // What each row's data comes to.
  struct Digest {
    Only<wants(for_responses), Data> estimate;
    Array<Data, 16> outcome_likelihood;
    Only<wants(for_responses), DataFlag> estimate_scored;
  };

  struct Tape {};

  // Once.
  void set_constants(auto& io) {
    // 31: observe outcome ~ bernoulli(nineteenths / 19)
    Array<Const, 16> outcome_ratio;
    for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      outcome_ratio(nineteenths) = (2.0 + number(nineteenths)) / 19.0;
    }
    Array<bool, 16> outcome_applies;
    for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      outcome_applies(nineteenths) = -1e-12 <= outcome_ratio(nineteenths) && outcome_ratio(nineteenths) <=
          1.000000000001;
    }
    {
      bool running = false;
      for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
        running = running || !outcome_applies(nineteenths);
      }
      outcome_test = running;
    }
    if (outcome_test) {
      {
        Const running = -infinity;
        for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
          running = max(running, select(outcome_applies(nineteenths), -infinity, outcome_ratio(nineteenths)));
        }
        outcome_largest = running;
      }
    }
    Array<Const, 16> outcome_probability;
    for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      outcome_probability(nineteenths) = probability(outcome_ratio(nineteenths));
    }
    Array<Const, 16> outcome_difference;
    for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      outcome_difference(nineteenths) = 1.0 - outcome_probability(nineteenths);
    }
    for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      for (int i = 0; i < 2; ++i) {
        outcome_case(nineteenths, i) = select(i == 1, outcome_probability(nineteenths),
            outcome_difference(nineteenths));
      }
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 29: param hazard in [0.0001, 0.9] = 0.05
    const Tracked<0b10> hazard = variable<Tracked<0b10>>(io, 1);

    // 30: state nineteenths : 2..17 start uniform step stay(prev(nineteenths), 1 - hazard)
    nineteenths_difference = 1.0 - hazard;
    nineteenths_applies = -1e-12 <= nineteenths_difference && nineteenths_difference <= 1.000000000001;
    nineteenths_probability = probability(nineteenths_difference);
    nineteenths_ratio = (1.0 - nineteenths_probability) / 15.0;

    // 8: param noise in [0.01, 1] = 0.1
    if constexpr (wants(for_responses)) {
      noise = variable<Tracked<0b1>>(io, 0);

      // 9: response estimate ~ normal(probability, noise)
      estimate_applies = is_finite(noise) && 0.0 < noise;
      estimate_difference = -0.9189385332046727 - log(noise);
      estimate_ratio = 1.0 / noise;
    }

    // Bound what underflow may have lost.
    steps_refill = 1e-40 < min(value(nineteenths_probability), value(nineteenths_ratio));
    if (!all(steps_refill)) {
      loss_applies = !steps_refill && Setup::can_underflow;
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 4: input outcome : 0..1
    const Data outcome_cell = io.cell(0);
    const DataFlag outcome_missing = is_nan(outcome_cell);

    // 31: observe outcome ~ bernoulli(nineteenths / 19)
    if (outcome_test) {
      const DataFlag outcome_fails = !outcome_missing && outcome_test;
      if (any(outcome_fails)) {
        io.fail(3, outcome_fails, outcome_largest);
      }
    }

    // 4: input outcome : 0..1
    const DataLevel outcome = as_level(outcome_cell);

    // 31: observe outcome ~ bernoulli(nineteenths / 19)
    HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      digest.outcome_likelihood(nineteenths) = select(outcome_missing, 1.0, outcome_case(nineteenths, outcome));
    }

    // 5: input estimate : real
    if constexpr (wants(for_responses)) {
      digest.estimate = io.cell(1);

      // 9: response estimate ~ normal(probability, noise)
      digest.estimate_scored = !is_nan(digest.estimate) && !io.held_out();
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 30: state nineteenths : 2..17 start uniform step stay(prev(nineteenths), 1 - hazard)
    if (!all(nineteenths_applies)) {
      const Flag nineteenths_fails = !io.starts_sequence() && !nineteenths_applies;
      if (any(nineteenths_fails)) {
        io.fail(1, nineteenths_fails, nineteenths_difference);
      }
    }

    // Predict: step one state at a time.
    if (!io.starts_sequence()) {
      {
        Tracked<0b10> running = 0.0;
        HUNCH_UNROLL for (int prev_nineteenths = 0; prev_nineteenths < 16; ++prev_nineteenths) {
          prior_others(prev_nineteenths) = running;
          running += past_joint(prev_nineteenths);
        }
        running = 0.0;
        HUNCH_UNROLL for (int prev_nineteenths = 15; prev_nineteenths >= 0; --prev_nineteenths) {
          prior_others(prev_nineteenths) += running;
          running += past_joint(prev_nineteenths);
        }
      }
    }
    Array<Tracked<0b10>, 16> prior;
    if (io.starts_sequence()) {
      for (int nineteenths = 0; nineteenths < 16; ++nineteenths) prior(nineteenths) = 0.0625;
    } else {
      for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
        prior(nineteenths) = mul_add(nineteenths_ratio, prior_others(nineteenths),
            nineteenths_probability * past_joint(nineteenths));
      }
    }

    // Condition on the observations.
    Array<Tracked<0b10>, 16> joint;
    HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      joint(nineteenths) = prior(nineteenths) * digest.outcome_likelihood(nineteenths);
    }

    // 32: readout probability = mean(belief(nineteenths)) / 19
    Tracked<0b10> evidence = -0.0;
    HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      evidence = evidence + joint(nineteenths);
    }
    const Flag probability_fails = filter::vanishes(value(evidence));
    if (any(probability_fails)) {
      io.fail(4, probability_fails);
    }
    Tracked<0b10> the_probability{};
    if (wants(for_summaries | for_readouts | for_predictions) || any(digest.estimate_scored)) {
      Tracked<0b10> probability_sum = -0.0;
      for (int j = 0; j < 16; ++j) probability_sum = mul_add(joint(j), 2.0 + number(j), probability_sum);
      the_probability = probability_sum / evidence / 19.0;
    }

    // 9: response estimate ~ normal(probability, noise)
    Tracked<0b11> estimate_score{};
    if constexpr (wants(for_responses)) {
      const Flag estimate_fails = digest.estimate_scored && !is_finite(the_probability);
      if (any(estimate_fails)) {
        io.fail(5, estimate_fails, the_probability);
      }
      if (!all(estimate_applies)) {
        const Flag estimate_fails_2 = digest.estimate_scored && !estimate_applies;
        if (any(estimate_fails_2)) {
          io.fail(6, estimate_fails_2, noise);
        }
      }
      estimate_score = estimate_difference - 0.5 * square((digest.estimate - the_probability) * estimate_ratio);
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
      io.write(1, the_probability);
    }

    // 32: readout probability = mean(belief(nineteenths)) / 19
    if constexpr (wants(for_readouts)) {
      const Flag probability_fails_2 = is_nan(the_probability);
      if (any(probability_fails_2)) {
        io.fail(8, probability_fails_2);
      }
    }

    // What the last row left.
    const Real scale = binary_scale(value(evidence));

    // Bound what underflow may have lost.
    if (io.starts_sequence()) past_loss = 0.0;
    Flag loss_test_2{};
    if (!all(steps_refill)) {
      loss_test_2 = 0.0 < past_loss;
    }
    Flag loss_test{};
    if (!all(loss_test_2)) {
      if (any(loss_applies)) {
        loss_test = false;
        HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
          loss_test = loss_test || value(joint(nineteenths)) < 1e-280;
        }
      }
    }
    Real loss{};
    Flag loss_may_matter{};
    if (!all(steps_refill)) {
      Real loss_case{};
      if (!all(loss_test_2)) {
        loss_case = select(loss_applies && loss_test, 1e-100, 0.0);
      }
      loss = select(loss_test_2, past_loss, loss_case) * scale;
      loss_may_matter = 1.0 < loss && !io.starts_sequence();
      Real loss_sum{};
      if (any(loss_may_matter)) {
        HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
          loss_case_2(nineteenths) = select(loss_mattered, past_loss_by_cell(nineteenths), past_loss);
        }
        {
          Real running = 0.0;
          HUNCH_UNROLL for (int prev_nineteenths = 0; prev_nineteenths < 16; ++prev_nineteenths) {
            loss_others(prev_nineteenths) = running;
            running += loss_case_2(prev_nineteenths);
          }
          running = 0.0;
          HUNCH_UNROLL for (int prev_nineteenths = 15; prev_nineteenths >= 0; --prev_nineteenths) {
            loss_others(prev_nineteenths) += running;
            running += loss_case_2(prev_nineteenths);
          }
        }
        for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
          loss_by_cell(nineteenths) = mul_add(digest.outcome_likelihood(nineteenths), mul_add(value(nineteenths_ratio),
              loss_others(nineteenths), value(nineteenths_probability) * loss_case_2(nineteenths)), 1e-100) * scale;
        }
        loss_sum = -0.0;
        HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
          loss_sum = loss_sum + loss_by_cell(nineteenths);
        }
      }
      const Flag loss_fails = !steps_refill && loss_may_matter && !(loss_sum < 1e+186);
      if (any(loss_fails)) {
        io.fail(9, loss_fails);
      }
    }

    // 32: readout probability = mean(belief(nineteenths)) / 19
    if constexpr (wants(for_readouts)) {
      io.write(0, the_probability);
    }

    // Keep the belief for the next row.
    HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      past_joint(nineteenths) = joint(nineteenths) * scale;
    }

    // Bound what underflow may have lost.
    if (!all(steps_refill)) {
      past_loss = select(loss < 1e+200, loss, 1e+200);
      loss_mattered = loss_may_matter;
      if (any(loss_may_matter)) {
        HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
          past_loss_by_cell(nineteenths) = loss_by_cell(nineteenths);
        }
      }
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  Level last_true_nineteenths;
  Level prev_nineteenths;
  bool prev_nineteenths_known;
  Array<Tracked<0b10>, 16> past_joint;
  Real past_loss;
  Flag loss_mattered;
  Array<Real, 16> past_loss_by_cell;

  // Kept between stages, or too large for the stack.
  Tracked<0b10> nineteenths_difference;
  Flag nineteenths_applies;
  Tracked<0b10> nineteenths_probability;
  Tracked<0b10> nineteenths_ratio;
  Array<Tracked<0b10>, 16> nineteenths_case;
  Array<Tracked<0b10>, 16> prior_others;
  Array<Const, 16, 2> outcome_case_2;
  Const outcome_largest;
  bool outcome_test;
  Tracked<0b1> noise;
  Flag estimate_applies;
  Flag steps_refill;
  Flag loss_applies;
  Array<Real, 16> loss_case_2;
  Array<Real, 16> loss_others;
  Array<Real, 16> loss_by_cell;

  // What each row's data comes to.
  struct Digest {
    DataFlag outcome_missing;
    DataLevel outcome;
    bool prev_nineteenths_known;
    Data estimate;
    DataFlag estimate_test;
    DataFlag drawn_estimate_known;
  };

  struct Tape {};

  // Once.
  void set_constants(auto& io) {
    // 31: observe outcome ~ bernoulli(nineteenths / 19)
    Array<Const, 16> outcome_ratio_2;
    for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      outcome_ratio_2(nineteenths) = (2.0 + number(nineteenths)) / 19.0;
    }
    Array<bool, 16> outcome_applies;
    for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      outcome_applies(nineteenths) = -1e-12 <= outcome_ratio_2(nineteenths) && outcome_ratio_2(nineteenths) <=
          1.000000000001;
    }
    {
      bool running = false;
      for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
        running = running || !outcome_applies(nineteenths);
      }
      outcome_test = running;
    }
    if (outcome_test) {
      {
        Const running = -infinity;
        for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
          running = max(running, select(outcome_applies(nineteenths), -infinity, outcome_ratio_2(nineteenths)));
        }
        outcome_largest = running;
      }
    }
    Array<Const, 16> outcome_probability_2;
    for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      outcome_probability_2(nineteenths) = probability(outcome_ratio_2(nineteenths));
    }
    Array<Const, 16> outcome_difference_2;
    for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      outcome_difference_2(nineteenths) = 1.0 - outcome_probability_2(nineteenths);
    }
    for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      for (int j = 0; j < 2; ++j) {
        outcome_case_2(nineteenths, j) = select(j == 1, outcome_probability_2(nineteenths),
            outcome_difference_2(nineteenths));
      }
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 29: param hazard in [0.0001, 0.9] = 0.05
    const Tracked<0b10> hazard = variable<Tracked<0b10>>(io, 1);

    // 30: state nineteenths : 2..17 start uniform step stay(prev(nineteenths), 1 - hazard)
    nineteenths_difference = 1.0 - hazard;
    nineteenths_applies = -1e-12 <= nineteenths_difference && nineteenths_difference <= 1.000000000001;
    nineteenths_probability = probability(nineteenths_difference);
    nineteenths_ratio = (1.0 - nineteenths_probability) / 15.0;

    // 8: param noise in [0.01, 1] = 0.1
    noise = variable<Tracked<0b1>>(io, 0);

    // 9: response estimate ~ normal(probability, noise)
    estimate_applies = is_finite(noise) && 0.0 < noise;

    // Bound what underflow may have lost.
    steps_refill = 1e-40 < min(value(nineteenths_probability), value(nineteenths_ratio));
    if (!all(steps_refill)) {
      loss_applies = !steps_refill && Setup::can_underflow;
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 30: state nineteenths : 2..17 start uniform step stay(prev(nineteenths), 1 - hazard)
    if (io.starts_sequence()) prev_nineteenths_known = false;
    digest.prev_nineteenths_known = prev_nineteenths_known;

    // 4: input outcome : 0..1
    const Data outcome_cell = io.cell(0);
    digest.outcome_missing = is_nan(outcome_cell);
    digest.outcome = as_level(outcome_cell);

    // 5: input estimate : real
    digest.estimate = io.cell(1);
    const DataFlag estimate_missing = is_nan(digest.estimate);

    // 9: response estimate ~ normal(probability, noise)
    digest.estimate_test = !io.has_column(1) || !estimate_missing;
    digest.drawn_estimate_known = digest.estimate_test || !estimate_missing;

    // 30: state nineteenths : 2..17 start uniform step stay(prev(nineteenths), 1 - hazard)
    prev_nineteenths_known = true;
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 30: state nineteenths : 2..17 start uniform step stay(prev(nineteenths), 1 - hazard)
    if (!all(nineteenths_applies)) {
      const Flag nineteenths_fails = io.comes_from(0, InputSource::model) && !io.starts_sequence() &&
          !nineteenths_applies;
      if (any(nineteenths_fails)) {
        io.fail(1, nineteenths_fails, nineteenths_difference);
      }
    }
    if (io.comes_from(0, InputSource::model)) {
      const bool nineteenths_fails_2 = io.comes_from(0, InputSource::model) && !io.starts_sequence() &&
          !digest.prev_nineteenths_known;
      if (nineteenths_fails_2) {
        io.fail(10, nineteenths_fails_2);
      }
    }
    Level nineteenths_level{};
    if (io.starts_sequence()) {
      const Real nineteenths_entry = io.uniform(6, 0);
      nineteenths_level = pick<16>(nineteenths_entry, [&]([[maybe_unused]] int i) { return 0.0625; });
    }
    if (io.starts_sequence()) last_true_nineteenths = nineteenths_level;
    Level nineteenths_level_2{};
    if (!io.starts_sequence()) {
      HUNCH_UNROLL for (int i = 0; i < 16; ++i) {
        nineteenths_case(i) = select(i == prev_nineteenths, nineteenths_probability, nineteenths_ratio);
      }
      const Real nineteenths_entry_2 = io.uniform(7, 0);
      nineteenths_level_2 = pick<16>(nineteenths_entry_2, [&]([[maybe_unused]] int i) { return nineteenths_case(i); });
    }
    const Level true_nineteenths = select(io.starts_sequence(), last_true_nineteenths, nineteenths_level_2);

    // 4: input outcome : 0..1
    Real outcome_ratio{};
    if (io.comes_from(0, InputSource::model)) {
      outcome_ratio = (2.0 + number(true_nineteenths)) / 19.0;
      const Flag outcome_fails = io.comes_from(0, InputSource::model) && !(-1e-12 <= outcome_ratio && outcome_ratio <=
          1.000000000001);
      if (any(outcome_fails)) {
        io.fail(3, outcome_fails, outcome_ratio);
      }
    }
    const DataFlag drawn_outcome_known = io.comes_from(0, InputSource::model) || !digest.outcome_missing;
    Level outcome_level{};
    if (io.comes_from(0, InputSource::model)) {
      const Real outcome_probability = probability(outcome_ratio);
      const Real outcome_difference = 1.0 - outcome_probability;
      Array<Real, 2> outcome_case;
      HUNCH_UNROLL for (int j = 0; j < 2; ++j) {
        outcome_case(j) = select(j == 1, outcome_probability, outcome_difference);
      }
      const Real outcome_entry = io.uniform(1, 0);
      outcome_level = pick<2>(outcome_entry, [&]([[maybe_unused]] int j) { return outcome_case(j); });
    }
    const Level drawn_outcome = select(io.comes_from(0, InputSource::model), outcome_level, digest.outcome);
    io.write(0, select(drawn_outcome_known, number(drawn_outcome), not_a_number));

    // 30: state nineteenths : 2..17 start uniform step stay(prev(nineteenths), 1 - hazard)
    if (!all(nineteenths_applies)) {
      const Flag nineteenths_fails_3 = !io.starts_sequence() && !nineteenths_applies;
      if (any(nineteenths_fails_3)) {
        io.fail(1, nineteenths_fails_3, nineteenths_difference);
      }
    }

    // 31: observe outcome ~ bernoulli(nineteenths / 19)
    const Flag outcome_fails_2 = drawn_outcome_known && is_nan(drawn_outcome);
    if (any(outcome_fails_2)) {
      io.fail(11, outcome_fails_2);
    }
    if (outcome_test) {
      const DataFlag outcome_fails_3 = drawn_outcome_known && outcome_test;
      if (any(outcome_fails_3)) {
        io.fail(3, outcome_fails_3, outcome_largest);
      }
    }

    // Predict: step one state at a time.
    if (!io.starts_sequence()) {
      {
        Tracked<0b10> running = 0.0;
        HUNCH_UNROLL for (int prev_nineteenths_2 = 0; prev_nineteenths_2 < 16; ++prev_nineteenths_2) {
          prior_others(prev_nineteenths_2) = running;
          running += past_joint(prev_nineteenths_2);
        }
        running = 0.0;
        HUNCH_UNROLL for (int prev_nineteenths_2 = 15; prev_nineteenths_2 >= 0; --prev_nineteenths_2) {
          prior_others(prev_nineteenths_2) += running;
          running += past_joint(prev_nineteenths_2);
        }
      }
    }
    Array<Tracked<0b10>, 16> prior;
    if (io.starts_sequence()) {
      for (int nineteenths = 0; nineteenths < 16; ++nineteenths) prior(nineteenths) = 0.0625;
    } else {
      for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
        prior(nineteenths) = mul_add(nineteenths_ratio, prior_others(nineteenths),
            nineteenths_probability * past_joint(nineteenths));
      }
    }

    // 31: observe outcome ~ bernoulli(nineteenths / 19)
    Array<Real, 16> outcome_likelihood;
    HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      outcome_likelihood(nineteenths) = select(drawn_outcome_known, outcome_case_2(nineteenths, drawn_outcome), 1.0);
    }

    // Condition on the observations.
    Array<Tracked<0b10>, 16> joint;
    HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      joint(nineteenths) = prior(nineteenths) * outcome_likelihood(nineteenths);
    }

    // 32: readout probability = mean(belief(nineteenths)) / 19
    Tracked<0b10> evidence = -0.0;
    HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      evidence = evidence + joint(nineteenths);
    }
    const Flag probability_fails = filter::vanishes(value(evidence));
    if (any(probability_fails)) {
      io.fail(4, probability_fails);
    }
    Tracked<0b10> the_probability{};
    if (any(digest.estimate_test)) {
      Tracked<0b10> probability_sum = -0.0;
      for (int i = 0; i < 16; ++i) probability_sum = mul_add(joint(i), 2.0 + number(i), probability_sum);
      the_probability = probability_sum / evidence / 19.0;
    }

    // 9: response estimate ~ normal(probability, noise)
    const Flag estimate_fails = digest.estimate_test && !is_finite(the_probability);
    if (any(estimate_fails)) {
      io.fail(5, estimate_fails, the_probability);
    }
    if (!all(estimate_applies)) {
      const Flag estimate_fails_2 = digest.estimate_test && !estimate_applies;
      if (any(estimate_fails_2)) {
        io.fail(6, estimate_fails_2, noise);
      }
    }
    Tracked<0b11> estimate_sum{};
    if (any(digest.estimate_test)) {
      const Real estimate_entry = io.normal(5, 0);
      estimate_sum = the_probability + noise * estimate_entry;
    }
    const Tracked<0b11> drawn_estimate = select(digest.estimate_test, estimate_sum, digest.estimate);

    // 5: input estimate : real
    io.write(1, select(digest.drawn_estimate_known, drawn_estimate, not_a_number));

    // 30: state nineteenths : 2..17 start uniform step stay(prev(nineteenths), 1 - hazard)
    io.write(2, number(true_nineteenths));

    // What the last row left.
    const Real scale = binary_scale(value(evidence));

    // Bound what underflow may have lost.
    if (io.starts_sequence()) past_loss = 0.0;
    Flag loss_test_2{};
    if (!all(steps_refill)) {
      loss_test_2 = 0.0 < past_loss;
    }
    Flag loss_test{};
    if (!all(loss_test_2)) {
      if (any(loss_applies)) {
        loss_test = false;
        HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
          loss_test = loss_test || value(joint(nineteenths)) < 1e-280;
        }
      }
    }
    Real loss{};
    Flag loss_may_matter{};
    if (!all(steps_refill)) {
      Real loss_case{};
      if (!all(loss_test_2)) {
        loss_case = select(loss_applies && loss_test, 1e-100, 0.0);
      }
      loss = select(loss_test_2, past_loss, loss_case) * scale;
      loss_may_matter = 1.0 < loss && !io.starts_sequence();
      Real loss_sum{};
      if (any(loss_may_matter)) {
        HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
          loss_case_2(nineteenths) = select(loss_mattered, past_loss_by_cell(nineteenths), past_loss);
        }
        {
          Real running = 0.0;
          HUNCH_UNROLL for (int prev_nineteenths_2 = 0; prev_nineteenths_2 < 16; ++prev_nineteenths_2) {
            loss_others(prev_nineteenths_2) = running;
            running += loss_case_2(prev_nineteenths_2);
          }
          running = 0.0;
          HUNCH_UNROLL for (int prev_nineteenths_2 = 15; prev_nineteenths_2 >= 0; --prev_nineteenths_2) {
            loss_others(prev_nineteenths_2) += running;
            running += loss_case_2(prev_nineteenths_2);
          }
        }
        for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
          loss_by_cell(nineteenths) = mul_add(outcome_likelihood(nineteenths), mul_add(value(nineteenths_ratio),
              loss_others(nineteenths), value(nineteenths_probability) * loss_case_2(nineteenths)), 1e-100) * scale;
        }
        loss_sum = -0.0;
        HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
          loss_sum = loss_sum + loss_by_cell(nineteenths);
        }
      }
      const Flag loss_fails = !steps_refill && loss_may_matter && !(loss_sum < 1e+186);
      if (any(loss_fails)) {
        io.fail(9, loss_fails);
      }
    }

    // 30: state nineteenths : 2..17 start uniform step stay(prev(nineteenths), 1 - hazard)
    last_true_nineteenths = true_nineteenths;
    prev_nineteenths = true_nineteenths;

    // Keep the belief for the next row.
    HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
      past_joint(nineteenths) = joint(nineteenths) * scale;
    }

    // Bound what underflow may have lost.
    if (!all(steps_refill)) {
      past_loss = select(loss < 1e+200, loss, 1e+200);
      loss_mattered = loss_may_matter;
      if (any(loss_may_matter)) {
        HUNCH_UNROLL for (int nineteenths = 0; nineteenths < 16; ++nineteenths) {
          past_loss_by_cell(nineteenths) = loss_by_cell(nineteenths);
        }
      }
    }
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 2, .params = 2, .responses = 1, .readouts = 1, .states = 1};
  static constexpr Footprint footprints[]{{128, 163}, {192, 239}, {128, 163}, {128, 158}, {128, 163}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
