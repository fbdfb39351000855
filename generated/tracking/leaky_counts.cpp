// The model leaky_counts of tracking.hunch, as hunch generates it. Edit the model, not this file.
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
  Array<Tracked<0b110>, 2> coin;

  // Kept between stages, or too large for the stack.
  Tracked<0b100> strength;
  Flag coin_present;
  Tracked<0b10> persistence;
  Tracked<0b110> coin_restored;
  Flag coin_test_2;
  Tracked<0b1> noise;
  Flag estimate_applies;
  Tracked<0b1> estimate_difference;
  Tracked<0b1> estimate_ratio;

  // What each row's data comes to.
  struct Digest {
    Only<wants(for_responses), Data> estimate;
    DataFlag outcome_missing;
    DataLevel outcome;
    Array<Data, 2> coin_uses;
    Data probability_case;
    Only<wants(for_responses), DataFlag> estimate_scored;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 21: param strength in [0.01, 20] = 1
    strength = variable<Tracked<0b100>>(io, 2);

    // 22: table coin -> 0..1 ~ dirichlet(strength) retain persistence
    const Flag coin_applies = 0.0 <= strength && strength < infinity;
    if (!all(coin_applies)) {
      io.fail(0, !coin_applies, strength);
    }
    const Tracked<0b100> strength_total = 2.0 * strength;
    const Flag coin_fails = filter::vanishes(strength_total);
    if (any(coin_fails)) {
      io.fail(1, coin_fails);
    }

    // 20: param persistence in [0.1, 1] = 0.9
    persistence = variable<Tracked<0b10>>(io, 1);

    // 22: table coin -> 0..1 ~ dirichlet(strength) retain persistence
    coin_restored = (1.0 - persistence) * strength;
    coin_test_2 = persistence < 0.0 || coin_restored < 0.0;
    coin_present = 0.0 < strength;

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
    Array<DataFlag, 2> coin_test{};
    if (!all(digest.outcome_missing)) {
      digest.outcome = as_level(outcome_cell);

      // 22: table coin -> 0..1 ~ dirichlet(strength) retain persistence
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin_test(i) = digest.outcome == i;
    }
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
      digest.coin_uses(i) = select(!digest.outcome_missing && coin_test(i), 1.0, 0.0);
    }

    // 5: input estimate : real
    if constexpr (wants(for_responses)) {
      digest.estimate = io.cell(1);

      // 9: response estimate ~ normal(probability, noise)
      digest.estimate_scored = !is_nan(digest.estimate) && !io.held_out();
    }

    // 24: readout probability = after(coin[1])
    DataFlag probability_test{};
    if (!all(digest.outcome_missing)) {
      probability_test = digest.outcome == 1;
    }
    digest.probability_case = select(!digest.outcome_missing && probability_test, 1.0, 0.0);
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 22: table coin -> 0..1 ~ dirichlet(strength) retain persistence
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin(i) = strength;
    }

    // 23: observe outcome ~ coin
    Flag outcome_vanishes{};
    if (!all(digest.outcome_missing)) {
      Tracked<0b110> coin_total = -0.0;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin_total = coin_total + coin(i);
      outcome_vanishes = filter::vanishes(coin(digest.outcome) / coin_total);
    }
    const Flag outcome_fails = !digest.outcome_missing && outcome_vanishes;
    if (any(outcome_fails)) {
      io.fail(3, outcome_fails);
    }

    // 22: table coin -> 0..1 ~ dirichlet(strength) retain persistence
    Array<Tracked<0b110>, 2> coin_sum{};
    if (any(coin_present)) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
        coin_sum(i) = mul_add(persistence, coin(i), coin_restored) + digest.coin_uses(i);
      }
    }
    Array<Tracked<0b110>, 2> coin_after;
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin_after(i) = select(coin_present, coin_sum(i), 0.0);
    Array<Flag, 2> coin_test_3{};
    Flag coin_fails_2{};
    if (any(coin_test_2)) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin_test_3(i) = coin_after(i) < 0.0;
      Flag coin_test_4 = false;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin_test_4 = coin_test_4 || coin_test_3(i);
      coin_fails_2 = coin_test_2 && coin_test_4;
    }
    Real coin_largest{};
    if (any(coin_fails_2)) {
      coin_largest = -infinity;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
        coin_largest = max(coin_largest, select(coin_test_3(i), value(coin_after(i)), -infinity));
      }
    }
    if (any(coin_test_2)) {
      if (any(coin_fails_2)) {
        io.fail(5, coin_fails_2, coin_largest);
      }
    }
    Tracked<0b110> coin_after_total = -0.0;
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin_after_total = coin_after_total + coin_after(i);
    const Flag coin_fails_3 = filter::vanishes(coin_after_total);
    if (any(coin_fails_3)) {
      io.fail(6, coin_fails_3, coin_after_total);
    }

    // 24: readout probability = after(coin[1])
    Tracked<0b110> probability_sum{};
    if (any(coin_present)) {
      probability_sum = persistence * coin(1) + coin_restored + digest.probability_case;
    }
    const Tracked<0b110> the_probability = select(coin_present, probability_sum, 0.0) / coin_after_total;

    // 9: response estimate ~ normal(probability, noise)
    Tracked<0b111> estimate_score{};
    if constexpr (wants(for_responses)) {
      const Flag estimate_fails = digest.estimate_scored && !is_finite(the_probability);
      if (any(estimate_fails)) {
        io.fail(7, estimate_fails, the_probability);
      }
      if (!all(estimate_applies)) {
        const Flag estimate_fails_2 = digest.estimate_scored && !estimate_applies;
        if (any(estimate_fails_2)) {
          io.fail(8, estimate_fails_2, noise);
        }
      }
      if (any(digest.estimate_scored)) {
        estimate_score = estimate_difference - 0.5 * square((digest.estimate - the_probability) * estimate_ratio);
      }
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

    // 24: readout probability = after(coin[1])
    if constexpr (wants(for_readouts)) {
      const Flag probability_fails = is_nan(the_probability);
      if (any(probability_fails)) {
        io.fail(10, probability_fails);
      }
      io.write(0, the_probability);
    }

    // 22: table coin -> 0..1 ~ dirichlet(strength) retain persistence
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin(i) = coin_after(i);
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  Array<Tracked<0b110>, 2> coin;

  // Kept between stages, or too large for the stack.
  Tracked<0b100> strength;
  Flag coin_present;
  Tracked<0b10> persistence;
  Tracked<0b110> coin_restored;
  Flag coin_test_2;
  Tracked<0b1> noise;
  Flag estimate_applies;

  // What each row's data comes to.
  struct Digest {
    DataFlag outcome_missing;
    DataLevel outcome;
    Data estimate;
    DataFlag estimate_test;
    DataFlag drawn_estimate_known;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 21: param strength in [0.01, 20] = 1
    strength = variable<Tracked<0b100>>(io, 2);

    // 22: table coin -> 0..1 ~ dirichlet(strength) retain persistence
    const Flag coin_applies = 0.0 <= strength && strength < infinity;
    if (!all(coin_applies)) {
      io.fail(0, !coin_applies, strength);
    }
    const Tracked<0b100> strength_total = 2.0 * strength;
    const Flag coin_fails = filter::vanishes(strength_total);
    if (any(coin_fails)) {
      io.fail(1, coin_fails);
    }

    // 20: param persistence in [0.1, 1] = 0.9
    persistence = variable<Tracked<0b10>>(io, 1);

    // 22: table coin -> 0..1 ~ dirichlet(strength) retain persistence
    coin_restored = (1.0 - persistence) * strength;
    coin_test_2 = persistence < 0.0 || coin_restored < 0.0;
    coin_present = 0.0 < strength;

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
    const DataFlag drawn_outcome_known = io.comes_from(0, InputSource::model) || !digest.outcome_missing;

    // 22: table coin -> 0..1 ~ dirichlet(strength) retain persistence
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin(i) = strength;
    }

    // 4: input outcome : 0..1
    Array<Tracked<0b110>, 2> outcome_ratio{};
    Level drawn_outcome{};
    if (any(drawn_outcome_known)) {
      Tracked<0b110> coin_total = -0.0;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin_total = coin_total + coin(i);
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) outcome_ratio(i) = coin(i) / coin_total;
      const Real outcome_entry = io.uniform(1, 0);
      const Level outcome_level = pick<2>(outcome_entry, [&]([[maybe_unused]] int i) { return outcome_ratio(i); });
      drawn_outcome = select(io.comes_from(0, InputSource::model), outcome_level, digest.outcome);
    }
    io.write(0, select(drawn_outcome_known, number(drawn_outcome), not_a_number));

    // 23: observe outcome ~ coin
    Flag outcome_is_nan{};
    if (any(drawn_outcome_known)) {
      outcome_is_nan = is_nan(drawn_outcome);
    }
    const Flag outcome_fails = drawn_outcome_known && outcome_is_nan;
    if (any(outcome_fails)) {
      io.fail(11, outcome_fails);
    }
    Flag outcome_vanishes{};
    if (any(drawn_outcome_known)) {
      outcome_vanishes = filter::vanishes(outcome_ratio(drawn_outcome));
    }
    const Flag outcome_fails_2 = drawn_outcome_known && outcome_vanishes;
    if (any(outcome_fails_2)) {
      io.fail(3, outcome_fails_2);
    }

    // 22: table coin -> 0..1 ~ dirichlet(strength) retain persistence
    Array<Tracked<0b110>, 2> coin_sum{};
    if (any(coin_present)) {
      Array<Flag, 2> coin_test{};
      if (any(drawn_outcome_known)) {
        HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin_test(i) = drawn_outcome == i;
      }
      Array<Real, 2> coin_uses;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
        coin_uses(i) = select(drawn_outcome_known && coin_test(i), 1.0, 0.0);
      }
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
        coin_sum(i) = mul_add(persistence, coin(i), coin_restored) + coin_uses(i);
      }
    }
    Array<Tracked<0b110>, 2> coin_after;
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin_after(i) = select(coin_present, coin_sum(i), 0.0);
    Array<Flag, 2> coin_test_3{};
    Flag coin_fails_2{};
    if (any(coin_test_2)) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin_test_3(i) = coin_after(i) < 0.0;
      Flag coin_test_4 = false;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin_test_4 = coin_test_4 || coin_test_3(i);
      coin_fails_2 = coin_test_2 && coin_test_4;
    }
    Real coin_largest{};
    if (any(coin_fails_2)) {
      coin_largest = -infinity;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
        coin_largest = max(coin_largest, select(coin_test_3(i), value(coin_after(i)), -infinity));
      }
    }
    if (any(coin_test_2)) {
      if (any(coin_fails_2)) {
        io.fail(5, coin_fails_2, coin_largest);
      }
    }
    Tracked<0b110> coin_after_total = -0.0;
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin_after_total = coin_after_total + coin_after(i);
    const Flag coin_fails_3 = filter::vanishes(coin_after_total);
    if (any(coin_fails_3)) {
      io.fail(6, coin_fails_3, coin_after_total);
    }

    // 24: readout probability = after(coin[1])
    Tracked<0b110> the_probability{};
    if (any(digest.estimate_test)) {
      Tracked<0b110> probability_sum{};
      if (any(coin_present)) {
        Flag probability_test{};
        if (any(drawn_outcome_known)) {
          probability_test = drawn_outcome == 1;
        }
        probability_sum = persistence * coin(1) + coin_restored + select(drawn_outcome_known && probability_test, 1.0,
            0.0);
      }
      the_probability = select(coin_present, probability_sum, 0.0) / coin_after_total;
    }

    // 9: response estimate ~ normal(probability, noise)
    const Flag estimate_fails = digest.estimate_test && !is_finite(the_probability);
    if (any(estimate_fails)) {
      io.fail(7, estimate_fails, the_probability);
    }
    if (!all(estimate_applies)) {
      const Flag estimate_fails_2 = digest.estimate_test && !estimate_applies;
      if (any(estimate_fails_2)) {
        io.fail(8, estimate_fails_2, noise);
      }
    }
    Tracked<0b111> estimate_sum{};
    if (any(digest.estimate_test)) {
      const Real estimate_entry = io.normal(5, 0);
      estimate_sum = the_probability + noise * estimate_entry;
    }
    const Tracked<0b111> drawn_estimate = select(digest.estimate_test, estimate_sum, digest.estimate);

    // 5: input estimate : real
    io.write(1, select(digest.drawn_estimate_known, drawn_estimate, not_a_number));

    // 22: table coin -> 0..1 ~ dirichlet(strength) retain persistence
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) coin(i) = coin_after(i);
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 2, .params = 3, .responses = 1, .readouts = 1, .states = 0};
  static constexpr Footprint footprints[]{{6, 25}, {18, 56}, {6, 25}, {6, 20}, {6, 25}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
