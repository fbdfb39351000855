// The model hidden_state of reversal.hunch, as hunch generates it. Edit the model, not this file.
// A numbered comment quotes the declaration that the code under it is for. In runtime/kernel/drivers,
// program.hpp explains the types, and runner.hpp has the loops over rows.
#include "runtime/kernel/drivers/entry.hpp"

namespace hunch::kernel {
namespace {

// Filters, learns, scores and reads out.
template <class Setup>
struct Observer : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  using Score = Tracked<0b111>;

  // Carried from row to row.
  Array<Tracked<0b110>, 2> past_joint;
  Real past_loss;
  Flag loss_mattered;
  Array<Real, 2> past_loss_by_cell;

  // Kept between stages, or too large for the stack.
  Tracked<0b1> beta;
  Tracked<0b10> better_difference;
  Flag better_applies;
  Array<Tracked<0b10>, 2, 2> better_case;
  Tracked<0b100> reliability;
  Tracked<0b100> outcome_difference;
  Flag steps_refill;
  Flag loss_applies;

  // What each row's data comes to.
  struct Digest {
    DataFlag choice_missing;
    DataLevel choice;
    Only<wants(for_responses), DataFlag> choice_scored;
    Only<wants(for_scores), Data> choice_entry;
    DataFlag outcome_missing;
    DataLevel outcome;
    Array<DataFlag, 2> outcome_test;
    DataFlag outcome_seen;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 17: param hazard in [0, 0.5] = 0.05
    const Tracked<0b10> hazard = variable<Tracked<0b10>>(io, 1);

    // 19: state better : Arm start uniform step stay(prev(better), 1 - hazard)
    better_difference = 1.0 - hazard;
    better_applies = -1e-12 <= better_difference && better_difference <= 1.000000000001;

    // 8: param beta in [0, 20] = 1
    if constexpr (wants(for_responses)) {
      beta = variable<Tracked<0b1>>(io, 0);
    }

    // 19: state better : Arm start uniform step stay(prev(better), 1 - hazard)
    const Tracked<0b10> better_probability = probability(better_difference);
    const Tracked<0b10> better_difference_2 = 1.0 - better_probability;
    for (int prev_better = 0; prev_better < 2; ++prev_better) {
      for (int arm = 0; arm < 2; ++arm) {
        better_case(prev_better, arm) = select(arm == prev_better, better_probability, better_difference_2);
      }
    }

    // 18: param reliability in [0.5, 0.999] = 0.8
    reliability = variable<Tracked<0b100>>(io, 2);

    // 20: observe outcome ~ bernoulli(if choice == better then reliability else 1 - reliability)
    outcome_difference = 1.0 - reliability;

    // Bound what underflow may have lost.
    Real loss_smallest = infinity;
    for (int prev_better = 0; prev_better < 2; ++prev_better) {
      for (int better = 0; better < 2; ++better) {
        loss_smallest = min(loss_smallest, value(better_case(prev_better, better)));
      }
    }
    steps_refill = 1e-40 < loss_smallest;
    if (!all(steps_refill)) {
      loss_applies = !steps_refill && Setup::can_underflow;
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 5: input choice : Arm
    const Data choice_cell = io.cell(1);
    digest.choice_missing = is_nan(choice_cell);

    // 21: response choice ~ softmax(beta * forecast(better))
    if constexpr (wants(for_responses)) {
      digest.choice_scored = !digest.choice_missing && !io.held_out();
    }

    // 5: input choice : Arm
    if (!all(digest.choice_missing)) {
      digest.choice = as_level(choice_cell);
    }

    // 21: response choice ~ softmax(beta * forecast(better))
    if constexpr (wants(for_scores)) {
      if (any(digest.choice_scored)) {
        digest.choice_entry = 2.0 * number(digest.choice) - 1.0;
      }
    }

    // 6: input outcome : {loss: -1, win: 1} ~ bernoulli(if choice == correct then 0.8 else 0.2)
    const Data outcome_cell = io.cell(2);
    digest.outcome_missing = is_nan(outcome_cell);

    // 20: observe outcome ~ bernoulli(if choice == better then reliability else 1 - reliability)
    if (!all(digest.choice_missing)) {
      if (!all(digest.outcome_missing)) {
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          digest.outcome_test(better) = digest.choice == better;
        }
      }
    }
    digest.outcome_seen = !digest.outcome_missing && !digest.choice_missing;

    // 6: input outcome : {loss: -1, win: 1} ~ bernoulli(if choice == correct then 0.8 else 0.2)
    if (!all(digest.choice_missing)) {
      if (!all(digest.outcome_missing)) {
        digest.outcome = as_level(outcome_cell);
      }
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 19: state better : Arm start uniform step stay(prev(better), 1 - hazard)
    if (!all(better_applies)) {
      const Flag better_fails = !io.starts_sequence() && !better_applies;
      if (any(better_fails)) {
        io.fail(1, better_fails, better_difference);
      }
    }

    // Predict: step one state at a time.
    Array<Tracked<0b110>, 2> prior_sum{};
    if (!io.starts_sequence()) {
      HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
        Tracked<0b110> running = -0.0;
        HUNCH_UNROLL for (int prev_better = 0; prev_better < 2; ++prev_better) {
          running = mul_add(better_case(prev_better, better), past_joint(prev_better), running);
        }
        prior_sum(better) = running;
      }
    }
    Array<Tracked<0b110>, 2> prior;
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int better = 0; better < 2; ++better) prior(better) = 0.5;
    } else {
      HUNCH_UNROLL for (int better = 0; better < 2; ++better) prior(better) = prior_sum(better);
    }

    // 21: response choice ~ softmax(beta * forecast(better))
    Tracked<0b111> choice_difference{};
    if constexpr (wants(for_responses)) {
      Tracked<0b111> choice_product{};
      Tracked<0b111> choice_product_2{};
      if (wants(for_summaries | for_predictions) || any(digest.choice_scored)) {
        Tracked<0b110> forecast_better_total = -0.0;
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          forecast_better_total = forecast_better_total + prior(better);
        }
        choice_product = beta * ((io.starts_sequence() ? Tracked<0b110>(0.5) : Tracked<0b110>(prior_sum(1))) /
            forecast_better_total);
        choice_product_2 = beta * ((io.starts_sequence() ? Tracked<0b110>(0.5) : Tracked<0b110>(prior_sum(0))) /
            forecast_better_total);
        choice_difference = choice_product - choice_product_2;
      }
      Flag choice_test{};
      if (any(digest.choice_scored)) {
        choice_test = is_nan(choice_difference) || !(choice_product_2 < infinity && choice_product < infinity);
      }
      const Flag choice_fails = digest.choice_scored && choice_test;
      if (any(choice_fails)) {
        io.fail(3, choice_fails);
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
      Array<Tracked<0b111>, 2> choice_product_3;
      HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) {
        choice_product_3(arm) = (2.0 * number(arm) - 1.0) * choice_difference;
      }
      Tracked<0b111> choice_score{};
      if (any(digest.choice_scored)) {
        choice_score = log_sigmoid(choice_product_3(digest.choice));
      }
      io.write(0, select(digest.choice_scored, choice_score, not_a_number));
      Tracked<0b111> choice_sum = -0.0;
      for (int arm = 0; arm < 2; ++arm) {
        choice_sum = mul_add(sigmoid(choice_product_3(arm)), 1.0 + number(arm), choice_sum);
      }
      io.write(1, choice_sum);
    }

    // 20: observe outcome ~ bernoulli(if choice == better then reliability else 1 - reliability)
    Array<Tracked<0b100>, 2> outcome_case{};
    if (!all(digest.choice_missing)) {
      if (!all(digest.outcome_missing)) {
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          outcome_case(better) = select(digest.outcome_test(better), reliability, outcome_difference);
        }
      }
    }
    Array<Flag, 2> outcome_applies{};
    Flag outcome_applies_2{};
    if (!all(digest.outcome_missing)) {
      Flag outcome_test_2{};
      if (!all(digest.choice_missing)) {
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          outcome_applies(better) = -1e-12 <= outcome_case(better) && outcome_case(better) <= 1.000000000001;
        }
        outcome_test_2 = false;
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          outcome_test_2 = outcome_test_2 || !outcome_applies(better);
        }
      }
      outcome_applies_2 = !digest.choice_missing && outcome_test_2;
    }
    const Flag outcome_fails = !digest.outcome_missing && outcome_applies_2;
    Real outcome_largest{};
    if (!all(digest.choice_missing)) {
      if (any(outcome_fails)) {
        outcome_largest = -infinity;
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          outcome_largest = max(outcome_largest, select(!digest.choice_missing && !outcome_applies(better),
              value(outcome_case(better)), -infinity));
        }
      }
    }
    if (any(outcome_fails)) {
      io.fail(5, outcome_fails, outcome_largest);
    }
    Array<Tracked<0b100>, 2> outcome_probability{};
    if (!all(digest.choice_missing)) {
      if (!all(digest.outcome_missing)) {
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          outcome_probability(better) = probability(outcome_case(better));
        }
      }
    }
    Array<Tracked<0b100>, 2> outcome_likelihood;
    HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
      outcome_likelihood(better) = select(digest.outcome_seen, select(digest.outcome == 1, outcome_probability(better),
          1.0 - outcome_probability(better)), 1.0);
    }

    // Condition on the observations.
    Array<Tracked<0b110>, 2> joint;
    HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
      joint(better) = prior(better) * outcome_likelihood(better);
    }
    Tracked<0b110> evidence = -0.0;
    HUNCH_UNROLL for (int better = 0; better < 2; ++better) evidence = evidence + joint(better);
    const Flag evidence_fails = filter::vanishes(value(evidence));
    if (any(evidence_fails)) {
      io.fail(6, evidence_fails);
    }

    // What the last row left.
    const Real scale = binary_scale(value(evidence));

    // Bound what underflow may have lost.
    if (io.starts_sequence()) past_loss = 0.0;
    Real loss{};
    Flag loss_may_matter{};
    Array<Real, 2> loss_by_cell{};
    if (!all(steps_refill)) {
      Flag loss_test = false;
      HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
        loss_test = loss_test || value(joint(better)) < 1e-280;
      }
      loss = select(0.0 < past_loss, past_loss, select(loss_applies && loss_test, 1e-100, 0.0)) * scale;
      loss_may_matter = 1.0 < loss && !io.starts_sequence();
      Real loss_sum_2{};
      if (!io.starts_sequence()) {
        Array<Real, 2> loss_case;
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          loss_case(better) = select(loss_mattered, past_loss_by_cell(better), past_loss);
        }
        Array<Real, 2> loss_sum;
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          Real running = -0.0;
          HUNCH_UNROLL for (int prev_better = 0; prev_better < 2; ++prev_better) {
            running = mul_add(value(better_case(prev_better, better)), loss_case(prev_better), running);
          }
          loss_sum(better) = running;
        }
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          loss_by_cell(better) = mul_add(value(outcome_likelihood(better)), loss_sum(better), 1e-100) * scale;
        }
        loss_sum_2 = -0.0;
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          loss_sum_2 = loss_sum_2 + loss_by_cell(better);
        }
      }
      const Flag loss_fails = !steps_refill && loss_may_matter && !(loss_sum_2 < 1e+186);
      if (any(loss_fails)) {
        io.fail(7, loss_fails);
      }
    }

    // Keep the belief for the next row.
    HUNCH_UNROLL for (int better = 0; better < 2; ++better) past_joint(better) = joint(better) * scale;

    // Bound what underflow may have lost.
    if (!all(steps_refill)) {
      past_loss = select(loss < 1e+200, loss, 1e+200);
      loss_mattered = loss_may_matter;
      if (any(loss_may_matter)) {
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          past_loss_by_cell(better) = loss_by_cell(better);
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
  Array<Tracked<0b110>, 2> past_joint;
  Level last_true_better;
  Level prev_better;
  bool prev_better_known;
  Real past_loss;
  Flag loss_mattered;
  Array<Real, 2> past_loss_by_cell;

  // Kept between stages, or too large for the stack.
  Tracked<0b1> beta;
  Tracked<0b10> better_difference;
  Flag better_applies;
  Tracked<0b10> better_probability;
  Tracked<0b10> better_difference_2;
  Array<Tracked<0b10>, 2, 2> better_case;
  Tracked<0b100> reliability;
  Tracked<0b100> outcome_difference;
  Flag steps_refill;
  Flag loss_applies;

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
    bool prev_better_known;
    DataFlag outcome_applies_3;
    DataFlag outcome_test_2;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 17: param hazard in [0, 0.5] = 0.05
    const Tracked<0b10> hazard = variable<Tracked<0b10>>(io, 1);

    // 19: state better : Arm start uniform step stay(prev(better), 1 - hazard)
    better_difference = 1.0 - hazard;
    better_applies = -1e-12 <= better_difference && better_difference <= 1.000000000001;

    // 8: param beta in [0, 20] = 1
    beta = variable<Tracked<0b1>>(io, 0);

    // 19: state better : Arm start uniform step stay(prev(better), 1 - hazard)
    better_probability = probability(better_difference);
    better_difference_2 = 1.0 - better_probability;
    for (int prev_better_2 = 0; prev_better_2 < 2; ++prev_better_2) {
      for (int arm = 0; arm < 2; ++arm) {
        better_case(prev_better_2, arm) = select(arm == prev_better_2, better_probability, better_difference_2);
      }
    }

    // 18: param reliability in [0.5, 0.999] = 0.8
    reliability = variable<Tracked<0b100>>(io, 2);

    // 6: input outcome : {loss: -1, win: 1} ~ bernoulli(if choice == correct then 0.8 else 0.2)
    outcome_difference = 1.0 - reliability;

    // Bound what underflow may have lost.
    Real loss_smallest = infinity;
    for (int prev_better_2 = 0; prev_better_2 < 2; ++prev_better_2) {
      for (int better = 0; better < 2; ++better) {
        loss_smallest = min(loss_smallest, value(better_case(prev_better_2, better)));
      }
    }
    steps_refill = 1e-40 < loss_smallest;
    if (!all(steps_refill)) {
      loss_applies = !steps_refill && Setup::can_underflow;
    }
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

    // 21: response choice ~ softmax(beta * forecast(better))
    digest.choice_test = !io.has_column(1) || !choice_missing;
    digest.drawn_choice_known = digest.choice_test || !choice_missing;

    // 5: input choice : Arm
    digest.choice = as_level(choice_cell);

    // 19: state better : Arm start uniform step stay(prev(better), 1 - hazard)
    if (io.starts_sequence()) prev_better_known = false;
    digest.prev_better_known = prev_better_known;

    // 6: input outcome : {loss: -1, win: 1} ~ bernoulli(if choice == correct then 0.8 else 0.2)
    digest.outcome_applies_3 = !digest.drawn_choice_known && io.time() <= 0.0;
    digest.outcome_applies = digest.drawn_choice_known && !correct_missing;
    digest.outcome_test_2 = digest.outcome_applies_3 || digest.drawn_choice_known;
    const Data outcome_cell = io.cell(2);
    digest.outcome_missing = is_nan(outcome_cell);
    digest.outcome = as_level(outcome_cell);

    // 19: state better : Arm start uniform step stay(prev(better), 1 - hazard)
    prev_better_known = true;
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 4: input correct : Arm
    io.write(0, digest.model_case);

    // 19: state better : Arm start uniform step stay(prev(better), 1 - hazard)
    if (!all(better_applies)) {
      const Flag better_fails = !io.starts_sequence() && !better_applies;
      if (any(better_fails)) {
        io.fail(1, better_fails, better_difference);
      }
    }

    // Predict: step one state at a time.
    Array<Tracked<0b110>, 2> prior_sum{};
    if (!io.starts_sequence()) {
      HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
        Tracked<0b110> running = -0.0;
        HUNCH_UNROLL for (int prev_better_2 = 0; prev_better_2 < 2; ++prev_better_2) {
          running = mul_add(better_case(prev_better_2, better), past_joint(prev_better_2), running);
        }
        prior_sum(better) = running;
      }
    }
    Array<Tracked<0b110>, 2> prior;
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int better = 0; better < 2; ++better) prior(better) = 0.5;
    } else {
      HUNCH_UNROLL for (int better = 0; better < 2; ++better) prior(better) = prior_sum(better);
    }

    // 21: response choice ~ softmax(beta * forecast(better))
    Tracked<0b111> choice_difference{};
    Flag choice_test_2{};
    if (any(digest.choice_test)) {
      Tracked<0b110> forecast_better_total = -0.0;
      HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
        forecast_better_total = forecast_better_total + prior(better);
      }
      const Tracked<0b111> choice_product = beta * ((io.starts_sequence() ? Tracked<0b110>(0.5) :
          Tracked<0b110>(prior_sum(1))) / forecast_better_total);
      const Tracked<0b111> choice_product_2 = beta * ((io.starts_sequence() ? Tracked<0b110>(0.5) :
          Tracked<0b110>(prior_sum(0))) / forecast_better_total);
      choice_difference = choice_product - choice_product_2;
      choice_test_2 = is_nan(choice_difference) || !(choice_product_2 < infinity && choice_product < infinity);
    }
    const Flag choice_fails = digest.choice_test && choice_test_2;
    if (any(choice_fails)) {
      io.fail(3, choice_fails);
    }
    Level choice_level{};
    if (any(digest.choice_test)) {
      Array<Tracked<0b111>, 2> choice_sigmoid;
      for (int arm = 0; arm < 2; ++arm) {
        choice_sigmoid(arm) = sigmoid((2.0 * number(arm) - 1.0) * choice_difference);
      }
      const Real choice_entry = io.uniform(5, 0);
      choice_level = pick<2>(choice_entry, [&]([[maybe_unused]] int arm) { return choice_sigmoid(arm); });
    }
    const Level drawn_choice = select(digest.choice_test, choice_level, digest.choice);

    // 5: input choice : Arm
    io.write(1, select(digest.drawn_choice_known, number(drawn_choice), not_a_number));

    // 19: state better : Arm start uniform step stay(prev(better), 1 - hazard)
    if (!all(better_applies)) {
      const Flag better_fails_2 = io.comes_from(2, InputSource::model) && !io.starts_sequence() && !better_applies;
      if (any(better_fails_2)) {
        io.fail(1, better_fails_2, better_difference);
      }
    }
    if (io.comes_from(2, InputSource::model)) {
      const bool better_fails_3 = io.comes_from(2, InputSource::model) && !io.starts_sequence() &&
          !digest.prev_better_known;
      if (better_fails_3) {
        io.fail(10, better_fails_3);
      }
    }
    const Real better_entry = io.uniform(9, 0);
    const Level better_level = pick<2>(better_entry, [&]([[maybe_unused]] int arm) { return 0.5; });
    if (io.starts_sequence()) last_true_better = better_level;
    Level better_level_2{};
    if (!io.starts_sequence()) {
      Array<Tracked<0b10>, 2> better_case_2;
      HUNCH_UNROLL for (int arm = 0; arm < 2; ++arm) {
        better_case_2(arm) = select(arm == prev_better, better_probability, better_difference_2);
      }
      const Real better_entry_2 = io.uniform(10, 0);
      better_level_2 = pick<2>(better_entry_2, [&]([[maybe_unused]] int arm) { return better_case_2(arm); });
    }
    const Level true_better = select(io.starts_sequence(), last_true_better, better_level_2);

    // 6: input outcome : {loss: -1, win: 1} ~ bernoulli(if choice == correct then 0.8 else 0.2)
    Tracked<0b100> outcome_case_4{};
    if (io.comes_from(2, InputSource::model)) {
      outcome_case_4 = select(drawn_choice == true_better, reliability, outcome_difference);
      const Flag outcome_fails = io.comes_from(2, InputSource::model) && (!digest.outcome_applies_3 &&
          (digest.drawn_choice_known && !(-1e-12 <= outcome_case_4 && outcome_case_4 <= 1.000000000001)));
      if (any(outcome_fails)) {
        io.fail(5, outcome_fails, outcome_case_4);
      }
    }
    Flag outcome_is_nan{};
    if (any(digest.drawn_choice_known)) {
      outcome_is_nan = is_nan(drawn_choice);
    }
    if (!io.comes_from(2, InputSource::model)) {
      const Flag outcome_fails_3 = !io.comes_from(2, InputSource::model) && (io.comes_from(2,
          InputSource::task) && (digest.outcome_applies && outcome_is_nan));
      if (any(outcome_fails_3)) {
        io.fail(8, outcome_fails_3);
      }
    }
    const Flag outcome_applies_2 = digest.drawn_choice_known && outcome_is_nan;
    if (io.comes_from(2, InputSource::model)) {
      const Flag outcome_fails_2 = io.comes_from(2, InputSource::model) && (!digest.outcome_applies_3 &&
          outcome_applies_2);
      if (any(outcome_fails_2)) {
        io.fail(11, outcome_fails_2);
      }
    }
    const DataFlag drawn_outcome_known = io.comes_from(2, InputSource::model) ? digest.outcome_test_2 :
        DataFlag(io.comes_from(2, InputSource::task) ? digest.outcome_applies : DataFlag(!digest.outcome_missing));
    Level drawn_outcome{};
    if (any(drawn_outcome_known)) {
      Level outcome_level_2{};
      Level outcome_level_3{};
      if (io.comes_from(2, InputSource::model)) {
        const Real outcome_entry_2 = io.uniform(7, 0);
        outcome_level_3 = pick<2>(outcome_entry_2, [&]([[maybe_unused]] int i) { return 1.0; });
        const Tracked<0b100> outcome_probability = probability(outcome_case_4);
        const Tracked<0b100> outcome_difference_2 = 1.0 - outcome_probability;
        Array<Tracked<0b100>, 2> outcome_case_5;
        HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
          outcome_case_5(i) = select(i == 1, outcome_probability, outcome_difference_2);
        }
        outcome_level_2 = pick<2>(outcome_entry_2, [&]([[maybe_unused]] int i) { return outcome_case_5(i); });
      }
      Level outcome_level{};
      if (!io.comes_from(2, InputSource::model)) {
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
      drawn_outcome = io.comes_from(2, InputSource::model) ? Level(select(digest.outcome_applies_3, outcome_level_3,
          outcome_level_2)) : Level(select(io.comes_from(2, InputSource::task), outcome_level, digest.outcome));
    }
    io.write(2, select(drawn_outcome_known, number(drawn_outcome), not_a_number));

    // 19: state better : Arm start uniform step stay(prev(better), 1 - hazard)
    io.write(3, number(true_better));

    // 20: observe outcome ~ bernoulli(if choice == better then reliability else 1 - reliability)
    Array<Tracked<0b100>, 2> outcome_case_6{};
    if (any(digest.drawn_choice_known)) {
      if (any(drawn_outcome_known)) {
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          outcome_case_6(better) = select(drawn_choice == better, reliability, outcome_difference);
        }
      }
    }
    Array<Flag, 2> outcome_applies_4{};
    Flag outcome_applies_5{};
    if (any(drawn_outcome_known)) {
      Flag outcome_test_3{};
      if (any(digest.drawn_choice_known)) {
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          outcome_applies_4(better) = -1e-12 <= outcome_case_6(better) && outcome_case_6(better) <= 1.000000000001;
        }
        outcome_test_3 = false;
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          outcome_test_3 = outcome_test_3 || !outcome_applies_4(better);
        }
      }
      outcome_applies_5 = digest.drawn_choice_known && outcome_test_3;
    }
    const Flag outcome_fails_4 = drawn_outcome_known && outcome_applies_5;
    Real outcome_largest{};
    if (any(digest.drawn_choice_known)) {
      if (any(outcome_fails_4)) {
        outcome_largest = -infinity;
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          outcome_largest = max(outcome_largest, select(digest.drawn_choice_known && !outcome_applies_4(better),
              value(outcome_case_6(better)), -infinity));
        }
      }
    }
    if (any(outcome_fails_4)) {
      io.fail(5, outcome_fails_4, outcome_largest);
    }
    const Flag outcome_fails_5 = drawn_outcome_known && outcome_applies_2;
    if (any(outcome_fails_5)) {
      io.fail(11, outcome_fails_5);
    }
    const DataFlag outcome_seen = drawn_outcome_known && digest.drawn_choice_known;
    Array<Tracked<0b100>, 2> outcome_probability_2{};
    if (any(digest.drawn_choice_known)) {
      if (any(drawn_outcome_known)) {
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          outcome_probability_2(better) = probability(outcome_case_6(better));
        }
      }
    }
    Array<Tracked<0b100>, 2> outcome_likelihood;
    HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
      outcome_likelihood(better) = select(outcome_seen, select(drawn_outcome == 1, outcome_probability_2(better),
          1.0 - outcome_probability_2(better)), 1.0);
    }

    // Condition on the observations.
    Array<Tracked<0b110>, 2> joint;
    HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
      joint(better) = prior(better) * outcome_likelihood(better);
    }
    Tracked<0b110> evidence = -0.0;
    HUNCH_UNROLL for (int better = 0; better < 2; ++better) evidence = evidence + joint(better);
    const Flag evidence_fails = filter::vanishes(value(evidence));
    if (any(evidence_fails)) {
      io.fail(6, evidence_fails);
    }

    // What the last row left.
    const Real scale = binary_scale(value(evidence));

    // Bound what underflow may have lost.
    if (io.starts_sequence()) past_loss = 0.0;
    Real loss{};
    Flag loss_may_matter{};
    Array<Real, 2> loss_by_cell{};
    if (!all(steps_refill)) {
      Flag loss_test = false;
      HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
        loss_test = loss_test || value(joint(better)) < 1e-280;
      }
      loss = select(0.0 < past_loss, past_loss, select(loss_applies && loss_test, 1e-100, 0.0)) * scale;
      loss_may_matter = 1.0 < loss && !io.starts_sequence();
      Real loss_sum_2{};
      if (!io.starts_sequence()) {
        Array<Real, 2> loss_case;
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          loss_case(better) = select(loss_mattered, past_loss_by_cell(better), past_loss);
        }
        Array<Real, 2> loss_sum;
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          Real running = -0.0;
          HUNCH_UNROLL for (int prev_better_2 = 0; prev_better_2 < 2; ++prev_better_2) {
            running = mul_add(value(better_case(prev_better_2, better)), loss_case(prev_better_2), running);
          }
          loss_sum(better) = running;
        }
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          loss_by_cell(better) = mul_add(value(outcome_likelihood(better)), loss_sum(better), 1e-100) * scale;
        }
        loss_sum_2 = -0.0;
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          loss_sum_2 = loss_sum_2 + loss_by_cell(better);
        }
      }
      const Flag loss_fails = !steps_refill && loss_may_matter && !(loss_sum_2 < 1e+186);
      if (any(loss_fails)) {
        io.fail(7, loss_fails);
      }
    }

    // 19: state better : Arm start uniform step stay(prev(better), 1 - hazard)
    last_true_better = true_better;

    // Keep the belief for the next row.
    HUNCH_UNROLL for (int better = 0; better < 2; ++better) past_joint(better) = joint(better) * scale;

    // Bound what underflow may have lost.
    if (!all(steps_refill)) {
      past_loss = select(loss < 1e+200, loss, 1e+200);
      loss_mattered = loss_may_matter;
      if (any(loss_may_matter)) {
        HUNCH_UNROLL for (int better = 0; better < 2; ++better) {
          past_loss_by_cell(better) = loss_by_cell(better);
        }
      }
    }

    // 19: state better : Arm start uniform step stay(prev(better), 1 - hazard)
    prev_better = true_better;
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 3, .params = 3, .responses = 1, .readouts = 0, .states = 1};
  static constexpr Footprint footprints[]{{22, 49}, {44, 95}, {22, 49}, {22, 43}, {24, 52}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
