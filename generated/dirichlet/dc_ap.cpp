// The model dc_ap of dirichlet.hunch, as hunch generates it. Edit the model, not this file.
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
  DataLevel prev_stimulus;
  DataFlag prev_stimulus_known;
  Array<Real, 2> theta;
  Only<wants(for_readouts), Array<GammaTerms<Real>, 2>> theta_terms;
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
    Array<Data, 2> theta_uses;
    Only<wants(for_readouts), Array<Data, 2>> cs_case;
    Only<wants(for_readouts), Data> cs_case_2;
    Only<wants(for_readouts), Data> cs_case_3;
  };

  struct Tape {};

  // Once.
  void set_constants(auto& io) {
    // 9: readout bs = bayesian_surprise(theta)
    if constexpr (wants(for_readouts)) {
      bs_gamma_terms = gamma_terms(1.0);
      bs_gamma_terms_2 = gamma_terms(2.0);
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 6: param tau in [0, 1] = 0.14
    const Real tau = io.param(0);

    // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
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

    // 20: let alternated = stimulus != prev(stimulus)
    if (io.starts_sequence()) prev_stimulus_known = false;
    digest.alternated_seen = !stimulus_missing && prev_stimulus_known;

    // 4: input stimulus : Intensity
    const DataLevel stimulus = as_level(stimulus_cell);

    // 20: let alternated = stimulus != prev(stimulus)
    Array<DataFlag, 2> theta_test{};
    if (any(digest.alternated_seen)) {
      digest.alternated = select(stimulus == prev_stimulus, 0, 1);

      // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_test(i) = digest.alternated == i;
    }
    Array<DataFlag, 2> theta_applies;
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_applies(i) = digest.alternated_seen && theta_test(i);
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) digest.theta_uses(i) = select(theta_applies(i), 1.0, 0.0);

    // 10: readout cs = corrected_surprise(theta)
    if constexpr (wants(for_readouts)) {
      if (any(digest.alternated_seen)) {
        HUNCH_UNROLL for (int i = 0; i < 2; ++i) digest.cs_case(i) = select(theta_applies(i), 2.0, 1.0);
        digest.cs_case_2 = select(digest.alternated_seen, 3.0, 2.0);
        digest.cs_case_3 = select(digest.alternated_seen, 0.6931471805599453, 0.0);
      }
    }

    // 20: let alternated = stimulus != prev(stimulus)
    prev_stimulus = stimulus;
    prev_stimulus_known = !stimulus_missing;
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
    if (io.starts_sequence()) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta(i) = 1.0;
    }

    // 22: observe alternated ~ theta
    Real theta_total{};
    Real alternated_entry{};
    Flag alternated_vanishes{};
    if (any(digest.alternated_seen)) {
      theta_total = -0.0;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_total = theta_total + theta(i);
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

    // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
    Array<Real, 2> theta_after;
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
      theta_after(i) = mul_add(theta_retain, theta(i), theta_restored) + digest.theta_uses(i);
    }
    Array<Flag, 2> theta_test_3{};
    Flag theta_fails_2{};
    if (any(theta_test_2)) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_test_3(i) = theta_after(i) < 0.0;
      Flag theta_test_4 = false;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_test_4 = theta_test_4 || theta_test_3(i);
      theta_fails_2 = theta_test_2 && theta_test_4;
    }
    Real theta_largest{};
    if (any(theta_fails_2)) {
      theta_largest = -infinity;
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
        theta_largest = max(theta_largest, select(theta_test_3(i), theta_after(i), -infinity));
      }
    }
    if (any(theta_test_2)) {
      if (any(theta_fails_2)) {
        io.fail(5, theta_fails_2, theta_largest);
      }
    }
    Real theta_after_total = -0.0;
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_after_total = theta_after_total + theta_after(i);
    const Flag theta_fails_3 = filter::vanishes(theta_after_total);
    if (any(theta_fails_3)) {
      io.fail(6, theta_fails_3, theta_after_total);
    }

    // 9: readout bs = bayesian_surprise(theta)
    Array<GammaTerms<Real>, 2> theta_terms_after{};
    GammaTerms<Real> theta_total_terms_after{};
    if constexpr (wants(for_readouts)) {
      if (io.starts_sequence()) {
        HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_terms(i) = bs_gamma_terms;
      }
      for (int i = 0; i < 2; ++i) theta_terms_after(i) = gamma_terms(theta_after(i));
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
          for (int i = 0; i < 2; ++i) bs_sum = bs_sum + lgamma_divergence(theta(i), theta_after(i));
          bs_difference = bs_sum - lgamma_divergence(theta_total, theta_after_total);
        }
        Real bs_difference_2{};
        if (!all(counts_are_large)) {
          Real bs_sum_2 = -0.0;
          HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
            bs_sum_2 = bs_sum_2 + (theta_terms_after(i).lgamma - theta_terms(i).lgamma - (theta_after(i) - theta(i)) *
                theta_terms(i).digamma);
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
          for (int i = 0; i < 2; ++i) {
            cs_sum = cs_sum + dirichlet::far_divergence(theta(i), digest.cs_case(i));
          }
          cs_difference = cs_sum - dirichlet::far_divergence(theta_total, digest.cs_case_2);
        }
        Real cs_difference_2{};
        if (!all(counts_are_large)) {
          Real cs_sum_2 = -0.0;
          HUNCH_UNROLL for (int i = 0; i < 2; ++i) {
            cs_sum_2 = cs_sum_2 + (0.0 - theta_terms(i).lgamma - (digest.cs_case(i) - theta(i)) *
                theta_terms(i).digamma);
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

    // 21: table theta -> bool ~ dirichlet(1) retain exp(-tau)
    HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta(i) = theta_after(i);

    // 9: readout bs = bayesian_surprise(theta)
    if constexpr (wants(for_readouts)) {
      HUNCH_UNROLL for (int i = 0; i < 2; ++i) theta_terms(i) = theta_terms_after(i);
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
  static constexpr Footprint footprints[]{{4, 17}, {4, 17}, {4, 17}, {8, 38}, {4, 17}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
