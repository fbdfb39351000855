// The model dc_sp_catch of dirichlet_catch.hunch, as hunch generates it. Edit the model, not this file.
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
    DataFlag stimulus_missing;
    DataLevel stimulus;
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

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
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
    digest.stimulus_missing = is_nan(stimulus_cell);
    Array<DataFlag, 3> theta_test{};
    if (!all(digest.stimulus_missing)) {
      digest.stimulus = as_level(stimulus_cell);

      // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        theta_test(intensity) = digest.stimulus == intensity;
      }
    }
    Array<DataFlag, 3> theta_applies;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      theta_applies(intensity) = !digest.stimulus_missing && theta_test(intensity);
    }
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      digest.theta_uses(intensity) = select(theta_applies(intensity), 1.0, 0.0);
    }

    // 10: readout cs = corrected_surprise(theta)
    if constexpr (wants(for_readouts)) {
      if (!all(digest.stimulus_missing)) {
        HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
          digest.cs_case(intensity) = select(theta_applies(intensity), 2.0, 1.0);
        }
        digest.cs_case_2 = select(digest.stimulus_missing, 3.0, 4.0);
        digest.cs_case_3 = select(digest.stimulus_missing, 0.6931471805599453, 1.791759469228055);
      }
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) theta(intensity) = 1.0;
    }

    // 15: observe stimulus ~ theta
    Real theta_total{};
    Real stimulus_entry{};
    Flag stimulus_vanishes{};
    if (!all(digest.stimulus_missing)) {
      theta_total = -0.0;
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        theta_total = theta_total + theta(intensity);
      }
      stimulus_entry = theta(digest.stimulus) / theta_total;
      stimulus_vanishes = filter::vanishes(stimulus_entry);
    }
    const Flag stimulus_fails = !digest.stimulus_missing && stimulus_vanishes;
    if (any(stimulus_fails)) {
      io.fail(1, stimulus_fails);
    }

    // 8: readout ps = predictive_surprise()
    Real ps{};
    if constexpr (wants(for_readouts)) {
      Flag ps_is_nan{};
      if (!all(digest.stimulus_missing)) {
        ps = 0.0 - select(digest.stimulus_missing, 0.0, log(stimulus_entry));
        ps_is_nan = is_nan(ps);
      }
      const Flag ps_fails = !digest.stimulus_missing && ps_is_nan;
      if (any(ps_fails)) {
        io.fail(2, ps_fails);
      }
    }

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<Real, 3> theta_after;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      theta_after(intensity) = mul_add(theta_retain, theta(intensity), theta_restored) + digest.theta_uses(intensity);
    }
    Array<Flag, 3> theta_test_3{};
    Flag theta_fails_2{};
    if (any(theta_test_2)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        theta_test_3(intensity) = theta_after(intensity) < 0.0;
      }
      Flag theta_test_4 = false;
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        theta_test_4 = theta_test_4 || theta_test_3(intensity);
      }
      theta_fails_2 = theta_test_2 && theta_test_4;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        theta_largest = max(theta_largest, select(theta_test_3(intensity), theta_after(intensity), -infinity));
      }
    }
    if (any(theta_test_2)) {
      if (any(theta_fails_2)) {
        io.fail(5, theta_fails_2, theta_largest);
      }
    }
    Real theta_after_total = -0.0;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      theta_after_total = theta_after_total + theta_after(intensity);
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
        HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
          theta_terms(intensity) = bs_gamma_terms;
        }
      }
      for (int intensity = 0; intensity < 3; ++intensity) {
        theta_terms_after(intensity) = gamma_terms(theta_after(intensity));
      }
      if (io.starts_sequence()) theta_total_terms = bs_gamma_terms_2;
      theta_total_terms_after = gamma_terms(theta_after_total);
      Flag counts_are_large{};
      Real bs{};
      Flag bs_is_nan{};
      if (!all(digest.stimulus_missing)) {
        counts_are_large = 1024.0 < theta_total;
        Real bs_difference{};
        if (any(counts_are_large)) {
          Real bs_sum = -0.0;
          for (int intensity = 0; intensity < 3; ++intensity) {
            bs_sum = bs_sum + lgamma_divergence(theta(intensity), theta_after(intensity));
          }
          bs_difference = bs_sum - lgamma_divergence(theta_total, theta_after_total);
        }
        Real bs_difference_2{};
        if (!all(counts_are_large)) {
          Real bs_sum_2 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
            bs_sum_2 = bs_sum_2 + (theta_terms_after(intensity).lgamma - theta_terms(intensity).lgamma -
                (theta_after(intensity) - theta(intensity)) * theta_terms(intensity).digamma);
          }
          bs_difference_2 = bs_sum_2 - (theta_total_terms_after.lgamma - theta_total_terms.lgamma - (theta_after_total -
              theta_total) * theta_total_terms.digamma);
        }
        bs = max(select(counts_are_large, bs_difference, bs_difference_2), 0.0);
        bs_is_nan = is_nan(bs);
      }
      const Flag bs_fails = !digest.stimulus_missing && bs_is_nan;
      if (any(bs_fails)) {
        io.fail(7, bs_fails);
      }

      // 10: readout cs = corrected_surprise(theta)
      Real cs{};
      Flag cs_is_nan{};
      if (!all(digest.stimulus_missing)) {
        Real cs_difference{};
        if (any(counts_are_large)) {
          Real cs_sum = -0.0;
          for (int intensity = 0; intensity < 3; ++intensity) {
            cs_sum = cs_sum + dirichlet::far_divergence(theta(intensity), digest.cs_case(intensity));
          }
          cs_difference = cs_sum - dirichlet::far_divergence(theta_total, digest.cs_case_2);
        }
        Real cs_difference_2{};
        if (!all(counts_are_large)) {
          Real cs_sum_2 = -0.0;
          HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
            cs_sum_2 = cs_sum_2 + (0.0 - theta_terms(intensity).lgamma - (digest.cs_case(intensity) - theta(intensity))
                * theta_terms(intensity).digamma);
          }
          cs_difference_2 = cs_sum_2 - (digest.cs_case_3 - theta_total_terms.lgamma - (digest.cs_case_2 - theta_total) *
              theta_total_terms.digamma);
        }
        cs = max(select(counts_are_large, cs_difference, cs_difference_2), 0.0);
        cs_is_nan = is_nan(cs);
      }
      const Flag cs_fails = !digest.stimulus_missing && cs_is_nan;
      if (any(cs_fails)) {
        io.fail(8, cs_fails);
      }

      // 8: readout ps = predictive_surprise()
      io.write(0, select(digest.stimulus_missing, not_a_number, ps));

      // 9: readout bs = bayesian_surprise(theta)
      io.write(1, select(digest.stimulus_missing, not_a_number, bs));

      // 10: readout cs = corrected_surprise(theta)
      io.write(2, select(digest.stimulus_missing, not_a_number, cs));
    }

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      theta(intensity) = theta_after(intensity);
    }

    // 9: readout bs = bayesian_surprise(theta)
    if constexpr (wants(for_readouts)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        theta_terms(intensity) = theta_terms_after(intensity);
      }
      theta_total_terms = theta_total_terms_after;
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  // Carried from row to row.
  Array<Real, 3> theta;

  // Kept between stages, or too large for the stack.
  Real theta_retain;
  Real theta_restored;
  Flag theta_test_2;

  // What each row's data comes to.
  struct Digest {
    DataFlag stimulus_missing;
    DataLevel stimulus;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 6: param tau in [0, 1] = 0.14
    const Real tau = io.param(0);

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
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
    digest.stimulus_missing = is_nan(stimulus_cell);
    digest.stimulus = as_level(stimulus_cell);
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 4: input stimulus : Intensity
    const DataFlag drawn_stimulus_known = io.comes_from(0, InputSource::model) || !digest.stimulus_missing;

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) theta(intensity) = 1.0;
    }

    // 4: input stimulus : Intensity
    Array<Real, 3> stimulus_ratio{};
    Level drawn_stimulus{};
    if (any(drawn_stimulus_known)) {
      Real theta_total = -0.0;
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        theta_total = theta_total + theta(intensity);
      }
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        stimulus_ratio(intensity) = theta(intensity) / theta_total;
      }
      const Real stimulus_entry = io.uniform(1, 0);
      const Level stimulus_level = pick<3>(stimulus_entry, [&]([[maybe_unused]] int intensity) { return
          stimulus_ratio(intensity); });
      drawn_stimulus = select(io.comes_from(0, InputSource::model), stimulus_level, digest.stimulus);
    }
    io.write(0, select(drawn_stimulus_known, number(drawn_stimulus), not_a_number));

    // 15: observe stimulus ~ theta
    Flag stimulus_is_nan{};
    if (any(drawn_stimulus_known)) {
      stimulus_is_nan = is_nan(drawn_stimulus);
    }
    const Flag stimulus_fails = drawn_stimulus_known && stimulus_is_nan;
    if (any(stimulus_fails)) {
      io.fail(9, stimulus_fails);
    }
    Flag stimulus_vanishes{};
    if (any(drawn_stimulus_known)) {
      stimulus_vanishes = filter::vanishes(stimulus_ratio(drawn_stimulus));
    }
    const Flag stimulus_fails_2 = drawn_stimulus_known && stimulus_vanishes;
    if (any(stimulus_fails_2)) {
      io.fail(1, stimulus_fails_2);
    }

    // 14: table theta -> Intensity ~ dirichlet(1) retain exp(-tau)
    Array<Flag, 3> theta_test{};
    if (any(drawn_stimulus_known)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        theta_test(intensity) = drawn_stimulus == intensity;
      }
    }
    Array<Real, 3> theta_uses;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      theta_uses(intensity) = select(drawn_stimulus_known && theta_test(intensity), 1.0, 0.0);
    }
    Array<Real, 3> theta_after;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      theta_after(intensity) = mul_add(theta_retain, theta(intensity), theta_restored) + theta_uses(intensity);
    }
    Array<Flag, 3> theta_test_3{};
    Flag theta_fails_2{};
    if (any(theta_test_2)) {
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        theta_test_3(intensity) = theta_after(intensity) < 0.0;
      }
      Flag theta_test_4 = false;
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        theta_test_4 = theta_test_4 || theta_test_3(intensity);
      }
      theta_fails_2 = theta_test_2 && theta_test_4;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
        theta_largest = max(theta_largest, select(theta_test_3(intensity), theta_after(intensity), -infinity));
      }
    }
    if (any(theta_test_2)) {
      if (any(theta_fails_2)) {
        io.fail(5, theta_fails_2, theta_largest);
      }
    }
    Real theta_after_total = -0.0;
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      theta_after_total = theta_after_total + theta_after(intensity);
    }
    const Flag theta_fails_3 = filter::vanishes(theta_after_total);
    if (any(theta_fails_3)) {
      io.fail(6, theta_fails_3, theta_after_total);
    }
    HUNCH_UNROLL for (int intensity = 0; intensity < 3; ++intensity) {
      theta(intensity) = theta_after(intensity);
    }
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 1, .params = 1, .responses = 0, .readouts = 3, .states = 0};
  static constexpr Footprint footprints[]{{6, 18}, {6, 18}, {6, 18}, {12, 42}, {6, 18}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
