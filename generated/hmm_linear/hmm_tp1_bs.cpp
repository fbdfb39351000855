// The model hmm_tp1_bs of hmm_linear.hunch, as hunch generates it. Edit the model, not this file.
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

  static constexpr Array<double, 2, 2> the_switch{{0.99, 0.01, 0.01, 0.99}};

  static constexpr Array<double, 2, 4> emit{{0.245, 0.255, 0.255, 0.245, 0.255, 0.245, 0.245, 0.255}};

  // Carried from row to row.
  DataLevel prev_stimulus;
  DataFlag prev_stimulus_known;
  Only<wants(for_responses), Array<DataFlag, 2>> past_stimulus_known;
  Array<Data, 2> past_joint;
  Array<Data, 2> prev_belief_regime;
  DataLevel prev_stimulus_2;
  DataFlag prev_stimulus_known_2;
  Data past_mass;

  // Kept between stages, or too large for the stack.
  Tracked<0b1> baseline;
  Tracked<0b10> weight;
  Const switch_largest_2;
  bool switch_test_4;
  Const switch_largest_3;
  bool switch_test_5;
  Const emit_largest_2;
  bool emit_test_4;
  Const emit_largest_3;
  bool emit_test_5;
  Tracked<0b100> noise;
  Flag amplitude_applies_2;
  Tracked<0b100> amplitude_difference;
  Tracked<0b100> amplitude_ratio;

  // What each row's data comes to.
  struct Digest {
    DataFlag stimulus_missing;
    DataLevel stimulus;
    DataLevel prev_stimulus;
    Only<wants(for_responses), Data> amplitude;
    DataLevel prev_stimulus_2;
    DataFlag symbol_seen;
    DataFlag symbol_seen_2;
    Only<wants(for_responses), DataFlag> amplitude_scored;
  };

  struct Tape {};

  // Once.
  void set_constants(auto& io) {
    // 9: table switch(Regime) -> Regime = [[0.99, 0.01],
    // 10:                                   [0.01, 0.99]]
    Array<bool, 2, 2> switch_test;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      for (int regime = 0; regime < 2; ++regime) {
        switch_test(regime_3, regime) = the_switch(regime_3, regime) < 0.0;
      }
    }
    Array<bool, 2> switch_test_2;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      bool running = false;
      for (int regime = 0; regime < 2; ++regime) running = running || switch_test(regime_3, regime);
      switch_test_2(regime_3) = running;
    }
    {
      bool running = false;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) running = running || switch_test_2(regime_3);
      switch_test_4 = running;
    }
    if (switch_test_4) {
      Array<Const, 2> switch_largest;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
        Const running = -infinity;
        for (int regime = 0; regime < 2; ++regime) {
          running = max(running, select(switch_test(regime_3, regime), the_switch(regime_3, regime), -infinity));
        }
        switch_largest(regime_3) = running;
      }
      {
        Const running = -infinity;
        for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          running = max(running, select(switch_test_2(regime_3), switch_largest(regime_3), -infinity));
        }
        switch_largest_2 = running;
      }
    }
    Array<Const, 2> switch_sum;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      Const running = -0.0;
      for (int regime = 0; regime < 2; ++regime) running = running + the_switch(regime_3, regime);
      switch_sum(regime_3) = running;
    }
    Array<bool, 2> switch_test_3;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      switch_test_3(regime_3) = abs(switch_sum(regime_3) - 1.0) <= 1e-06;
    }
    {
      bool running = false;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) running = running || !switch_test_3(regime_3);
      switch_test_5 = running;
    }
    if (switch_test_5) {
      {
        Const running = -infinity;
        for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          running = max(running, select(switch_test_3(regime_3), -infinity, switch_sum(regime_3)));
        }
        switch_largest_3 = running;
      }
    }

    // 36: table emit(Regime) -> Intensity * Intensity = [[0.245, 0.255, 0.255, 0.245],
    // 37:                                                  [0.255, 0.245, 0.245, 0.255]]
    Array<bool, 2, 4> emit_test;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      for (int j = 0; j < 4; ++j) emit_test(regime_3, j) = emit(regime_3, j) < 0.0;
    }
    Array<bool, 2> emit_test_2;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      bool running = false;
      for (int j = 0; j < 4; ++j) running = running || emit_test(regime_3, j);
      emit_test_2(regime_3) = running;
    }
    {
      bool running = false;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) running = running || emit_test_2(regime_3);
      emit_test_4 = running;
    }
    if (emit_test_4) {
      Array<Const, 2> emit_largest;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
        Const running = -infinity;
        for (int j = 0; j < 4; ++j) {
          running = max(running, select(emit_test(regime_3, j), emit(regime_3, j), -infinity));
        }
        emit_largest(regime_3) = running;
      }
      {
        Const running = -infinity;
        for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          running = max(running, select(emit_test_2(regime_3), emit_largest(regime_3), -infinity));
        }
        emit_largest_2 = running;
      }
    }
    Array<Const, 2> emit_sum;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      Const running = -0.0;
      for (int j = 0; j < 4; ++j) running = running + emit(regime_3, j);
      emit_sum(regime_3) = running;
    }
    Array<bool, 2> emit_test_3;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      emit_test_3(regime_3) = abs(emit_sum(regime_3) - 1.0) <= 1e-06;
    }
    {
      bool running = false;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) running = running || !emit_test_3(regime_3);
      emit_test_5 = running;
    }
    if (emit_test_5) {
      {
        Const running = -infinity;
        for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          running = max(running, select(emit_test_3(regime_3), -infinity, emit_sum(regime_3)));
        }
        emit_largest_3 = running;
      }
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 7: param baseline = 0
    if constexpr (wants(for_responses)) {
      baseline = variable<Tracked<0b1>>(io, 0);

      // 8: param weight = 1
      weight = variable<Tracked<0b10>>(io, 1);

      // 9: param noise in [0.001, inf] = 1
      noise = variable<Tracked<0b100>>(io, 2);

      // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
      // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
      amplitude_applies_2 = is_finite(noise) && 0.0 < noise;
      amplitude_difference = -0.9189385332046727 - log(noise);
      amplitude_ratio = 1.0 / noise;
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 11: state regime : Regime start initial step switch(prev(regime))
    if (switch_test_4) {
      const bool regime_fails = !io.starts_sequence() && switch_test_4;
      if (regime_fails) {
        io.fail(1, regime_fails, switch_largest_2);
      }
    }
    if (switch_test_5) {
      const bool regime_fails_2 = !io.starts_sequence() && switch_test_5;
      if (regime_fails_2) {
        io.fail(2, regime_fails_2, switch_largest_3);
      }
    }

    // 35: let symbol = (prev(stimulus), stimulus)
    if (io.starts_sequence()) prev_stimulus_known_2 = false;

    // 6: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    digest.stimulus_missing = is_nan(stimulus_cell);

    // 35: let symbol = (prev(stimulus), stimulus)
    digest.symbol_seen = prev_stimulus_known_2 && !digest.stimulus_missing;

    // 13: observe symbol ~ emit(regime)
    if (emit_test_4) {
      const DataFlag symbol_fails = digest.symbol_seen && emit_test_4;
      if (any(symbol_fails)) {
        io.fail(4, symbol_fails, emit_largest_2);
      }
    }
    if (emit_test_5) {
      const DataFlag symbol_fails_2 = digest.symbol_seen && emit_test_5;
      if (any(symbol_fails_2)) {
        io.fail(5, symbol_fails_2, emit_largest_3);
      }
    }

    // 35: let symbol = (prev(stimulus), stimulus)
    digest.prev_stimulus_2 = prev_stimulus_2;

    // 6: input stimulus : Intensity
    digest.stimulus = as_level(stimulus_cell);

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    if (io.starts_sequence()) prev_stimulus_known = false;

    // 35: let symbol = (prev(stimulus), stimulus)
    digest.symbol_seen_2 = prev_stimulus_known && !digest.stimulus_missing;

    // 13: observe symbol ~ emit(regime)
    if (emit_test_4) {
      const DataFlag symbol_fails_3 = digest.symbol_seen_2 && emit_test_4;
      if (any(symbol_fails_3)) {
        io.fail(4, symbol_fails_3, emit_largest_2);
      }
    }
    if (emit_test_5) {
      const DataFlag symbol_fails_4 = digest.symbol_seen_2 && emit_test_5;
      if (any(symbol_fails_4)) {
        io.fail(5, symbol_fails_4, emit_largest_3);
      }
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    if constexpr (wants(for_responses)) {
      DataLevel amplitude_level{};
      if (!all(digest.stimulus_missing)) {
        amplitude_level = select(prev_stimulus_known, 1, 0);
      }
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = false;
      }
      const DataFlag amplitude_test = select(select(digest.stimulus_missing, 0, amplitude_level) == 1,
          select(past_stimulus_known(1), 1, 0), 0) == 1;

      // 6: input amplitude : real
      if (any(amplitude_test)) {
        digest.amplitude = io.cell(1);
      }

      // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
      const DataFlag amplitude_applies_4 = amplitude_test && !is_nan(digest.amplitude);
      digest.amplitude_scored = amplitude_applies_4 && !io.held_out();
      const DataFlag amplitude_fails_4 = digest.amplitude_scored && !digest.symbol_seen_2;
      if (any(amplitude_fails_4)) {
        io.fail(10, amplitude_fails_4);
      }
    }
    digest.prev_stimulus = prev_stimulus;
    Array<DataFlag, 2> amplitude_test_2{};
    if constexpr (wants(for_responses)) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
        amplitude_test_2(lag) = select(lag == 0, !digest.stimulus_missing, past_stimulus_known(below(lag)));
      }
    }
    prev_stimulus = digest.stimulus;
    prev_stimulus_known = !digest.stimulus_missing;
    if constexpr (wants(for_responses)) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = amplitude_test_2(lag);
    }

    // 35: let symbol = (prev(stimulus), stimulus)
    prev_stimulus_2 = digest.stimulus;
    prev_stimulus_known_2 = !digest.stimulus_missing;
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // What the last row left.
    const Const filter_entry = io.fitted_rows();
    const bool refitted = 0.0 < filter_entry;
    Array<Const, 2> refiltered_joint;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      refiltered_joint(regime_4) = io.refiltered_joint(regime_4);
    }
    Array<Data, 2> filter_case;
    if (refitted) {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        filter_case(regime_4) = refiltered_joint(regime_4);
      }
    } else {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        filter_case(regime_4) = past_joint(regime_4);
      }
    }

    // Predict: step one state at a time.
    Array<Data, 2> prior_sum_2;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      Data running = -0.0;
      HUNCH_UNROLL for (int prev_regime = 0; prev_regime < 2; ++prev_regime) {
        running = mul_add(the_switch(prev_regime, regime_4), filter_case(prev_regime), running);
      }
      prior_sum_2(regime_4) = running;
    }
    Array<Data, 2> prior_2;
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) prior_2(regime_4) = 0.5;
    } else {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        prior_2(regime_4) = prior_sum_2(regime_4);
      }
    }

    // 36: table emit(Regime) -> Intensity * Intensity = [[0.245, 0.255, 0.255, 0.245],
    // 37:                                                  [0.255, 0.245, 0.245, 0.255]]
    Array<Const, 2, 4> emit_refitted{};
    if (!all(digest.stimulus_missing)) {
      HUNCH_UNROLL for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
        HUNCH_UNROLL for (int j = 0; j < 4; ++j) {
          emit_refitted(regime_3, j) = io.refitted_table(pair(regime_3, j, 4));
        }
      }
    }

    // 13: observe symbol ~ emit(regime)
    Array<Data, 2> symbol_likelihood;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      symbol_likelihood(regime_4) = select(digest.symbol_seen, emit_refitted(regime_4, pair(digest.prev_stimulus_2,
          digest.stimulus, 2)), 1.0);
    }

    // Condition on the observations.
    Array<Data, 2> joint;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      joint(regime_4) = prior_2(regime_4) * symbol_likelihood(regime_4);
    }

    // 17: readout bs = bayesian_surprise(regime)
    Data evidence = -0.0;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) evidence = evidence + joint(regime_4);
    const DataFlag bs_fails = filter::vanishes(evidence);
    if (any(bs_fails)) {
      io.fail(6, bs_fails);
    }

    // Predict: step one state at a time.
    Array<Data, 2> prior_sum;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      Data running = -0.0;
      HUNCH_UNROLL for (int prev_regime = 0; prev_regime < 2; ++prev_regime) {
        running = mul_add(the_switch(prev_regime, regime_4), past_joint(prev_regime), running);
      }
      prior_sum(regime_4) = running;
    }
    Array<Data, 2> prior;
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) prior(regime_4) = 0.5;
    } else {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) prior(regime_4) = prior_sum(regime_4);
    }

    // 17: readout bs = bayesian_surprise(regime)
    Data forecast_regime_total = -0.0;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      forecast_regime_total = forecast_regime_total + prior(regime_4);
    }
    Array<Data, 2> forecast_regime;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      forecast_regime(regime_4) = prior(regime_4) / forecast_regime_total;
    }
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        prev_belief_regime(regime_4) = forecast_regime(regime_4);
      }
    }
    Array<Data, 2> belief_regime;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      belief_regime(regime_4) = joint(regime_4) / evidence;
    }
    DataFlag bs_applies{};
    if (any(digest.symbol_seen_2)) {
      if (wants(for_summaries | for_readouts | for_predictions) || any(digest.amplitude_scored)) {
        DataFlag bs_test = false;
        HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
          bs_test = bs_test || (0.0 < prev_belief_regime(regime_4) && belief_regime(regime_4) < 1e-280);
        }
        bs_applies = Setup::can_underflow && bs_test;
      }
    }
    DataFlag bs_fails_2{};
    if (wants(for_summaries | for_readouts | for_predictions) || any(digest.amplitude_scored)) {
      bs_fails_2 = digest.symbol_seen_2 && bs_applies;
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    if constexpr (wants(for_responses)) {
      const DataFlag amplitude_fails = digest.amplitude_scored && bs_fails_2;
      if (any(amplitude_fails)) {
        io.fail(7, amplitude_fails);
      }
    }

    // 17: readout bs = bayesian_surprise(regime)
    Data bs{};
    if (any(digest.symbol_seen_2) || any(digest.amplitude_scored)) {
      if (wants(for_summaries | for_readouts | for_predictions) || any(digest.amplitude_scored)) {
        Data bs_sum_2 = -0.0;
        for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
          bs_sum_2 = bs_sum_2 + surprise::relative_entropy(prev_belief_regime(regime_4), belief_regime(regime_4));
        }
        bs = max(bs_sum_2, 0.0);
      }
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    Tracked<0b11> amplitude_sum{};
    Tracked<0b111> amplitude_score{};
    if constexpr (wants(for_responses)) {
      if (any(digest.symbol_seen_2) || any(digest.amplitude_scored)) {
        amplitude_sum = baseline + weight * bs;
      }
      Flag amplitude_applies{};
      if (any(digest.amplitude_scored)) {
        amplitude_applies = digest.symbol_seen_2 && !is_finite(amplitude_sum);
      }
      const Flag amplitude_fails_2 = digest.amplitude_scored && amplitude_applies;
      if (any(amplitude_fails_2)) {
        io.fail(8, amplitude_fails_2, amplitude_sum);
      }
      Flag amplitude_applies_3{};
      if (any(digest.amplitude_scored)) {
        amplitude_applies_3 = digest.symbol_seen_2 && !amplitude_applies_2;
      }
      const Flag amplitude_fails_3 = digest.amplitude_scored && amplitude_applies_3;
      if (any(amplitude_fails_3)) {
        io.fail(9, amplitude_fails_3, noise);
      }
      if (any(digest.amplitude_scored)) {
        amplitude_score = amplitude_difference - 0.5 * square((digest.amplitude - amplitude_sum) * amplitude_ratio);
      }
    }
    if constexpr (wants(for_scores)) {
      if (any(digest.amplitude_scored)) {
        io.score.add(digest.amplitude_scored, amplitude_score);
      }
    }
    if constexpr (wants(for_summaries)) {
      io.tally(0, digest.amplitude_scored);
    }
    if constexpr (wants(for_predictions)) {
      io.write(0, select(digest.amplitude_scored, amplitude_score, not_a_number));
      io.write(1, select(digest.symbol_seen_2, amplitude_sum, not_a_number));
    }

    // 36: table emit(Regime) -> Intensity * Intensity = [[0.245, 0.255, 0.255, 0.245],
    Array<Const, 2, 4> emit_estimate{};
    if (any(digest.symbol_seen_2)) {
      HUNCH_UNROLL for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
        HUNCH_UNROLL for (int j = 0; j < 4; ++j) {
          emit_estimate(regime_3, j) = io.table(pair(regime_3, j, 4));
        }
      }
    }

    // 13: observe symbol ~ emit(regime)
    Array<Data, 2> symbol_likelihood_2;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      symbol_likelihood_2(regime_4) = select(digest.symbol_seen_2, emit_estimate(regime_4, pair(digest.prev_stimulus,
          digest.stimulus, 2)), 1.0);
    }

    // Condition on the observations.
    Array<Data, 2> joint_2;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      joint_2(regime_4) = prior(regime_4) * symbol_likelihood_2(regime_4);
    }
    Data evidence_2 = -0.0;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      evidence_2 = evidence_2 + joint_2(regime_4);
    }
    const DataFlag evidence_fails = filter::vanishes(evidence_2);
    if (any(evidence_fails)) {
      io.fail(6, evidence_fails);
    }

    // 16: readout ps = predictive_surprise()
    Data ps{};
    Data cs{};
    Data cs_after{};
    if constexpr (wants(for_readouts)) {
      if (io.starts_sequence()) past_mass = 1.0;
      DataFlag ps_is_nan{};
      if (any(digest.symbol_seen_2)) {
        ps = 0.0 - log(evidence_2 / past_mass);
        ps_is_nan = is_nan(ps);
      }
      const DataFlag ps_fails = digest.symbol_seen_2 && ps_is_nan;
      if (any(ps_fails)) {
        io.fail(11, ps_fails);
      }

      // 17: readout bs = bayesian_surprise(regime)
      if (any(bs_fails_2)) {
        io.fail(7, bs_fails_2);
      }
      DataFlag bs_is_nan{};
      if (any(digest.symbol_seen_2)) {
        bs_is_nan = is_nan(bs);
      }
      const DataFlag bs_fails_3 = digest.symbol_seen_2 && bs_is_nan;
      if (any(bs_fails_3)) {
        io.fail(12, bs_fails_3);
      }

      // 18: readout cs = corrected_surprise(regime)
      if (any(bs_fails_2)) {
        io.fail(13, bs_fails_2);
      }

      // 17: readout bs = bayesian_surprise(regime)
      Data bs_difference{};
      DataFlag cs_is_nan{};
      if (any(digest.symbol_seen_2)) {
        Data bs_sum = -0.0;
        HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
          bs_sum = bs_sum + xlogy(prev_belief_regime(regime_4), prev_belief_regime(regime_4));
        }
        bs_difference = 0.0 - (0.0 - bs_sum);

        // 18: readout cs = corrected_surprise(regime)
        Array<Data, 2> belief_regime_2;
        HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
          belief_regime_2(regime_4) = joint_2(regime_4) / evidence_2;
        }
        Data cs_sum = -0.0;
        HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
          cs_sum = cs_sum + select(0.0 < forecast_regime(regime_4),
              belief_regime_2(regime_4) / forecast_regime(regime_4), 0.0);
        }
        cs = bs + bs_difference + log(cs_sum);
        cs_is_nan = is_nan(cs);
      }
      const DataFlag cs_fails = digest.symbol_seen_2 && cs_is_nan;
      if (any(cs_fails)) {
        io.fail(14, cs_fails);
      }

      // 20: readout cs_after = cs - commitment(regime) - entropy(belief(regime))
      DataFlag cs_after_is_nan{};
      if (any(digest.symbol_seen_2)) {
        Data cs_after_sum = -0.0;
        HUNCH_UNROLL for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          cs_after_sum = cs_after_sum + xlogy(belief_regime(regime_3), belief_regime(regime_3));
        }
        cs_after = cs - bs_difference - (0.0 - cs_after_sum);
        cs_after_is_nan = is_nan(cs_after);
      }
      const DataFlag cs_after_fails = digest.symbol_seen_2 && cs_after_is_nan;
      if (any(cs_after_fails)) {
        io.fail(15, cs_after_fails);
      }
    }

    // What the last row left.
    const Data scale = binary_scale(evidence);

    // 16: readout ps = predictive_surprise()
    if constexpr (wants(for_readouts)) {
      io.write(0, select(digest.symbol_seen_2, ps, not_a_number));

      // 17: readout bs = bayesian_surprise(regime)
      io.write(1, select(digest.symbol_seen_2, bs, not_a_number));

      // 18: readout cs = corrected_surprise(regime)
      io.write(2, select(digest.symbol_seen_2, cs, not_a_number));

      // 20: readout cs_after = cs - commitment(regime) - entropy(belief(regime))
      io.write(3, select(digest.symbol_seen_2, cs_after, not_a_number));
    }

    // Keep the belief for the next row.
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      past_joint(regime_4) = joint(regime_4) * scale;
    }

    // 17: readout bs = bayesian_surprise(regime)
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      prev_belief_regime(regime_4) = belief_regime(regime_4);
    }

    // 16: readout ps = predictive_surprise()
    if constexpr (wants(for_readouts)) {
      past_mass = evidence * scale;
    }
  }
};

// One E-step of Baum-Welch.
template <class Setup>
struct Estimator : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  static constexpr bool sweeps = wants(for_loglik);

  static constexpr Array<double, 2, 2> the_switch{{0.99, 0.01, 0.01, 0.99}};

  static constexpr Array<double, 2, 4> emit{{0.245, 0.255, 0.255, 0.245, 0.255, 0.245, 0.245, 0.255}};

  // Carried from row to row.
  DataLevel prev_stimulus;
  DataFlag prev_stimulus_known;
  Array<Real, 2> past_joint;
  Real halvings;
  Array<Real, 2> from_next_row;
  Array<Real, 2, 4> emit_swept;

  // Kept between stages, or too large for the stack.
  Const switch_largest;
  bool switch_test_2;
  Const emit_largest;
  bool emit_test_2;
  Array<Real, 2, 4> emit_estimate;

  // What each row's data comes to.
  struct Digest {
    DataLevel prev_stimulus;
    DataLevel stimulus;
    DataFlag symbol_seen;
  };

  // What each row leaves for the sweep.
  struct Tape {
    Array<Real, 2> joint;
    Real emit_ratio;
    Real scale;
  };

  // Once.
  void set_constants(auto& io) {
    // 9: table switch(Regime) -> Regime = [[0.99, 0.01],
    // 10:                                   [0.01, 0.99]]
    Array<Const, 2> switch_sum;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      Const running = -0.0;
      for (int regime = 0; regime < 2; ++regime) running = running + the_switch(regime_3, regime);
      switch_sum(regime_3) = running;
    }
    Array<bool, 2> switch_test;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      switch_test(regime_3) = abs(switch_sum(regime_3) - 1.0) <= 1e-06;
    }
    {
      bool running = false;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) running = running || !switch_test(regime_3);
      switch_test_2 = running;
    }
    if (switch_test_2) {
      {
        Const running = -infinity;
        for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          running = max(running, select(switch_test(regime_3), -infinity, switch_sum(regime_3)));
        }
        switch_largest = running;
      }
    }

    // 36: table emit(Regime) -> Intensity * Intensity = [[0.245, 0.255, 0.255, 0.245],
    // 37:                                                  [0.255, 0.245, 0.245, 0.255]]
    Array<Const, 2> emit_sum;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      Const running = -0.0;
      for (int j = 0; j < 4; ++j) running = running + emit(regime_3, j);
      emit_sum(regime_3) = running;
    }
    Array<bool, 2> emit_test;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      emit_test(regime_3) = abs(emit_sum(regime_3) - 1.0) <= 1e-06;
    }
    {
      bool running = false;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) running = running || !emit_test(regime_3);
      emit_test_2 = running;
    }
    if (emit_test_2) {
      {
        Const running = -infinity;
        for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          running = max(running, select(emit_test(regime_3), -infinity, emit_sum(regime_3)));
        }
        emit_largest = running;
      }
    }

    // 14: estimate emit each row pseudocount 1
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      for (int j = 0; j < 4; ++j) io.declare(pair(regime_3, j, 4), emit(regime_3, j));
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 36: table emit(Regime) -> Intensity * Intensity = [[0.245, 0.255, 0.255, 0.245],
    // 37:                                                  [0.255, 0.245, 0.245, 0.255]]
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      for (int j = 0; j < 4; ++j) emit_estimate(regime_3, j) = io.table(pair(regime_3, j, 4));
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 35: let symbol = (prev(stimulus), stimulus)
    if (io.starts_sequence()) prev_stimulus_known = false;

    // 6: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    const DataFlag stimulus_missing = is_nan(stimulus_cell);

    // 35: let symbol = (prev(stimulus), stimulus)
    digest.symbol_seen = prev_stimulus_known && !stimulus_missing;
    digest.prev_stimulus = prev_stimulus;

    // 6: input stimulus : Intensity
    digest.stimulus = as_level(stimulus_cell);

    // 14: estimate emit each row pseudocount 1
    io.note_seen(digest.symbol_seen);

    // 35: let symbol = (prev(stimulus), stimulus)
    prev_stimulus = digest.stimulus;
    prev_stimulus_known = !stimulus_missing;
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& __restrict tape) {
    // 11: state regime : Regime start initial step switch(prev(regime))
    if (switch_test_2) {
      const Flag regime_fails = io.live() && !io.starts_sequence() && switch_test_2;
      if (any(regime_fails)) {
        io.fail(2, regime_fails, switch_largest);
      }
    }

    // 13: observe symbol ~ emit(regime)
    if (emit_test_2) {
      const Flag symbol_fails = io.live() && digest.symbol_seen && emit_test_2;
      if (any(symbol_fails)) {
        io.fail(5, symbol_fails, emit_largest);
      }
    }

    // Predict: step one state at a time.
    Array<Real, 2> prior_sum;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      Real running = -0.0;
      HUNCH_UNROLL for (int prev_regime = 0; prev_regime < 2; ++prev_regime) {
        running = mul_add(the_switch(prev_regime, regime_4), past_joint(prev_regime), running);
      }
      prior_sum(regime_4) = running;
    }
    Array<Real, 2> prior;
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) prior(regime_4) = 0.5;
    } else {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) prior(regime_4) = prior_sum(regime_4);
    }

    // Condition on the observations.
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      tape.joint(regime_4) = prior(regime_4) * select(digest.symbol_seen, emit_estimate(regime_4,
          pair(digest.prev_stimulus, digest.stimulus, 2)), 1.0);
    }
    Real evidence = -0.0;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      evidence = evidence + tape.joint(regime_4);
    }
    if (io.rescales()) {
      const Flag evidence_fails = io.rescales() && io.live() && filter::vanishes(evidence);
      if (any(evidence_fails)) {
        io.fail(6, evidence_fails);
      }
    }

    // 14: estimate emit each row pseudocount 1
    if (io.starts_sequence()) halvings = 0.0;
    if (any(io.ends_episode())) {
      io.score.add_log(io.ends_episode() && io.live(), evidence);
      io.score.add_doublings(io.ends_episode() && io.live(), halvings);
    }
    if (any(io.ends_prefix())) {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        io.keep_joint(regime_4, past_joint(regime_4));
      }
    }

    // 36: table emit(Regime) -> Intensity * Intensity = [[0.245, 0.255, 0.255, 0.245],
    // 37:                                                  [0.255, 0.245, 0.245, 0.255]]
    if (io.rescales()) {
      if (any(io.ends_episode())) {
        tape.emit_ratio = 1.0 / evidence;
      }

      // The likelihood of the episode's later rows.
      tape.scale = binary_scale(evidence);

      // 14: estimate emit each row pseudocount 1
      halvings = halvings + binary_exponent(evidence);
    }

    // Keep the belief for the next row.
    if (io.rescales()) {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        past_joint(regime_4) = tape.joint(regime_4) * tape.scale;
      }
    } else {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        past_joint(regime_4) = tape.joint(regime_4);
      }
    }
  }

  // On each row, from the episode's last to its first.
  void backward(auto& io, const Digest& digest, Tape& __restrict tape) {
    // The likelihood of the episode's later rows.
    Array<Real, 2> future_cap{};
    if (io.rescales()) {
      if (!all(io.ends_episode())) {
        HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
          future_cap(regime_4) = cap(from_next_row(regime_4) * tape.scale);
        }
      }
    }
    Array<Real, 2> future;
    if (io.rescales()) {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        future(regime_4) = select(io.ends_episode(), tape.emit_ratio, future_cap(regime_4));
      }
    } else {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        future(regime_4) = from_next_row(regime_4);
      }
    }
    Array<Real, 2> from_here_on;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      from_here_on(regime_4) = select(digest.symbol_seen, emit_estimate(regime_4, pair(digest.prev_stimulus,
          digest.stimulus, 2)), 1.0) * future(regime_4);
    }
    Array<Real, 2> future_sum;
    HUNCH_UNROLL for (int prev_regime = 0; prev_regime < 2; ++prev_regime) {
      Real running = -0.0;
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        running = mul_add(the_switch(prev_regime, regime_4), from_here_on(regime_4), running);
      }
      future_sum(prev_regime) = running;
    }

    // 36: table emit(Regime) -> Intensity * Intensity = [[0.245, 0.255, 0.255, 0.245],
    // 37:                                                  [0.255, 0.245, 0.245, 0.255]]
    if (io.starts_sweep()) {
      HUNCH_UNROLL for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
        HUNCH_UNROLL for (int j = 0; j < 4; ++j) emit_swept(regime_3, j) = 0.0;
      }
    }
    if (any(digest.symbol_seen && io.live())) {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        add_product(emit_swept, digest.symbol_seen && io.live(), tape.joint(regime_4), future(regime_4), regime_4,
            pair(digest.prev_stimulus, digest.stimulus, 2));
      }
    }

    // The likelihood of the episode's later rows.
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      from_next_row(regime_4) = future_sum(regime_4);
    }
  }

  // After the last row.
  void summarise(auto& io) {
    // 14: estimate emit each row pseudocount 1
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      for (int j = 0; j < 4; ++j) io.count(pair(regime_3, j, 4), emit_swept(regime_3, j));
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  static constexpr Array<double, 2, 2> the_switch{{0.99, 0.01, 0.01, 0.99}};

  static constexpr Array<double, 2, 4> emit{{0.245, 0.255, 0.255, 0.245, 0.255, 0.245, 0.245, 0.255}};

  // Carried from row to row.
  DataFlag prev_stimulus_known;
  Array<DataFlag, 2> past_stimulus_known;
  Array<Data, 2> past_joint;
  Array<Data, 2> prev_belief_regime;
  DataLevel prev_stimulus;
  DataFlag prev_stimulus_known_2;
  Level last_true_regime;
  Level prev_regime;

  // Kept between stages, or too large for the stack.
  Tracked<0b1> baseline;
  Tracked<0b10> weight;
  Const switch_largest_2;
  bool switch_test_4;
  Const switch_largest_3;
  bool switch_test_5;
  Const emit_largest_2;
  bool emit_test_4;
  Const emit_largest_3;
  bool emit_test_5;
  Tracked<0b100> noise;
  Flag amplitude_applies_3;

  // What each row's data comes to.
  struct Digest {
    DataLevel stimulus;
    Data model_case;
    Data amplitude;
    DataFlag amplitude_applies;
    DataLevel prev_stimulus;
    DataFlag symbol_seen;
    DataFlag symbol_seen_2;
    DataFlag drawn_amplitude_known;
  };

  struct Tape {};

  // Once.
  void set_constants(auto& io) {
    // 9: table switch(Regime) -> Regime = [[0.99, 0.01],
    // 10:                                   [0.01, 0.99]]
    Array<bool, 2, 2> switch_test;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      for (int regime = 0; regime < 2; ++regime) {
        switch_test(regime_3, regime) = the_switch(regime_3, regime) < 0.0;
      }
    }
    Array<bool, 2> switch_test_2;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      bool running = false;
      for (int regime = 0; regime < 2; ++regime) running = running || switch_test(regime_3, regime);
      switch_test_2(regime_3) = running;
    }
    {
      bool running = false;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) running = running || switch_test_2(regime_3);
      switch_test_4 = running;
    }
    if (switch_test_4) {
      Array<Const, 2> switch_largest;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
        Const running = -infinity;
        for (int regime = 0; regime < 2; ++regime) {
          running = max(running, select(switch_test(regime_3, regime), the_switch(regime_3, regime), -infinity));
        }
        switch_largest(regime_3) = running;
      }
      {
        Const running = -infinity;
        for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          running = max(running, select(switch_test_2(regime_3), switch_largest(regime_3), -infinity));
        }
        switch_largest_2 = running;
      }
    }
    Array<Const, 2> switch_sum;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      Const running = -0.0;
      for (int regime = 0; regime < 2; ++regime) running = running + the_switch(regime_3, regime);
      switch_sum(regime_3) = running;
    }
    Array<bool, 2> switch_test_3;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      switch_test_3(regime_3) = abs(switch_sum(regime_3) - 1.0) <= 1e-06;
    }
    {
      bool running = false;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) running = running || !switch_test_3(regime_3);
      switch_test_5 = running;
    }
    if (switch_test_5) {
      {
        Const running = -infinity;
        for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          running = max(running, select(switch_test_3(regime_3), -infinity, switch_sum(regime_3)));
        }
        switch_largest_3 = running;
      }
    }

    // 36: table emit(Regime) -> Intensity * Intensity = [[0.245, 0.255, 0.255, 0.245],
    // 37:                                                  [0.255, 0.245, 0.245, 0.255]]
    Array<bool, 2, 4> emit_test;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      for (int j = 0; j < 4; ++j) emit_test(regime_3, j) = emit(regime_3, j) < 0.0;
    }
    Array<bool, 2> emit_test_2;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      bool running = false;
      for (int j = 0; j < 4; ++j) running = running || emit_test(regime_3, j);
      emit_test_2(regime_3) = running;
    }
    {
      bool running = false;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) running = running || emit_test_2(regime_3);
      emit_test_4 = running;
    }
    if (emit_test_4) {
      Array<Const, 2> emit_largest;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
        Const running = -infinity;
        for (int j = 0; j < 4; ++j) {
          running = max(running, select(emit_test(regime_3, j), emit(regime_3, j), -infinity));
        }
        emit_largest(regime_3) = running;
      }
      {
        Const running = -infinity;
        for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          running = max(running, select(emit_test_2(regime_3), emit_largest(regime_3), -infinity));
        }
        emit_largest_2 = running;
      }
    }
    Array<Const, 2> emit_sum;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      Const running = -0.0;
      for (int j = 0; j < 4; ++j) running = running + emit(regime_3, j);
      emit_sum(regime_3) = running;
    }
    Array<bool, 2> emit_test_3;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      emit_test_3(regime_3) = abs(emit_sum(regime_3) - 1.0) <= 1e-06;
    }
    {
      bool running = false;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) running = running || !emit_test_3(regime_3);
      emit_test_5 = running;
    }
    if (emit_test_5) {
      {
        Const running = -infinity;
        for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          running = max(running, select(emit_test_3(regime_3), -infinity, emit_sum(regime_3)));
        }
        emit_largest_3 = running;
      }
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 7: param baseline = 0
    baseline = variable<Tracked<0b1>>(io, 0);

    // 8: param weight = 1
    weight = variable<Tracked<0b10>>(io, 1);

    // 9: param noise in [0.001, inf] = 1
    noise = variable<Tracked<0b100>>(io, 2);

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    amplitude_applies_3 = is_finite(noise) && 0.0 < noise;
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 6: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    const DataFlag stimulus_missing = is_nan(stimulus_cell);
    digest.stimulus = as_level(stimulus_cell);
    digest.model_case = select(stimulus_missing, not_a_number, number(digest.stimulus));

    // 11: state regime : Regime start initial step switch(prev(regime))
    if (switch_test_4) {
      const bool regime_fails = !io.starts_sequence() && switch_test_4;
      if (regime_fails) {
        io.fail(1, regime_fails, switch_largest_2);
      }
    }
    if (switch_test_5) {
      const bool regime_fails_2 = !io.starts_sequence() && switch_test_5;
      if (regime_fails_2) {
        io.fail(2, regime_fails_2, switch_largest_3);
      }
    }

    // 35: let symbol = (prev(stimulus), stimulus)
    if (io.starts_sequence()) prev_stimulus_known_2 = false;
    digest.symbol_seen = prev_stimulus_known_2 && !stimulus_missing;

    // 13: observe symbol ~ emit(regime)
    if (emit_test_4) {
      const DataFlag symbol_fails = digest.symbol_seen && emit_test_4;
      if (any(symbol_fails)) {
        io.fail(4, symbol_fails, emit_largest_2);
      }
    }
    if (emit_test_5) {
      const DataFlag symbol_fails_2 = digest.symbol_seen && emit_test_5;
      if (any(symbol_fails_2)) {
        io.fail(5, symbol_fails_2, emit_largest_3);
      }
    }

    // 35: let symbol = (prev(stimulus), stimulus)
    digest.prev_stimulus = prev_stimulus;

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    if (io.starts_sequence()) prev_stimulus_known = false;

    // 35: let symbol = (prev(stimulus), stimulus)
    digest.symbol_seen_2 = prev_stimulus_known && !stimulus_missing;

    // 13: observe symbol ~ emit(regime)
    if (emit_test_4) {
      const DataFlag symbol_fails_3 = digest.symbol_seen_2 && emit_test_4;
      if (any(symbol_fails_3)) {
        io.fail(4, symbol_fails_3, emit_largest_2);
      }
    }
    if (emit_test_5) {
      const DataFlag symbol_fails_4 = digest.symbol_seen_2 && emit_test_5;
      if (any(symbol_fails_4)) {
        io.fail(5, symbol_fails_4, emit_largest_3);
      }
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = false;
    }
    const DataFlag amplitude_test = select(select(stimulus_missing, 0, select(prev_stimulus_known, 1, 0)) == 1,
        select(past_stimulus_known(1), 1, 0), 0) == 1;

    // 6: input amplitude : real
    digest.amplitude = io.cell(1);
    const DataFlag amplitude_missing = is_nan(digest.amplitude);

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    DataFlag amplitude_test_2{};
    if (any(amplitude_test)) {
      amplitude_test_2 = !io.has_column(1) || !amplitude_missing;
    }
    digest.amplitude_applies = amplitude_test && amplitude_test_2;
    const DataFlag amplitude_fails_4 = digest.amplitude_applies && !digest.symbol_seen_2;
    if (any(amplitude_fails_4)) {
      io.fail(10, amplitude_fails_4);
    }
    digest.drawn_amplitude_known = digest.amplitude_applies || !amplitude_missing;
    Array<DataFlag, 2> amplitude_test_3;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      amplitude_test_3(lag) = select(lag == 0, !stimulus_missing, past_stimulus_known(below(lag)));
    }
    prev_stimulus_known = !stimulus_missing;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = amplitude_test_3(lag);

    // 35: let symbol = (prev(stimulus), stimulus)
    prev_stimulus = digest.stimulus;
    prev_stimulus_known_2 = !stimulus_missing;
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 6: input stimulus : Intensity
    io.write(0, digest.model_case);
    io.remember(0, digest.model_case);

    // What the last row left.
    io.refit();
    const Const filter_entry = io.fitted_rows();
    const bool refitted = 0.0 < filter_entry;
    Array<Const, 2> refiltered_joint;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      refiltered_joint(regime_4) = io.refiltered_joint(regime_4);
    }
    Array<Data, 2> filter_case;
    if (refitted) {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        filter_case(regime_4) = refiltered_joint(regime_4);
      }
    } else {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        filter_case(regime_4) = past_joint(regime_4);
      }
    }

    // Predict: step one state at a time.
    Array<Data, 2> prior_sum_2;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      Data running = -0.0;
      HUNCH_UNROLL for (int prev_regime_2 = 0; prev_regime_2 < 2; ++prev_regime_2) {
        running = mul_add(the_switch(prev_regime_2, regime_4), filter_case(prev_regime_2), running);
      }
      prior_sum_2(regime_4) = running;
    }
    Array<Data, 2> prior_2;
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) prior_2(regime_4) = 0.5;
    } else {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        prior_2(regime_4) = prior_sum_2(regime_4);
      }
    }

    // 36: table emit(Regime) -> Intensity * Intensity = [[0.245, 0.255, 0.255, 0.245],
    // 37:                                                  [0.255, 0.245, 0.245, 0.255]]
    Array<Const, 2, 4> emit_refitted;
    HUNCH_UNROLL for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      HUNCH_UNROLL for (int j = 0; j < 4; ++j) {
        emit_refitted(regime_3, j) = io.refitted_table(pair(regime_3, j, 4));
      }
    }

    // 13: observe symbol ~ emit(regime)
    Array<Data, 2> symbol_likelihood;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      symbol_likelihood(regime_4) = select(digest.symbol_seen, emit_refitted(regime_4, pair(digest.prev_stimulus,
          digest.stimulus, 2)), 1.0);
    }

    // Condition on the observations.
    Array<Data, 2> joint;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      joint(regime_4) = prior_2(regime_4) * symbol_likelihood(regime_4);
    }

    // 17: readout bs = bayesian_surprise(regime)
    Data evidence = -0.0;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) evidence = evidence + joint(regime_4);
    const DataFlag bs_fails = filter::vanishes(evidence);
    if (any(bs_fails)) {
      io.fail(6, bs_fails);
    }

    // Predict: step one state at a time.
    Array<Data, 2> forecast_regime{};
    if (io.starts_sequence()) {
      Array<Data, 2> prior_sum;
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        Data running = -0.0;
        HUNCH_UNROLL for (int prev_regime_2 = 0; prev_regime_2 < 2; ++prev_regime_2) {
          running = mul_add(the_switch(prev_regime_2, regime_4), past_joint(prev_regime_2), running);
        }
        prior_sum(regime_4) = running;
      }
      Array<Data, 2> prior;
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) prior(regime_4) = 0.5;
      } else {
        HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) prior(regime_4) = prior_sum(regime_4);
      }

      // 17: readout bs = bayesian_surprise(regime)
      Data forecast_regime_total = -0.0;
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        forecast_regime_total = forecast_regime_total + prior(regime_4);
      }
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        forecast_regime(regime_4) = prior(regime_4) / forecast_regime_total;
      }
    }
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        prev_belief_regime(regime_4) = forecast_regime(regime_4);
      }
    }
    Array<Data, 2> belief_regime;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      belief_regime(regime_4) = joint(regime_4) / evidence;
    }
    DataFlag bs_applies{};
    if (any(digest.amplitude_applies)) {
      DataFlag bs_test = false;
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        bs_test = bs_test || (0.0 < prev_belief_regime(regime_4) && belief_regime(regime_4) < 1e-280);
      }
      bs_applies = digest.symbol_seen_2 && (Setup::can_underflow && bs_test);
    }

    // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
    // 13:   when known(stimulus) and known(prev(stimulus)) and known(prev(stimulus, 2))
    const DataFlag amplitude_fails = digest.amplitude_applies && bs_applies;
    if (any(amplitude_fails)) {
      io.fail(7, amplitude_fails);
    }

    // 17: readout bs = bayesian_surprise(regime)
    Tracked<0b11> amplitude_sum{};
    Flag amplitude_applies_2{};
    if (any(digest.amplitude_applies)) {
      Data bs_sum = -0.0;
      for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        bs_sum = bs_sum + surprise::relative_entropy(prev_belief_regime(regime_4), belief_regime(regime_4));
      }
      const Data bs = max(bs_sum, 0.0);

      // 12: response amplitude ~ normal(baseline + weight * surprise, noise)
      amplitude_sum = baseline + weight * bs;
      amplitude_applies_2 = digest.symbol_seen_2 && !is_finite(amplitude_sum);
    }
    const Flag amplitude_fails_2 = digest.amplitude_applies && amplitude_applies_2;
    if (any(amplitude_fails_2)) {
      io.fail(8, amplitude_fails_2, amplitude_sum);
    }
    Flag amplitude_applies_4{};
    if (any(digest.amplitude_applies)) {
      amplitude_applies_4 = digest.symbol_seen_2 && !amplitude_applies_3;
    }
    const Flag amplitude_fails_3 = digest.amplitude_applies && amplitude_applies_4;
    if (any(amplitude_fails_3)) {
      io.fail(9, amplitude_fails_3, noise);
    }
    Tracked<0b111> amplitude_sum_2{};
    if (any(digest.amplitude_applies)) {
      const Real amplitude_entry = io.normal(5, 0);
      amplitude_sum_2 = amplitude_sum + noise * amplitude_entry;
    }
    const Tracked<0b111> drawn_amplitude = select(digest.amplitude_applies, amplitude_sum_2, digest.amplitude);
    const Tracked<0b111> model_case_2 = select(digest.drawn_amplitude_known, drawn_amplitude, not_a_number);

    // 6: input amplitude : real
    io.write(1, model_case_2);
    io.remember(1, model_case_2);

    // 11: state regime : Regime start initial step switch(prev(regime))
    Level regime_level{};
    if (io.starts_sequence()) {
      const Real regime_entry = io.uniform(6, 0);
      regime_level = pick<2>(regime_entry, [&]([[maybe_unused]] int regime_3) { return 0.5; });
    }
    if (io.starts_sequence()) last_true_regime = regime_level;
    const Real regime_entry_2 = io.uniform(7, 0);
    const Level regime_level_2 = pick<2>(regime_entry_2, [&]([[maybe_unused]] int regime_3) { return
        the_switch(prev_regime, regime_3); });
    const Level true_regime = select(io.starts_sequence(), last_true_regime, regime_level_2);
    io.write(2, number(true_regime));

    // What the last row left.
    const Data scale = binary_scale(evidence);

    // 11: state regime : Regime start initial step switch(prev(regime))
    last_true_regime = true_regime;

    // Keep the belief for the next row.
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      past_joint(regime_4) = joint(regime_4) * scale;
    }

    // 17: readout bs = bayesian_surprise(regime)
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      prev_belief_regime(regime_4) = belief_regime(regime_4);
    }

    // 11: state regime : Regime start initial step switch(prev(regime))
    prev_regime = true_regime;
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 2, .params = 3, .responses = 1, .readouts = 4, .states = 1};
  static constexpr Footprint footprints[]{{26, 45}, {26, 55}, {26, 45}, {28, 46}, {26, 45}};

  template <class Setup>
  using Estimating = Estimator<Setup>;
  static constexpr TableShape tables[]{{2, 4}};
  static constexpr Estimate estimate{.each_row = true, .episodes = false, .tolerance = 1e-06, .iterations = 1000,
      .pseudocount = 1.0, .joint_states = 2, .footprint = {26, 41}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
