// The model dc_ap_catch of dirichlet_catch.hunch, as hunch generates it. Edit the model, not this file.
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
  DataLevel prev_pulse;
  DataFlag prev_pulse_known;
  Array<Real, 3> theta;
  Only<wants(for_readouts), Array<GammaTerms<Real>, 3>> theta_terms;
  GammaTerms<Real> theta_total_terms;

  // Kept between stages, or too large for the stack.
  Real theta_retain;
  Real theta_restored;
  Flag theta_test_2;
  GammaTerms<Const> bs_gamma_terms;
  GammaTerms<Const> bs_gamma_terms_2;

  // What each row's data comes to.
  struct Digest {
    DataLevel alternated;
    DataFlag alternated_seen;
    Array<Data, 3> theta_uses;
    Only<wants(for_readouts), Array<Data, 3>> cs_case;
    Only<wants(for_readouts), Data> cs_case_2;
    Only<wants(for_readouts), Data> cs_case_3;
  };

  struct Tape {};

  // Once.
  void set_constants(auto& io) {
    // 9: readout bs = bayesian_surprise(theta)
    if constexpr (wants(for_readouts)) {
      bs_gamma_terms = gamma_terms(1.0);
      bs_gamma_terms_2 = gamma_terms(3.0);
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 6: param tau in [0, 1] = 0.14
    const Real tau = io.param(0);

    // 14: table theta -> Change ~ dirichlet(1) retain exp(-tau)
    theta_retain = exp(-tau);
    const Flag theta_fails = is_nan(theta_retain);
    if (any(theta_fails)) {
      io.fail(3, theta_fails);
    }
    theta_restored = 1.0 - theta_retain;
    theta_test_2 = theta_retain < 0.0 || theta_restored < 0.0;
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 4: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    const DataFlag stimulus_missing = is_nan(stimulus_cell);
    const DataLevel stimulus = as_level(stimulus_cell);

    // 13: let alternated : Change = if stimulus == catch then caught else if stimulus == prev(pulse) then repeated e...
    const DataFlag alternated_test = stimulus == 2;

    // 12: memory pulse : Intensity start missing step if stimulus == catch then missing else stimulus
    if (io.starts_sequence()) prev_pulse_known = false;

    // 13: let alternated : Change = if stimulus == catch then caught else if stimulus == prev(pulse) then repeated e...
    DataFlag alternated_test_2{};
    if (!all(stimulus_missing)) {
      alternated_test_2 = alternated_test || (!stimulus_missing && prev_pulse_known);
    }
    digest.alternated_seen = !stimulus_missing && alternated_test_2;

    // 12: memory pulse : Intensity start missing step if stimulus == catch then missing else stimulus
    if (io.starts_sequence()) prev_pulse = 0;

    // 13: let alternated : Change = if stimulus == catch then caught else if stimulus == prev(pulse) then repeated e...
    Array<DataFlag, 3> theta_test{};
    if (any(digest.alternated_seen)) {
      digest.alternated = select(alternated_test, 2, select(stimulus == prev_pulse, 0, 1));

      // 14: table theta -> Change ~ dirichlet(1) retain exp(-tau)
      HUNCH_UNROLL for (int change = 0; change < 3; ++change) {
        theta_test(change) = digest.alternated == change;
      }
    }
    Array<DataFlag, 3> theta_applies;
    HUNCH_UNROLL for (int change = 0; change < 3; ++change) {
      theta_applies(change) = digest.alternated_seen && theta_test(change);
    }
    HUNCH_UNROLL for (int change = 0; change < 3; ++change) {
      digest.theta_uses(change) = select(theta_applies(change), 1.0, 0.0);
    }

    // 10: readout cs = corrected_surprise(theta)
    if constexpr (wants(for_readouts)) {
      if (any(digest.alternated_seen)) {
        HUNCH_UNROLL for (int change = 0; change < 3; ++change) {
          digest.cs_case(change) = select(theta_applies(change), 2.0, 1.0);
        }
        digest.cs_case_2 = select(digest.alternated_seen, 4.0, 3.0);
        digest.cs_case_3 = select(digest.alternated_seen, 1.791759469228055, 0.6931471805599453);
      }
    }

    // 12: memory pulse : Intensity start missing step if stimulus == catch then missing else stimulus
    const DataFlag pulse_applies = !alternated_test && !stimulus_missing;
    DataLevel pulse_level{};
    if (!all(stimulus_missing)) {
      pulse_level = select(alternated_test, 0, stimulus);
    }
    const DataLevel pulse = select(pulse_applies, pulse_level, prev_pulse);
    prev_pulse = pulse;
    prev_pulse_known = pulse_applies || prev_pulse_known;
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 14: table theta -> Change ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int change = 0; change < 3; ++change) theta(change) = 1.0;
    }

    // 22: observe alternated ~ theta
    Real theta_total{};
    Real alternated_entry{};
    Flag alternated_vanishes{};
    if (any(digest.alternated_seen)) {
      theta_total = -0.0;
      HUNCH_UNROLL for (int change = 0; change < 3; ++change) theta_total = theta_total + theta(change);
      alternated_entry = theta(digest.alternated) / theta_total;
      alternated_vanishes = filter::vanishes(alternated_entry);
    }
    const Flag alternated_fails = digest.alternated_seen && alternated_vanishes;
    if (any(alternated_fails)) {
      io.fail(1, alternated_fails);
    }

    // 8: readout ps = predictive_surprise()
    Real ps{};
    if constexpr (wants(for_readouts)) {
      Flag ps_is_nan{};
      if (any(digest.alternated_seen)) {
        ps = 0.0 - select(digest.alternated_seen, log(alternated_entry), 0.0);
        ps_is_nan = is_nan(ps);
      }
      const Flag ps_fails = digest.alternated_seen && ps_is_nan;
      if (any(ps_fails)) {
        io.fail(2, ps_fails);
      }
    }

    // 14: table theta -> Change ~ dirichlet(1) retain exp(-tau)
    Array<Real, 3> theta_after;
    HUNCH_UNROLL for (int change = 0; change < 3; ++change) {
      theta_after(change) = mul_add(theta_retain, theta(change), theta_restored) + digest.theta_uses(change);
    }
    Array<Flag, 3> theta_test_3{};
    Flag theta_fails_2{};
    if (any(theta_test_2)) {
      HUNCH_UNROLL for (int change = 0; change < 3; ++change) {
        theta_test_3(change) = theta_after(change) < 0.0;
      }
      Flag theta_test_4 = false;
      HUNCH_UNROLL for (int change = 0; change < 3; ++change) {
        theta_test_4 = theta_test_4 || theta_test_3(change);
      }
      theta_fails_2 = theta_test_2 && theta_test_4;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      HUNCH_UNROLL for (int change = 0; change < 3; ++change) {
        theta_largest = max(theta_largest, select(theta_test_3(change), theta_after(change), -infinity));
      }
    }
    if (any(theta_test_2)) {
      if (any(theta_fails_2)) {
        io.fail(5, theta_fails_2, theta_largest);
      }
    }
    Real theta_after_total = -0.0;
    HUNCH_UNROLL for (int change = 0; change < 3; ++change) {
      theta_after_total = theta_after_total + theta_after(change);
    }
    const Flag theta_fails_3 = filter::vanishes(theta_after_total);
    if (any(theta_fails_3)) {
      io.fail(6, theta_fails_3, theta_after_total);
    }

    // 9: readout bs = bayesian_surprise(theta)
    Array<GammaTerms<Real>, 3> theta_terms_after{};
    GammaTerms<Real> theta_total_terms_after{};
    if constexpr (wants(for_readouts)) {
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int change = 0; change < 3; ++change) theta_terms(change) = bs_gamma_terms;
      }
      for (int change = 0; change < 3; ++change) {
        theta_terms_after(change) = gamma_terms(theta_after(change));
      }
      if (io.starts_sequence()) theta_total_terms = bs_gamma_terms_2;
      theta_total_terms_after = gamma_terms(theta_after_total);
      Flag counts_are_large{};
      Real bs{};
      Flag bs_is_nan{};
      if (any(digest.alternated_seen)) {
        counts_are_large = 1024.0 < theta_total;
        Real bs_difference{};
        if (any(counts_are_large)) {
          Real bs_sum = -0.0;
          for (int change = 0; change < 3; ++change) {
            bs_sum = bs_sum + lgamma_divergence(theta(change), theta_after(change));
          }
          bs_difference = bs_sum - lgamma_divergence(theta_total, theta_after_total);
        }
        Real bs_difference_2{};
        if (!all(counts_are_large)) {
          Real bs_sum_2 = -0.0;
          HUNCH_UNROLL for (int change = 0; change < 3; ++change) {
            bs_sum_2 = bs_sum_2 + (theta_terms_after(change).lgamma - theta_terms(change).lgamma - (theta_after(change)
                - theta(change)) * theta_terms(change).digamma);
          }
          bs_difference_2 = bs_sum_2 - (theta_total_terms_after.lgamma - theta_total_terms.lgamma - (theta_after_total -
              theta_total) * theta_total_terms.digamma);
        }
        bs = max(select(counts_are_large, bs_difference, bs_difference_2), 0.0);
        bs_is_nan = is_nan(bs);
      }
      const Flag bs_fails = digest.alternated_seen && bs_is_nan;
      if (any(bs_fails)) {
        io.fail(7, bs_fails);
      }

      // 10: readout cs = corrected_surprise(theta)
      Real cs{};
      Flag cs_is_nan{};
      if (any(digest.alternated_seen)) {
        Real cs_difference{};
        if (any(counts_are_large)) {
          Real cs_sum = -0.0;
          for (int change = 0; change < 3; ++change) {
            cs_sum = cs_sum + dirichlet::far_divergence(theta(change), digest.cs_case(change));
          }
          cs_difference = cs_sum - dirichlet::far_divergence(theta_total, digest.cs_case_2);
        }
        Real cs_difference_2{};
        if (!all(counts_are_large)) {
          Real cs_sum_2 = -0.0;
          HUNCH_UNROLL for (int change = 0; change < 3; ++change) {
            cs_sum_2 = cs_sum_2 + (0.0 - theta_terms(change).lgamma - (digest.cs_case(change) - theta(change)) *
                theta_terms(change).digamma);
          }
          cs_difference_2 = cs_sum_2 - (digest.cs_case_3 - theta_total_terms.lgamma - (digest.cs_case_2 - theta_total) *
              theta_total_terms.digamma);
        }
        cs = max(select(counts_are_large, cs_difference, cs_difference_2), 0.0);
        cs_is_nan = is_nan(cs);
      }
      const Flag cs_fails = digest.alternated_seen && cs_is_nan;
      if (any(cs_fails)) {
        io.fail(8, cs_fails);
      }

      // 8: readout ps = predictive_surprise()
      io.write(0, select(digest.alternated_seen, ps, not_a_number));

      // 9: readout bs = bayesian_surprise(theta)
      io.write(1, select(digest.alternated_seen, bs, not_a_number));

      // 10: readout cs = corrected_surprise(theta)
      io.write(2, select(digest.alternated_seen, cs, not_a_number));
    }

    // 14: table theta -> Change ~ dirichlet(1) retain exp(-tau)
    HUNCH_UNROLL for (int change = 0; change < 3; ++change) theta(change) = theta_after(change);

    // 9: readout bs = bayesian_surprise(theta)
    if constexpr (wants(for_readouts)) {
      HUNCH_UNROLL for (int change = 0; change < 3; ++change) {
        theta_terms(change) = theta_terms_after(change);
      }
      theta_total_terms = theta_total_terms_after;
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // What each row's data comes to.
  struct Digest {
    Data model_case;
  };

  struct Tape {};

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 4: input stimulus : Intensity
    const Data stimulus_cell = io.cell(0);
    const DataLevel stimulus = as_level(stimulus_cell);
    digest.model_case = select(is_nan(stimulus_cell), not_a_number, number(stimulus));
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 4: input stimulus : Intensity
    io.write(0, digest.model_case);
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 1, .params = 1, .responses = 0, .readouts = 3, .states = 0};
  static constexpr Footprint footprints[]{{6, 22}, {6, 22}, {6, 22}, {12, 46}, {6, 22}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
