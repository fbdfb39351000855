// The model hmm_tp2_catch of hmm_catch.hunch, as hunch generates it. Edit the model, not this file.
// A numbered comment quotes the declaration that the code under it is for. In runtime/kernel/drivers,
// program.hpp explains the types, and runner.hpp has the loops over rows.
#include "runtime/kernel/drivers/entry.hpp"

namespace hunch::kernel {
namespace {

// Filters, learns, scores and reads out.
template <class Setup>
struct Observer : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  static constexpr Array<double, 2, 2> the_switch{{0.99, 0.01, 0.01, 0.99}};

  static constexpr Array<double, 27> emit_entries{{-1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0,
      -1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0}};

  // Carried from row to row.
  Array<DataLevel, 2> past_stimulus;
  Array<DataFlag, 2> past_stimulus_known;
  DataLevel prev_stimulus;
  DataFlag prev_stimulus_known;
  Array<Data, 2> past_joint;
  Data past_mass;
  Only<wants(for_readouts), Array<Data, 2>> prev_belief_regime;
  Array<DataLevel, 2> past_stimulus_2;
  Array<DataFlag, 2> past_stimulus_known_2;
  DataLevel prev_stimulus_2;
  DataFlag prev_stimulus_known_2;

  // Kept between stages, or too large for the stack.
  Const switch_largest_2;
  bool switch_test_4;
  Const switch_largest_3;
  bool switch_test_5;
  Array<Const, 2, 27> emit_sum;
  Array<bool, 2, 27> emit_test;
  Const emit_largest_2;
  bool emit_test_3;
  Const emit_largest_3;
  bool emit_test_4;
  Array<Const, 2, 27> emit_estimate;
  Array<Const, 2, 27> emit_refitted;

  // What each row's data comes to.
  struct Digest {
    Array<DataLevel, 2> past_stimulus;
    DataLevel prev_stimulus;
    DataFlag stimulus_missing;
    DataLevel stimulus;
    DataFlag symbol_seen;
    Array<DataLevel, 2> past_stimulus_2;
    DataLevel prev_stimulus_2;
    DataFlag symbol_seen_2;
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

    // 26: table emit(r: Regime) -> Intensity * Intensity * Intensity =
    // 27:     normalize(1 + lean(r) * [-1, 0, 0,   1,  0, 0,   0, 0, 0,
    // 28:                               0, 1, 0,   0, -1, 0,   0, 0, 0,
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      for (int i = 0; i < 27; ++i) {
        emit_sum(regime_3, i) = mul_add(select(regime_3 == 0, 0.02, -0.02), emit_entries(i), 1.0);
      }
    }
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      for (int i = 0; i < 27; ++i) emit_test(regime_3, i) = emit_sum(regime_3, i) < 0.0;
    }
    Array<bool, 2> emit_test_2;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      bool running = false;
      for (int i = 0; i < 27; ++i) running = running || emit_test(regime_3, i);
      emit_test_2(regime_3) = running;
    }
    {
      bool running = false;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) running = running || emit_test_2(regime_3);
      emit_test_3 = running;
    }
    if (emit_test_3) {
      Array<Const, 2> emit_largest;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
        Const running = -infinity;
        for (int i = 0; i < 27; ++i) {
          running = max(running, select(emit_test(regime_3, i), emit_sum(regime_3, i), -infinity));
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
    Array<Const, 2> emit_sum_2;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      Const running = -0.0;
      for (int i = 0; i < 27; ++i) running = running + emit_sum(regime_3, i);
      emit_sum_2(regime_3) = running;
    }
    Array<bool, 2> emit_vanishes;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      emit_vanishes(regime_3) = filter::vanishes(emit_sum_2(regime_3));
    }
    {
      bool running = false;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) running = running || emit_vanishes(regime_3);
      emit_test_4 = running;
    }
    if (emit_test_4) {
      {
        Const running = -infinity;
        for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          running = max(running, select(emit_vanishes(regime_3), emit_sum_2(regime_3), -infinity));
        }
        emit_largest_3 = running;
      }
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

    // 41: let symbol = (prev(stimulus, 2), prev(stimulus), stimulus)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = false;
    }
    if (io.starts_sequence()) prev_stimulus_known = false;

    // 6: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    digest.stimulus_missing = is_nan(stimulus_cell);

    // 41: let symbol = (prev(stimulus, 2), prev(stimulus), stimulus)
    digest.symbol_seen = past_stimulus_known(1) && prev_stimulus_known && !digest.stimulus_missing;

    // 13: observe symbol ~ emit(regime)
    if (emit_test_3) {
      const DataFlag symbol_fails = digest.symbol_seen && emit_test_3;
      if (any(symbol_fails)) {
        io.fail(4, symbol_fails, emit_largest_2);
      }
    }
    if (emit_test_4) {
      const DataFlag symbol_fails_2 = digest.symbol_seen && emit_test_4;
      if (any(symbol_fails_2)) {
        io.fail(5, symbol_fails_2, emit_largest_3);
      }
    }

    // 41: let symbol = (prev(stimulus, 2), prev(stimulus), stimulus)
    digest.past_stimulus = past_stimulus;
    digest.prev_stimulus = prev_stimulus;

    // 6: input stimulus : Intensity
    digest.stimulus = as_level(stimulus_cell);

    // 41: let symbol = (prev(stimulus, 2), prev(stimulus), stimulus)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) past_stimulus_known_2(lag_2) = false;
    }
    if (io.starts_sequence()) prev_stimulus_known_2 = false;
    digest.symbol_seen_2 = past_stimulus_known_2(1) && prev_stimulus_known_2 && !digest.stimulus_missing;

    // 13: observe symbol ~ emit(regime)
    if (emit_test_3) {
      const DataFlag symbol_fails_3 = digest.symbol_seen_2 && emit_test_3;
      if (any(symbol_fails_3)) {
        io.fail(4, symbol_fails_3, emit_largest_2);
      }
    }
    if (emit_test_4) {
      const DataFlag symbol_fails_4 = digest.symbol_seen_2 && emit_test_4;
      if (any(symbol_fails_4)) {
        io.fail(5, symbol_fails_4, emit_largest_3);
      }
    }

    // 41: let symbol = (prev(stimulus, 2), prev(stimulus), stimulus)
    digest.past_stimulus_2 = past_stimulus_2;
    digest.prev_stimulus_2 = prev_stimulus_2;
    Array<DataLevel, 2> symbol_level;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      symbol_level(lag) = select(lag == 0, digest.stimulus, past_stimulus(below(lag)));
    }
    Array<DataFlag, 2> symbol_test;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      symbol_test(lag) = select(lag == 0, !digest.stimulus_missing, past_stimulus_known(below(lag)));
    }
    Array<DataLevel, 2> symbol_level_2;
    HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) {
      symbol_level_2(lag_2) = select(lag_2 == 0, digest.stimulus, past_stimulus_2(below(lag_2)));
    }
    Array<DataFlag, 2> symbol_test_2;
    HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) {
      symbol_test_2(lag_2) = select(lag_2 == 0, !digest.stimulus_missing, past_stimulus_known_2(below(lag_2)));
    }
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus(lag) = symbol_level(lag);
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = symbol_test(lag);
    prev_stimulus = digest.stimulus;
    prev_stimulus_known = !digest.stimulus_missing;
    HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) past_stimulus_2(lag_2) = symbol_level_2(lag_2);
    HUNCH_UNROLL for (int lag_2 = 0; lag_2 < 2; ++lag_2) {
      past_stimulus_known_2(lag_2) = symbol_test_2(lag_2);
    }
    prev_stimulus_2 = digest.stimulus;
    prev_stimulus_known_2 = !digest.stimulus_missing;
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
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

    // 26: table emit(r: Regime) -> Intensity * Intensity * Intensity =
    // 27:     normalize(1 + lean(r) * [-1, 0, 0,   1,  0, 0,   0, 0, 0,
    // 28:                               0, 1, 0,   0, -1, 0,   0, 0, 0,
    if (any(digest.symbol_seen)) {
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
        for (int i = 0; i < 27; ++i) emit_estimate(regime_3, i) = io.table(pair(regime_3, i, 27));
      }
    }

    // 13: observe symbol ~ emit(regime)
    Array<Data, 2> symbol_likelihood;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      symbol_likelihood(regime_4) = select(digest.symbol_seen, emit_estimate(regime_4,
          pair(pair(digest.past_stimulus(1), digest.prev_stimulus, 3), digest.stimulus, 3)), 1.0);
    }

    // Condition on the observations.
    Array<Data, 2> joint;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      joint(regime_4) = prior(regime_4) * symbol_likelihood(regime_4);
    }
    Data evidence = -0.0;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) evidence = evidence + joint(regime_4);
    const DataFlag evidence_fails = filter::vanishes(evidence);
    if (any(evidence_fails)) {
      io.fail(6, evidence_fails);
    }

    // 16: readout ps = predictive_surprise()
    Data ps{};
    if constexpr (wants(for_readouts)) {
      if (io.starts_sequence()) past_mass = 1.0;
      DataFlag ps_is_nan{};
      if (any(digest.symbol_seen)) {
        ps = 0.0 - log(evidence / past_mass);
        ps_is_nan = is_nan(ps);
      }
      const DataFlag ps_fails = digest.symbol_seen && ps_is_nan;
      if (any(ps_fails)) {
        io.fail(7, ps_fails);
      }
    }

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

    // 26: table emit(r: Regime) -> Intensity * Intensity * Intensity =
    if (!all(digest.stimulus_missing)) {
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
        for (int i = 0; i < 27; ++i) emit_refitted(regime_3, i) = io.refitted_table(pair(regime_3, i, 27));
      }
    }

    // 13: observe symbol ~ emit(regime)
    Array<Data, 2> symbol_likelihood_2;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      symbol_likelihood_2(regime_4) = select(digest.symbol_seen_2, emit_refitted(regime_4,
          pair(pair(digest.past_stimulus_2(1), digest.prev_stimulus_2, 3), digest.stimulus, 3)), 1.0);
    }

    // Condition on the observations.
    Array<Data, 2> joint_2;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      joint_2(regime_4) = prior_2(regime_4) * symbol_likelihood_2(regime_4);
    }

    // 17: readout bs = bayesian_surprise(regime)
    Data evidence_2 = -0.0;
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      evidence_2 = evidence_2 + joint_2(regime_4);
    }
    const DataFlag bs_fails = filter::vanishes(evidence_2);
    if (any(bs_fails)) {
      io.fail(6, bs_fails);
    }
    Array<Data, 2> belief_regime{};
    Data bs{};
    Data cs{};
    Data cs_after{};
    if constexpr (wants(for_readouts)) {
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
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        belief_regime(regime_4) = joint_2(regime_4) / evidence_2;
      }
      DataFlag bs_applies{};
      if (any(digest.symbol_seen)) {
        DataFlag bs_test = false;
        HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
          bs_test = bs_test || (0.0 < prev_belief_regime(regime_4) && belief_regime(regime_4) < 1e-280);
        }
        bs_applies = Setup::can_underflow && bs_test;
      }
      const DataFlag bs_fails_2 = digest.symbol_seen && bs_applies;
      if (any(bs_fails_2)) {
        io.fail(8, bs_fails_2);
      }
      DataFlag bs_is_nan{};
      if (any(digest.symbol_seen)) {
        Data bs_sum_2 = -0.0;
        for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
          bs_sum_2 = bs_sum_2 + surprise::relative_entropy(prev_belief_regime(regime_4), belief_regime(regime_4));
        }
        bs = max(bs_sum_2, 0.0);
        bs_is_nan = is_nan(bs);
      }
      const DataFlag bs_fails_3 = digest.symbol_seen && bs_is_nan;
      if (any(bs_fails_3)) {
        io.fail(9, bs_fails_3);
      }

      // 18: readout cs = corrected_surprise(regime)
      if (any(bs_fails_2)) {
        io.fail(10, bs_fails_2);
      }

      // 17: readout bs = bayesian_surprise(regime)
      Data bs_difference{};
      DataFlag cs_is_nan{};
      if (any(digest.symbol_seen)) {
        Data bs_sum = -0.0;
        HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
          bs_sum = bs_sum + xlogy(prev_belief_regime(regime_4), prev_belief_regime(regime_4));
        }
        bs_difference = 0.0 - (0.0 - bs_sum);

        // 18: readout cs = corrected_surprise(regime)
        Array<Data, 2> belief_regime_2;
        HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
          belief_regime_2(regime_4) = joint(regime_4) / evidence;
        }
        Data cs_sum = -0.0;
        HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
          cs_sum = cs_sum + select(0.0 < forecast_regime(regime_4),
              belief_regime_2(regime_4) / forecast_regime(regime_4), 0.0);
        }
        cs = bs + bs_difference + log(cs_sum);
        cs_is_nan = is_nan(cs);
      }
      const DataFlag cs_fails = digest.symbol_seen && cs_is_nan;
      if (any(cs_fails)) {
        io.fail(11, cs_fails);
      }

      // 20: readout cs_after = cs - commitment(regime) - entropy(belief(regime))
      DataFlag cs_after_is_nan{};
      if (any(digest.symbol_seen)) {
        Data cs_after_sum = -0.0;
        HUNCH_UNROLL for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          cs_after_sum = cs_after_sum + xlogy(belief_regime(regime_3), belief_regime(regime_3));
        }
        cs_after = cs - bs_difference - (0.0 - cs_after_sum);
        cs_after_is_nan = is_nan(cs_after);
      }
      const DataFlag cs_after_fails = digest.symbol_seen && cs_after_is_nan;
      if (any(cs_after_fails)) {
        io.fail(12, cs_after_fails);
      }
    }

    // What the last row left.
    const Data scale = binary_scale(evidence_2);

    // 16: readout ps = predictive_surprise()
    if constexpr (wants(for_readouts)) {
      io.write(0, select(digest.symbol_seen, ps, not_a_number));

      // 17: readout bs = bayesian_surprise(regime)
      io.write(1, select(digest.symbol_seen, bs, not_a_number));

      // 18: readout cs = corrected_surprise(regime)
      io.write(2, select(digest.symbol_seen, cs, not_a_number));

      // 20: readout cs_after = cs - commitment(regime) - entropy(belief(regime))
      io.write(3, select(digest.symbol_seen, cs_after, not_a_number));
    }

    // Keep the belief for the next row.
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      past_joint(regime_4) = joint_2(regime_4) * scale;
    }

    // 16: readout ps = predictive_surprise()
    if constexpr (wants(for_readouts)) {
      past_mass = evidence_2 * scale;

      // 17: readout bs = bayesian_surprise(regime)
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        prev_belief_regime(regime_4) = belief_regime(regime_4);
      }
    }
  }
};

// One E-step of Baum-Welch.
template <class Setup>
struct Estimator : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  static constexpr bool sweeps = wants(for_loglik);

  static constexpr Array<double, 2, 2> the_switch{{0.99, 0.01, 0.01, 0.99}};

  static constexpr Array<double, 27> emit_entries{{-1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0,
      -1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0}};

  // Carried from row to row.
  Array<DataLevel, 2> past_stimulus;
  Array<DataFlag, 2> past_stimulus_known;
  DataLevel prev_stimulus;
  DataFlag prev_stimulus_known;
  Array<Real, 2> past_joint;
  Real halvings;
  Array<Real, 2> from_next_row;
  Array<Real, 2, 27> emit_swept;

  // Kept between stages, or too large for the stack.
  Const switch_largest;
  bool switch_test_2;
  Array<Const, 2, 27> emit_sum;
  Const emit_largest;
  bool emit_test;
  Array<Real, 2, 27> emit_estimate;

  // What each row's data comes to.
  struct Digest {
    Array<DataLevel, 2> past_stimulus;
    DataLevel prev_stimulus;
    DataLevel stimulus;
    DataFlag symbol_seen;
  };

  // What each row leaves for the sweep.
  struct Tape {
    Array<Real, 2> symbol_likelihood;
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

    // 26: table emit(r: Regime) -> Intensity * Intensity * Intensity =
    // 27:     normalize(1 + lean(r) * [-1, 0, 0,   1,  0, 0,   0, 0, 0,
    // 28:                               0, 1, 0,   0, -1, 0,   0, 0, 0,
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      for (int i = 0; i < 27; ++i) {
        emit_sum(regime_3, i) = mul_add(select(regime_3 == 0, 0.02, -0.02), emit_entries(i), 1.0);
      }
    }
    Array<Const, 2> emit_sum_2;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      Const running = -0.0;
      for (int i = 0; i < 27; ++i) running = running + emit_sum(regime_3, i);
      emit_sum_2(regime_3) = running;
    }
    Array<bool, 2> emit_vanishes;
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      emit_vanishes(regime_3) = filter::vanishes(emit_sum_2(regime_3));
    }
    {
      bool running = false;
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) running = running || emit_vanishes(regime_3);
      emit_test = running;
    }
    if (emit_test) {
      {
        Const running = -infinity;
        for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
          running = max(running, select(emit_vanishes(regime_3), emit_sum_2(regime_3), -infinity));
        }
        emit_largest = running;
      }
    }

    // 14: estimate emit each row pseudocount 1
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      for (int i = 0; i < 27; ++i) {
        io.declare(pair(regime_3, i, 27), emit_sum(regime_3, i) / emit_sum_2(regime_3));
      }
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 26: table emit(r: Regime) -> Intensity * Intensity * Intensity =
    // 27:     normalize(1 + lean(r) * [-1, 0, 0,   1,  0, 0,   0, 0, 0,
    // 28:                               0, 1, 0,   0, -1, 0,   0, 0, 0,
    for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
      for (int i = 0; i < 27; ++i) emit_estimate(regime_3, i) = io.table(pair(regime_3, i, 27));
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 41: let symbol = (prev(stimulus, 2), prev(stimulus), stimulus)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = false;
    }
    if (io.starts_sequence()) prev_stimulus_known = false;

    // 6: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    const DataFlag stimulus_missing = is_nan(stimulus_cell);

    // 41: let symbol = (prev(stimulus, 2), prev(stimulus), stimulus)
    digest.symbol_seen = past_stimulus_known(1) && prev_stimulus_known && !stimulus_missing;
    digest.past_stimulus = past_stimulus;
    digest.prev_stimulus = prev_stimulus;

    // 6: input stimulus : Intensity
    digest.stimulus = as_level(stimulus_cell);

    // 14: estimate emit each row pseudocount 1
    io.note_seen(digest.symbol_seen);

    // 41: let symbol = (prev(stimulus, 2), prev(stimulus), stimulus)
    Array<DataLevel, 2> symbol_level;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      symbol_level(lag) = select(lag == 0, digest.stimulus, past_stimulus(below(lag)));
    }
    Array<DataFlag, 2> symbol_test;
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) {
      symbol_test(lag) = select(lag == 0, !stimulus_missing, past_stimulus_known(below(lag)));
    }
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus(lag) = symbol_level(lag);
    HUNCH_UNROLL for (int lag = 0; lag < 2; ++lag) past_stimulus_known(lag) = symbol_test(lag);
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
    if (emit_test) {
      const Flag symbol_fails = io.live() && digest.symbol_seen && emit_test;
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

    // 13: observe symbol ~ emit(regime)
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      tape.symbol_likelihood(regime_4) = select(digest.symbol_seen, emit_estimate(regime_4,
          pair(pair(digest.past_stimulus(1), digest.prev_stimulus, 3), digest.stimulus, 3)), 1.0);
    }

    // Condition on the observations.
    HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
      tape.joint(regime_4) = prior(regime_4) * tape.symbol_likelihood(regime_4);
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

    // 26: table emit(r: Regime) -> Intensity * Intensity * Intensity =
    // 27:     normalize(1 + lean(r) * [-1, 0, 0,   1,  0, 0,   0, 0, 0,
    // 28:                               0, 1, 0,   0, -1, 0,   0, 0, 0,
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
      from_here_on(regime_4) = tape.symbol_likelihood(regime_4) * future(regime_4);
    }
    Array<Real, 2> future_sum;
    HUNCH_UNROLL for (int prev_regime = 0; prev_regime < 2; ++prev_regime) {
      Real running = -0.0;
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        running = mul_add(the_switch(prev_regime, regime_4), from_here_on(regime_4), running);
      }
      future_sum(prev_regime) = running;
    }

    // 26: table emit(r: Regime) -> Intensity * Intensity * Intensity =
    // 27:     normalize(1 + lean(r) * [-1, 0, 0,   1,  0, 0,   0, 0, 0,
    // 28:                               0, 1, 0,   0, -1, 0,   0, 0, 0,
    if (io.starts_sweep()) {
      for (int regime_3 = 0; regime_3 < 2; ++regime_3) {
        for (int i = 0; i < 27; ++i) emit_swept(regime_3, i) = 0.0;
      }
    }
    if (any(digest.symbol_seen && io.live())) {
      HUNCH_UNROLL for (int regime_4 = 0; regime_4 < 2; ++regime_4) {
        add_product(emit_swept, digest.symbol_seen && io.live(), tape.joint(regime_4), future(regime_4), regime_4,
            pair(pair(digest.past_stimulus(1), digest.prev_stimulus, 3), digest.stimulus, 3));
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
      for (int i = 0; i < 27; ++i) io.count(pair(regime_3, i, 27), emit_swept(regime_3, i));
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  static constexpr Array<double, 2, 2> the_switch{{0.99, 0.01, 0.01, 0.99}};

  // Carried from row to row.
  Level last_true_regime;
  Level prev_regime;

  // What each row's data comes to.
  struct Digest {
    Data model_case;
  };

  struct Tape {};

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 6: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    const DataLevel stimulus = as_level(stimulus_cell);
    digest.model_case = select(is_nan(stimulus_cell), not_a_number, number(stimulus));
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 6: input stimulus : Intensity
    io.write(0, digest.model_case);
    io.remember(0, digest.model_case);

    // 11: state regime : Regime start initial step switch(prev(regime))
    const Real regime_entry = io.uniform(3, 0);
    const Level regime_level = pick<2>(regime_entry, [&]([[maybe_unused]] int regime) { return 0.5; });
    if (io.starts_sequence()) last_true_regime = regime_level;
    const Real regime_entry_2 = io.uniform(4, 0);
    const Level regime_level_2 = pick<2>(regime_entry_2, [&]([[maybe_unused]] int regime) { return
        the_switch(prev_regime, regime); });
    const Level true_regime = select(io.starts_sequence(), last_true_regime, regime_level_2);
    io.write(1, number(true_regime));
    io.refit();
    last_true_regime = true_regime;
    prev_regime = true_regime;
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 1, .params = 0, .responses = 0, .readouts = 4, .states = 1};
  static constexpr Footprint footprints[]{{20, 35}, {20, 35}, {20, 35}, {28, 54}, {20, 35}};

  template <class Setup>
  using Estimating = Estimator<Setup>;
  static constexpr TableShape tables[]{{2, 27}};
  static constexpr Estimate estimate{.each_row = true, .episodes = false, .tolerance = 1e-06, .iterations = 1000,
      .pseudocount = 1.0, .joint_states = 2, .footprint = {74, 139}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
