// The model second_order of roving.hunch, as hunch generates it. Edit the model, not this file.
// A numbered comment quotes the declaration that the code under it is for. In runtime/kernel/drivers,
// program.hpp explains the types, and runner.hpp has the loops over rows.
#include "runtime/kernel/drivers/entry.hpp"

namespace hunch::kernel {
namespace {

// Filters, learns, scores and reads out.
template <class Setup>
struct Observer : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  DataLevel prev_earlier;
  DataFlag prev_earlier_known;
  DataLevel prev_last;
  DataFlag prev_last_known;
  Array<Real, 2> past_joint;
  Real past_mass;
  Real past_loss;
  Flag loss_mattered;
  Array<Real, 2> past_loss_by_cell;

  // Kept between stages, or too large for the stack.
  Real regime_ratio;
  Flag regime_applies;
  Array<Real, 2, 2> regime_case;
  Real p_catch;
  Real lost;
  Flag steps_refill;
  Flag loss_applies;

  // What each row's data comes to.
  struct Digest {
    DataFlag stimulus_missing;
    DataLevel stimulus;
    Array<Data, 2> p_low;
    DataFlag p_low_test_4;
    Array<Data, 2> stimulus_difference;
    DataFlag stimulus_seen;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 9: param p_switch in [0, 0.1] = 0.01
    const Real p_switch = io.param(1);

    // 16: state regime : Regime start uniform step stay(prev(regime), 1 / (1 + p_switch))
    regime_ratio = 1.0 / (1.0 + p_switch);
    regime_applies = -1e-12 <= regime_ratio && regime_ratio <= 1.000000000001;

    // 8: param p_catch in [0, 0.2] = 0.02
    p_catch = io.param(0);

    // 18: let lost = (p_catch + p_switch) / 2
    lost = (p_catch + p_switch) / 2.0;

    // 16: state regime : Regime start uniform step stay(prev(regime), 1 / (1 + p_switch))
    const Real regime_probability = probability(regime_ratio);
    const Real regime_difference = 1.0 - regime_probability;
    for (int prev_regime = 0; prev_regime < 2; ++prev_regime) {
      for (int regime = 0; regime < 2; ++regime) {
        regime_case(prev_regime, regime) = select(regime == prev_regime, regime_probability, regime_difference);
      }
    }

    // Bound what underflow may have lost.
    Real loss_smallest = infinity;
    for (int prev_regime = 0; prev_regime < 2; ++prev_regime) {
      for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
        loss_smallest = min(loss_smallest, regime_case(prev_regime, regime_2));
      }
    }
    steps_refill = 1e-40 < loss_smallest;
    if (!all(steps_refill)) {
      loss_applies = !steps_refill && Setup::can_underflow;
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 6: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    digest.stimulus_missing = is_nan(stimulus_cell);

    // 13: memory earlier : Intensity start missing step if stimulus == catch then missing else prev(last)
    if (io.starts_sequence()) prev_earlier_known = false;

    // 12: memory last : Intensity start missing step if stimulus == catch then missing else stimulus
    if (io.starts_sequence()) prev_last_known = false;
    if (io.starts_sequence()) prev_last = 0;

    // 25: let p_low(r: Regime) =
    // 26:     if not known(prev(earlier)) then 0.5
    // 27:     else if prev(last) == low and prev(earlier) == low then (if r == slow then 0.65 else 0.30)
    DataFlag p_low_test{};
    if (!all(digest.stimulus_missing)) {
      p_low_test = prev_last == 0;
    }

    // 13: memory earlier : Intensity start missing step if stimulus == catch then missing else prev(last)
    if (io.starts_sequence()) prev_earlier = 0;

    // 25: let p_low(r: Regime) =
    DataFlag p_low_test_2{};
    DataFlag p_low_test_3{};
    if (!all(digest.stimulus_missing)) {
      p_low_test_2 = prev_earlier == 0;
      p_low_test_3 = select(p_low_test, select(p_low_test_2, 1, 0), 0) == 1;
      digest.p_low_test_4 = !prev_earlier_known || (prev_last_known && (!p_low_test || prev_earlier_known) &&
          (p_low_test_3 || (prev_last_known && (p_low_test || prev_earlier_known))));
    }
    if (any(digest.p_low_test_4)) {
      if (!all(digest.stimulus_missing)) {
        Array<Data, 2> p_low_case;
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          p_low_case(regime_2) = select(p_low_test, select(regime_2 == 0, 0.85, 0.75), select(p_low_test_2,
              select(regime_2 == 0, 0.15, 0.25), select(regime_2 == 0, 0.35, 0.7)));
        }
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          digest.p_low(regime_2) = select(prev_earlier_known, select(p_low_test_3, select(regime_2 == 0, 0.65, 0.3),
              p_low_case(regime_2)), 0.5);
        }

        // 19: observe stimulus ~ normalize([low: p_low(regime) - lost, high: 1 - p_low(regime) - lost, catch: p_catc...
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          digest.stimulus_difference(regime_2) = 1.0 - digest.p_low(regime_2);
        }
      }
    }
    digest.stimulus_seen = !digest.stimulus_missing && digest.p_low_test_4;

    // 6: input stimulus : Intensity
    digest.stimulus = as_level(stimulus_cell);

    // 13: memory earlier : Intensity start missing step if stimulus == catch then missing else prev(last)
    const DataFlag earlier_test = digest.stimulus == 2;
    DataFlag earlier_applies{};
    if (!all(digest.stimulus_missing)) {
      earlier_applies = !earlier_test && prev_last_known;
    }
    const DataFlag earlier_applies_2 = !digest.stimulus_missing && earlier_applies;
    DataLevel earlier_level{};
    if (!all(digest.stimulus_missing)) {
      earlier_level = select(earlier_test, 0, prev_last);
    }
    const DataLevel earlier = select(earlier_applies_2, earlier_level, prev_earlier);

    // 12: memory last : Intensity start missing step if stimulus == catch then missing else stimulus
    const DataFlag last_applies = !earlier_test && !digest.stimulus_missing;
    DataLevel last_level{};
    if (!all(digest.stimulus_missing)) {
      last_level = select(earlier_test, 0, digest.stimulus);
    }
    const DataLevel last = select(last_applies, last_level, prev_last);

    // 13: memory earlier : Intensity start missing step if stimulus == catch then missing else prev(last)
    prev_earlier = earlier;
    prev_earlier_known = earlier_applies_2 || prev_earlier_known;

    // 12: memory last : Intensity start missing step if stimulus == catch then missing else stimulus
    prev_last = last;
    prev_last_known = last_applies || prev_last_known;
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 16: state regime : Regime start uniform step stay(prev(regime), 1 / (1 + p_switch))
    if (!all(regime_applies)) {
      const Flag regime_fails = !io.starts_sequence() && !regime_applies;
      if (any(regime_fails)) {
        io.fail(1, regime_fails, regime_ratio);
      }
    }

    // 19: observe stimulus ~ normalize([low: p_low(regime) - lost, high: 1 - p_low(regime) - lost, catch: p_catch])
    Array<Real, 2, 3> stimulus_entries{};
    if (any(digest.p_low_test_4)) {
      if (!all(digest.stimulus_missing)) {
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          stimulus_entries(regime_2, 0) = digest.p_low(regime_2) - lost;
        }
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          stimulus_entries(regime_2, 1) = digest.stimulus_difference(regime_2) - lost;
        }
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          stimulus_entries(regime_2, 2) = p_catch;
        }
      }
    }
    Array<Flag, 2, 3> stimulus_test{};
    Array<Flag, 2> stimulus_test_2{};
    Flag stimulus_applies{};
    if (!all(digest.stimulus_missing)) {
      Flag stimulus_test_3{};
      if (any(digest.p_low_test_4)) {
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
            stimulus_test(regime_2, intensity) = stimulus_entries(regime_2, intensity) < 0.0;
          }
        }
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          Flag running = false;
          HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
            running = running || stimulus_test(regime_2, intensity);
          }
          stimulus_test_2(regime_2) = running;
        }
        stimulus_test_3 = false;
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          stimulus_test_3 = stimulus_test_3 || stimulus_test_2(regime_2);
        }
      }
      stimulus_applies = digest.p_low_test_4 && stimulus_test_3;
    }
    const Flag stimulus_fails = !digest.stimulus_missing && stimulus_applies;
    Real stimulus_largest_2{};
    if (any(digest.p_low_test_4)) {
      if (any(stimulus_fails)) {
        Array<Real, 2> stimulus_largest;
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          Real running = -infinity;
          HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
            running = max(running, select(stimulus_test(regime_2, intensity), stimulus_entries(regime_2, intensity),
                -infinity));
          }
          stimulus_largest(regime_2) = running;
        }
        stimulus_largest_2 = -infinity;
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          stimulus_largest_2 = max(stimulus_largest_2, select(digest.p_low_test_4 && stimulus_test_2(regime_2),
              stimulus_largest(regime_2), -infinity));
        }
      }
    }
    if (any(stimulus_fails)) {
      io.fail(3, stimulus_fails, stimulus_largest_2);
    }
    Array<Real, 2> stimulus_sum{};
    if (any(digest.p_low_test_4)) {
      if (!all(digest.stimulus_missing)) {
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          Real running = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
            running = running + stimulus_entries(regime_2, intensity);
          }
          stimulus_sum(regime_2) = running;
        }
      }
    }
    Array<Flag, 2> stimulus_vanishes{};
    Flag stimulus_applies_2{};
    if (!all(digest.stimulus_missing)) {
      Flag stimulus_test_4{};
      if (any(digest.p_low_test_4)) {
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          stimulus_vanishes(regime_2) = filter::vanishes(stimulus_sum(regime_2));
        }
        stimulus_test_4 = false;
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          stimulus_test_4 = stimulus_test_4 || stimulus_vanishes(regime_2);
        }
      }
      stimulus_applies_2 = digest.p_low_test_4 && stimulus_test_4;
    }
    const Flag stimulus_fails_2 = !digest.stimulus_missing && stimulus_applies_2;
    Real stimulus_largest_3{};
    if (any(digest.p_low_test_4)) {
      if (any(stimulus_fails_2)) {
        stimulus_largest_3 = -infinity;
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          stimulus_largest_3 = max(stimulus_largest_3, select(digest.p_low_test_4 && stimulus_vanishes(regime_2),
              stimulus_sum(regime_2), -infinity));
        }
      }
    }
    if (any(stimulus_fails_2)) {
      io.fail(4, stimulus_fails_2, stimulus_largest_3);
    }

    // Predict: step one state at a time.
    Array<Real, 2> prior_sum{};
    if (!io.starts_sequence()) {
      HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
        Real running = -0.0;
        HUNCH_UNROLL for (int prev_regime = 0; prev_regime < 2; ++prev_regime) {
          running = mul_add(regime_case(prev_regime, regime_2), past_joint(prev_regime), running);
        }
        prior_sum(regime_2) = running;
      }
    }
    Array<Real, 2> prior;
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) prior(regime_2) = 0.5;
    } else {
      HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) prior(regime_2) = prior_sum(regime_2);
    }

    // 19: observe stimulus ~ normalize([low: p_low(regime) - lost, high: 1 - p_low(regime) - lost, catch: p_catch])
    Array<Real, 2, 3> stimulus_ratio{};
    if (any(digest.stimulus_seen)) {
      HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
        HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
          stimulus_ratio(regime_2, intensity) = stimulus_entries(regime_2, intensity) / stimulus_sum(regime_2);
        }
      }
    }
    Array<Real, 2> stimulus_likelihood;
    HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
      stimulus_likelihood(regime_2) = select(digest.stimulus_seen, stimulus_ratio(regime_2, digest.stimulus), 1.0);
    }

    // Condition on the observations.
    Array<Real, 2> joint;
    HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
      joint(regime_2) = prior(regime_2) * stimulus_likelihood(regime_2);
    }
    Real evidence = -0.0;
    HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) evidence = evidence + joint(regime_2);
    const Flag evidence_fails = filter::vanishes(evidence);
    if (any(evidence_fails)) {
      io.fail(5, evidence_fails);
    }

    // 21: readout p_fast = belief(regime)[fast]
    Real p_fast{};
    Real ps{};
    if constexpr (wants(for_readouts)) {
      Real p_fast_entry{};
      if (any(digest.stimulus_seen)) {
        p_fast_entry = stimulus_ratio(1, digest.stimulus);
      }
      p_fast = (io.starts_sequence() ? Real(0.5) : Real(prior_sum(1))) * select(digest.stimulus_seen, p_fast_entry,
          1.0) / evidence;
      const Flag p_fast_fails = is_nan(p_fast);
      if (any(p_fast_fails)) {
        io.fail(6, p_fast_fails);
      }

      // 22: readout ps = predictive_surprise()
      if (io.starts_sequence()) past_mass = 1.0;
      Flag ps_is_nan{};
      if (any(digest.stimulus_seen)) {
        ps = 0.0 - log(evidence / past_mass);
        ps_is_nan = is_nan(ps);
      }
      const Flag ps_fails = digest.stimulus_seen && ps_is_nan;
      if (any(ps_fails)) {
        io.fail(7, ps_fails);
      }
    }

    // What the last row left.
    const Real scale = binary_scale(evidence);

    // Bound what underflow may have lost.
    if (io.starts_sequence()) past_loss = 0.0;
    Real loss{};
    Flag loss_may_matter{};
    Array<Real, 2> loss_by_cell{};
    if (!all(steps_refill)) {
      Flag loss_test = false;
      HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
        loss_test = loss_test || joint(regime_2) < 1e-280;
      }
      loss = select(0.0 < past_loss, past_loss, select(loss_applies && loss_test, 1e-100, 0.0)) * scale;
      loss_may_matter = 1.0 < loss && !io.starts_sequence();
      Real loss_sum_2{};
      if (!io.starts_sequence()) {
        Array<Real, 2> loss_case;
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          loss_case(regime_2) = select(loss_mattered, past_loss_by_cell(regime_2), past_loss);
        }
        Array<Real, 2> loss_sum;
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          Real running = -0.0;
          HUNCH_UNROLL for (int prev_regime = 0; prev_regime < 2; ++prev_regime) {
            running = mul_add(regime_case(prev_regime, regime_2), loss_case(prev_regime), running);
          }
          loss_sum(regime_2) = running;
        }
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          loss_by_cell(regime_2) = mul_add(stimulus_likelihood(regime_2), loss_sum(regime_2), 1e-100) * scale;
        }
        loss_sum_2 = -0.0;
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          loss_sum_2 = loss_sum_2 + loss_by_cell(regime_2);
        }
      }
      const Flag loss_fails = !steps_refill && loss_may_matter && !(loss_sum_2 < 1e+186);
      if (any(loss_fails)) {
        io.fail(8, loss_fails);
      }
    }

    // 21: readout p_fast = belief(regime)[fast]
    if constexpr (wants(for_readouts)) {
      io.write(0, p_fast);

      // 22: readout ps = predictive_surprise()
      io.write(1, select(digest.stimulus_seen, ps, not_a_number));
    }

    // Keep the belief for the next row.
    HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
      past_joint(regime_2) = joint(regime_2) * scale;
    }

    // Bound what underflow may have lost.
    if (!all(steps_refill)) {
      past_loss = select(loss < 1e+200, loss, 1e+200);
      loss_mattered = loss_may_matter;
      if (any(loss_may_matter)) {
        HUNCH_UNROLL for (int regime_2 = 0; regime_2 < 2; ++regime_2) {
          past_loss_by_cell(regime_2) = loss_by_cell(regime_2);
        }
      }
    }

    // 22: readout ps = predictive_surprise()
    if constexpr (wants(for_readouts)) {
      past_mass = evidence * scale;
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  Level last_true_regime;
  Level prev_regime;
  bool prev_regime_known;
  Level prev_earlier;
  Flag prev_earlier_known;
  Level prev_last;
  Flag prev_last_known;

  // Kept between stages, or too large for the stack.
  Real regime_ratio;
  Flag regime_applies;
  Real regime_probability;
  Real regime_difference;
  Real p_catch;
  Real lost;

  // What each row's data comes to.
  struct Digest {
    DataFlag stimulus_missing;
    DataLevel stimulus;
    bool prev_regime_known;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 9: param p_switch in [0, 0.1] = 0.01
    const Real p_switch = io.param(1);

    // 16: state regime : Regime start uniform step stay(prev(regime), 1 / (1 + p_switch))
    regime_ratio = 1.0 / (1.0 + p_switch);
    regime_applies = -1e-12 <= regime_ratio && regime_ratio <= 1.000000000001;
    regime_probability = probability(regime_ratio);
    regime_difference = 1.0 - regime_probability;

    // 8: param p_catch in [0, 0.2] = 0.02
    if (io.comes_from(0, InputSource::model)) {
      p_catch = io.param(0);

      // 18: let lost = (p_catch + p_switch) / 2
      lost = (p_catch + p_switch) / 2.0;
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 16: state regime : Regime start uniform step stay(prev(regime), 1 / (1 + p_switch))
    if (io.starts_sequence()) prev_regime_known = false;
    digest.prev_regime_known = prev_regime_known;

    // 6: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    digest.stimulus_missing = is_nan(stimulus_cell);
    digest.stimulus = as_level(stimulus_cell);

    // 16: state regime : Regime start uniform step stay(prev(regime), 1 / (1 + p_switch))
    prev_regime_known = true;
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 16: state regime : Regime start uniform step stay(prev(regime), 1 / (1 + p_switch))
    if (!all(regime_applies)) {
      const Flag regime_fails = io.comes_from(0, InputSource::model) && !io.starts_sequence() && !regime_applies;
      if (any(regime_fails)) {
        io.fail(1, regime_fails, regime_ratio);
      }
    }
    if (io.comes_from(0, InputSource::model)) {
      const bool regime_fails_2 = io.comes_from(0, InputSource::model) && !io.starts_sequence() &&
          !digest.prev_regime_known;
      if (regime_fails_2) {
        io.fail(9, regime_fails_2);
      }
    }
    const Real regime_entry = io.uniform(3, 0);
    const Level regime_level = pick<2>(regime_entry, [&]([[maybe_unused]] int regime) { return 0.5; });
    if (io.starts_sequence()) last_true_regime = regime_level;
    Array<Real, 2> regime_case;
    HUNCH_UNROLL for (int regime = 0; regime < 2; ++regime) {
      regime_case(regime) = select(regime == prev_regime, regime_probability, regime_difference);
    }
    const Real regime_entry_2 = io.uniform(4, 0);
    const Level regime_level_2 = pick<2>(regime_entry_2, [&]([[maybe_unused]] int regime) { return regime_case(regime);
        });
    const Level true_regime = select(io.starts_sequence(), last_true_regime, regime_level_2);

    // 13: memory earlier : Intensity start missing step if stimulus == catch then missing else prev(last)
    if (io.starts_sequence()) prev_earlier_known = false;

    // 12: memory last : Intensity start missing step if stimulus == catch then missing else stimulus
    if (io.starts_sequence()) prev_last_known = false;
    if (io.starts_sequence()) prev_last = 0;

    // 25: let p_low(r: Regime) =
    // 26:     if not known(prev(earlier)) then 0.5
    // 27:     else if prev(last) == low and prev(earlier) == low then (if r == slow then 0.65 else 0.30)
    Flag p_low_test{};
    Flag p_low_applies{};
    if (io.comes_from(0, InputSource::model)) {
      p_low_test = prev_last == 0;
      p_low_applies = prev_last_known && (!p_low_test || prev_earlier_known);
    }

    // 13: memory earlier : Intensity start missing step if stimulus == catch then missing else prev(last)
    if (io.starts_sequence()) prev_earlier = 0;

    // 25: let p_low(r: Regime) =
    Flag p_low_test_2{};
    Flag p_low_test_3{};
    Flag p_low_test_5{};
    Array<Real, 3> stimulus_entries{};
    Array<Flag, 3> stimulus_test{};
    Flag stimulus_applies_3{};
    Flag stimulus_fails{};
    if (io.comes_from(0, InputSource::model)) {
      p_low_test_2 = prev_earlier == 0;
      p_low_test_3 = select(p_low_test, select(p_low_test_2, 1, 0), 0) == 1;
      p_low_test_5 = !prev_earlier_known || (p_low_applies && (p_low_test_3 || (prev_last_known && (p_low_test ||
          prev_earlier_known))));

      // 6: input stimulus : Intensity
      stimulus_applies_3 = !p_low_test_5 && io.time() <= 0.0;

      // 25: let p_low(r: Regime) =
      Flag stimulus_applies{};
      if (!all(stimulus_applies_3)) {
        Real p_low_case{};
        if (any(prev_earlier_known)) {
          const Flag p_low_test_4 = true_regime == 0;
          p_low_case = select(p_low_test_3, select(p_low_test_4, 0.65, 0.3), select(p_low_test, select(p_low_test_4,
              0.85, 0.75), select(p_low_test_2, select(p_low_test_4, 0.15, 0.25), select(p_low_test_4, 0.35, 0.7))));
        }
        const Real p_low = select(prev_earlier_known, p_low_case, 0.5);

        // 6: input stimulus : Intensity
        stimulus_entries(0) = p_low - lost;
        stimulus_entries(1) = 1.0 - p_low - lost;
        stimulus_entries(2) = p_catch;
        HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
          stimulus_test(intensity) = stimulus_entries(intensity) < 0.0;
        }
        Flag stimulus_test_2 = false;
        HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
          stimulus_test_2 = stimulus_test_2 || stimulus_test(intensity);
        }
        stimulus_applies = p_low_test_5 && stimulus_test_2;
      }
      stimulus_fails = io.comes_from(0, InputSource::model) && (!stimulus_applies_3 && stimulus_applies);
    }
    Real stimulus_largest{};
    if (!all(stimulus_applies_3)) {
      if (any(stimulus_fails)) {
        stimulus_largest = -infinity;
        HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
          stimulus_largest = max(stimulus_largest, select(stimulus_test(intensity), stimulus_entries(intensity),
              -infinity));
        }
      }
    }
    Real stimulus_sum{};
    if (io.comes_from(0, InputSource::model)) {
      if (any(stimulus_fails)) {
        io.fail(3, stimulus_fails, stimulus_largest);
      }
      Flag stimulus_applies_2{};
      if (!all(stimulus_applies_3)) {
        stimulus_sum = -0.0;
        HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
          stimulus_sum = stimulus_sum + stimulus_entries(intensity);
        }
        stimulus_applies_2 = p_low_test_5 && filter::vanishes(stimulus_sum);
      }
      const Flag stimulus_fails_2 = io.comes_from(0, InputSource::model) && (!stimulus_applies_3 && stimulus_applies_2);
      if (any(stimulus_fails_2)) {
        io.fail(4, stimulus_fails_2, stimulus_sum);
      }

      // 25: let p_low(r: Regime) =
      Flag p_low_is_nan{};
      Flag p_low_applies_6{};
      if (!all(stimulus_applies_3)) {
        Flag p_low_applies_2{};
        if (any(prev_earlier_known)) {
          p_low_is_nan = is_nan(true_regime);
          p_low_applies_2 = p_low_applies && (p_low_test_3 && p_low_is_nan);
        }
        p_low_applies_6 = prev_earlier_known && p_low_applies_2;
      }

      // 6: input stimulus : Intensity
      const Flag stimulus_fails_3 = io.comes_from(0, InputSource::model) && (!stimulus_applies_3 && p_low_applies_6);
      if (any(stimulus_fails_3)) {
        io.fail(10, stimulus_fails_3);
      }

      // 25: let p_low(r: Regime) =
      Flag p_low_applies_7{};
      if (!all(stimulus_applies_3)) {
        Flag p_low_applies_3{};
        if (any(prev_earlier_known)) {
          p_low_applies_3 = p_low_applies && (!p_low_test_3 && (prev_last_known && (p_low_test && p_low_is_nan)));
        }
        p_low_applies_7 = prev_earlier_known && p_low_applies_3;
      }

      // 6: input stimulus : Intensity
      const Flag stimulus_fails_4 = io.comes_from(0, InputSource::model) && (!stimulus_applies_3 && p_low_applies_7);
      if (any(stimulus_fails_4)) {
        io.fail(11, stimulus_fails_4);
      }

      // 25: let p_low(r: Regime) =
      Flag p_low_applies_8{};
      if (!all(stimulus_applies_3)) {
        Flag p_low_applies_4{};
        if (any(prev_earlier_known)) {
          p_low_applies_4 = p_low_applies && (!p_low_test_3 && (prev_last_known && (!p_low_test && (prev_earlier_known
              && (p_low_test_2 && p_low_is_nan)))));
        }
        p_low_applies_8 = prev_earlier_known && p_low_applies_4;
      }

      // 6: input stimulus : Intensity
      const Flag stimulus_fails_5 = io.comes_from(0, InputSource::model) && (!stimulus_applies_3 && p_low_applies_8);
      if (any(stimulus_fails_5)) {
        io.fail(12, stimulus_fails_5);
      }

      // 25: let p_low(r: Regime) =
      Flag p_low_applies_9{};
      if (!all(stimulus_applies_3)) {
        Flag p_low_applies_5{};
        if (any(prev_earlier_known)) {
          p_low_applies_5 = p_low_applies && (!p_low_test_3 && (prev_last_known && (!p_low_test && (prev_earlier_known
              && (!p_low_test_2 && p_low_is_nan)))));
        }
        p_low_applies_9 = prev_earlier_known && p_low_applies_5;
      }

      // 6: input stimulus : Intensity
      const Flag stimulus_fails_6 = io.comes_from(0, InputSource::model) && (!stimulus_applies_3 && p_low_applies_9);
      if (any(stimulus_fails_6)) {
        io.fail(13, stimulus_fails_6);
      }
    }
    const Flag drawn_stimulus_known = io.comes_from(0, InputSource::model) ? Flag(stimulus_applies_3 || p_low_test_5) :
        Flag(!digest.stimulus_missing);
    Level stimulus_level{};
    Level stimulus_level_2{};
    if (io.comes_from(0, InputSource::model)) {
      const Real stimulus_entry = io.uniform(1, 0);
      stimulus_level_2 = pick<3>(stimulus_entry, [&]([[maybe_unused]] int intensity) { return 1.0; });
      if (!all(stimulus_applies_3)) {
        Array<Real, 3> stimulus_ratio;
        HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
          stimulus_ratio(intensity) = stimulus_entries(intensity) / stimulus_sum;
        }
        stimulus_level = pick<3>(stimulus_entry, [&]([[maybe_unused]] int intensity) { return stimulus_ratio(intensity);
            });
      }
    }
    const Level drawn_stimulus = io.comes_from(0, InputSource::model) ? Level(select(stimulus_applies_3,
        stimulus_level_2, stimulus_level)) : Level(digest.stimulus);
    io.write(0, select(drawn_stimulus_known, number(drawn_stimulus), not_a_number));

    // 16: state regime : Regime start uniform step stay(prev(regime), 1 / (1 + p_switch))
    io.write(1, number(true_regime));

    // 13: memory earlier : Intensity start missing step if stimulus == catch then missing else prev(last)
    const Flag earlier_fails = drawn_stimulus_known && is_nan(drawn_stimulus);
    if (any(earlier_fails)) {
      io.fail(14, earlier_fails);
    }
    const Flag earlier_test = drawn_stimulus == 2;
    const Flag earlier_applies = drawn_stimulus_known && (!earlier_test && prev_last_known);
    const Level earlier = select(earlier_applies, select(earlier_test, 0, prev_last), prev_earlier);

    // 12: memory last : Intensity start missing step if stimulus == catch then missing else stimulus
    if (any(earlier_fails)) {
      io.fail(15, earlier_fails);
    }
    const Flag last_applies = !earlier_test && drawn_stimulus_known;
    const Level last_level = select(earlier_test, 0, drawn_stimulus);
    const Flag last_fails = last_applies && is_nan(last_level);
    if (any(last_fails)) {
      io.fail(16, last_fails);
    }
    const Level last = select(last_applies, last_level, prev_last);

    // 16: state regime : Regime start uniform step stay(prev(regime), 1 / (1 + p_switch))
    last_true_regime = true_regime;
    prev_regime = true_regime;

    // 13: memory earlier : Intensity start missing step if stimulus == catch then missing else prev(last)
    prev_earlier = earlier;
    prev_earlier_known = earlier_applies || prev_earlier_known;

    // 12: memory last : Intensity start missing step if stimulus == catch then missing else stimulus
    prev_last = last;
    prev_last_known = last_applies || prev_last_known;
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 1, .params = 2, .responses = 0, .readouts = 2, .states = 1};
  static constexpr Footprint footprints[]{{34, 66}, {34, 66}, {34, 66}, {34, 70}, {34, 66}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
