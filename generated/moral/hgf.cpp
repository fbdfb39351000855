// The model hgf of moral.hunch, as hunch generates it. Edit the model, not this file.
// A numbered comment quotes the declaration that the code under it is for. In runtime/kernel/drivers,
// program.hpp explains the types, and runner.hpp has the loops over rows.
#include "runtime/kernel/drivers/entry.hpp"

namespace hunch::kernel {
namespace {

// Filters, learns, scores and reads out.
template <class Setup>
struct Observer : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  using Score = Tracked<0b1111>;

  static constexpr Array<double, 11> kappa_numbers{{0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0}};

  // Carried from row to row.
  Tracked<0b11> prev_kindness_mean;
  Tracked<0b11> prev_kindness_variance;
  Tracked<0b11> prev_predicted;
  Only<wants(for_summaries), bool> prev_predicted_known;
  Tracked<0b11> prev_learning_rate;
  Only<wants(for_summaries), DataFlag> prev_learning_rate_known;
  Data learning_rate_count;
  Tracked<0b11> learning_rate_mean_x;
  Tracked<0b11> learning_rate_mean_y;
  Tracked<0b11> learning_rate_spread;
  Tracked<0b11> learning_rate_covariation;

  // Kept between stages, or too large for the stack.
  Array<Tracked<0b11>, 2> omega;
  Only<wants(for_responses), Array<Tracked<0b1100>, 2>> sd_rating;
  Only<wants(for_responses), Array<Tracked<0b11>, 11>> rating_product_2;
  Only<wants(for_responses), Array<Tracked<0b1111>, 11>> rating_product_3;
  Only<wants(for_responses), Array<Tracked<0b1111>, 11>> rating_weights;
  Only<wants(for_summaries), Array<Const, 11>> p_harm_difference;

  // What each row's data comes to.
  struct Digest {
    Only<wants(for_responses), DataLevel> rating;
    DataFlag kindness_fails;
    DataLevel agent;
    DataFlag harmful_missing;
    Data helpful_case;
    Only<wants(for_responses), DataFlag> rating_scored;
    Only<wants(for_summaries), bool> prev_predicted_known;
    Only<wants(for_summaries), DataFlag> prev_learning_rate_known;
    Only<wants(for_summaries), DataFlag> learning_rate_applies;
    Only<wants(for_summaries), DataFlag> implied_applies_2;
    Only<wants(for_summaries), DataFlag> implied_applies_3;
    Only<wants(for_summaries), Data> implied;
  };

  struct Tape {};

  // Once.
  void set_constants(auto& io) {
    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    if constexpr (wants(for_summaries)) {
      for (int kappa = 0; kappa < 11; ++kappa) p_harm_difference(kappa) = 1.0 - kappa_numbers(kappa);
    }
  }

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 70: param omega : real[Agent] in [-8, 2] = -3
    for (int agent_2 = 0; agent_2 < 2; ++agent_2) omega(agent_2) = variable<Tracked<0b11>>(io, agent_2);

    // 71: param sd_rating : real[Agent] in [0.05, 1] = 0.2
    if constexpr (wants(for_responses)) {
      for (int agent_2 = 0; agent_2 < 2; ++agent_2) {
        sd_rating(agent_2) = variable<Tracked<0b1100>>(io, 2 + agent_2);
      }
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 7: input agent : Agent
    const Data agent_cell = io.cell(0);
    digest.kindness_fails = is_nan(agent_cell);

    // 74: state kindness : real start normal(0, sqrt(0.35)) step diffuse(omega[agent])
    if (any(digest.kindness_fails)) {
      io.fail(3, digest.kindness_fails);
    }

    // 10: input harmful : bool ~ bernoulli(p_harm(agent))
    const Data harmful_cell = io.cell(3);
    digest.harmful_missing = is_nan(harmful_cell);

    // 7: input agent : Agent
    digest.agent = as_level(agent_cell);

    // 11: input rating : Kappa
    Data rating_cell{};
    if constexpr (wants(for_responses)) {
      rating_cell = io.cell(4);
      const DataFlag rating_missing = is_nan(rating_cell);

      // 77: response rating ~ gaussian(impression, sd_rating[agent])
      digest.rating_scored = !rating_missing && !io.held_out();
    }

    // 10: input harmful : bool ~ bernoulli(p_harm(agent))
    const DataLevel harmful = as_level(harmful_cell);

    // 73: let helpful = not harmful
    const DataFlag helpful_test = harmful == 1;

    // 76: observe helpful ~ bernoulli(sigmoid(kindness))
    if (!all(digest.harmful_missing)) {
      digest.helpful_case = select(helpful_test, 0.0, 1.0);
    }

    // 77: response rating ~ gaussian(impression, sd_rating[agent])
    if constexpr (wants(for_responses)) {
      const DataFlag rating_fails_3 = digest.rating_scored && digest.kindness_fails;
      if (any(rating_fails_3)) {
        io.fail(8, rating_fails_3);
      }

      // 11: input rating : Kappa
      if (any(digest.rating_scored)) {
        digest.rating = as_level(rating_cell);
      }
    }

    // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
    if constexpr (wants(for_summaries)) {
      if (io.starts_sequence()) prev_predicted_known = false;
      digest.prev_predicted_known = prev_predicted_known;
      if (io.starts_sequence()) prev_learning_rate_known = false;
      digest.prev_learning_rate_known = prev_learning_rate_known;
      digest.learning_rate_applies = prev_predicted_known && prev_learning_rate_known;

      // 8: input money : real ~ uniform(0, 20)
      const Data money = io.cell(1);
      DataFlag money_missing{};
      if (!all(digest.harmful_missing)) {
        money_missing = is_nan(money);
      }

      // 9: input shocks : 1..20 ~ uniform
      const Data shocks_cell = io.cell(2);

      // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
      DataFlag p_harm_applies{};
      if (!all(digest.harmful_missing)) {
        p_harm_applies = !money_missing && !is_nan(shocks_cell);
      }

      // 18: let implied = mean(normalize([if harmful then p_harm(k) else 1 - p_harm(k) for k in Kappa]))
      const DataFlag implied_applies = !digest.harmful_missing && p_harm_applies;

      // 9: input shocks : 1..20 ~ uniform
      const DataLevel shocks = as_level(shocks_cell);

      // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
      const Data p_harm_sum = 1.0 + number(shocks);
      Array<Data, 11> p_harm;
      for (int kappa = 0; kappa < 11; ++kappa) {
        p_harm(kappa) = sigmoid(100.0 * (p_harm_difference(kappa) * money - kappa_numbers(kappa) * p_harm_sum));
      }

      // 18: let implied = mean(normalize([if harmful then p_harm(k) else 1 - p_harm(k) for k in Kappa]))
      Array<Data, 11> implied_case;
      HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
        implied_case(kappa) = select(helpful_test, p_harm(kappa), 1.0 - p_harm(kappa));
      }
      DataFlag implied_test{};
      if (!all(money_missing)) {
        if (!all(digest.harmful_missing)) {
          implied_test = false;
          HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
            implied_test = implied_test || implied_case(kappa) < 0.0;
          }
        }
      }
      digest.implied_applies_2 = implied_applies && implied_test;
      Data implied_sum = -0.0;
      HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
        implied_sum = implied_sum + implied_case(kappa);
      }
      DataFlag implied_vanishes{};
      if (!all(money_missing)) {
        if (!all(digest.harmful_missing)) {
          implied_vanishes = filter::vanishes(implied_sum);
        }
      }
      digest.implied_applies_3 = implied_applies && implied_vanishes;
      Data implied_sum_2 = -0.0;
      HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
        implied_sum_2 = mul_add(implied_case(kappa), kappa_numbers(kappa), implied_sum_2);
      }
      digest.implied = implied_sum_2 / implied_sum;

      // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
      prev_predicted_known = true;
      prev_learning_rate_known = implied_applies;
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 74: state kindness : real start normal(0, sqrt(0.35)) step diffuse(omega[agent])
    if (io.starts_sequence()) prev_kindness_mean = 0.0;

    // 76: observe helpful ~ bernoulli(sigmoid(kindness))
    Flag learning_rate_fails{};
    if (wants(for_summaries | for_readouts | for_predictions) || !all(digest.harmful_missing)) {
      learning_rate_fails = is_nan(prev_kindness_mean);
    }
    const Flag helpful_fails = !digest.harmful_missing && learning_rate_fails;
    if (any(helpful_fails)) {
      io.fail(4, helpful_fails);
    }

    // 74: state kindness : real start normal(0, sqrt(0.35)) step diffuse(omega[agent])
    if (io.starts_sequence()) prev_kindness_variance = 0.35;
    const Tracked<0b11> kindness_diffusion = exp(omega(digest.agent));
    const Tracked<0b11> kindness_forecast_variance = prev_kindness_variance + kindness_diffusion;

    // 76: observe helpful ~ bernoulli(sigmoid(kindness))
    Tracked<0b11> helpful_forecast{};
    if (wants(for_summaries | for_readouts | for_predictions) || !all(digest.harmful_missing)) {
      helpful_forecast = sigmoid(prev_kindness_mean);
    }
    Tracked<0b11> helpful_product{};
    if (!all(digest.harmful_missing)) {
      helpful_product = helpful_forecast * (1.0 - helpful_forecast);
    }

    // 74: state kindness : real start normal(0, sqrt(0.35)) step diffuse(omega[agent])
    const Tracked<0b11> kindness_shrinkage = 1.0 + kindness_forecast_variance * select(digest.harmful_missing, 0.0,
        helpful_product);
    const Flag kindness_applies = 0.0 < kindness_shrinkage && kindness_shrinkage < infinity;
    if (!all(kindness_applies)) {
      io.fail(5, !kindness_applies, value(kindness_shrinkage) / value(kindness_forecast_variance));
    }
    const Tracked<0b11> kindness_variance = kindness_forecast_variance / kindness_shrinkage;

    // 76: observe helpful ~ bernoulli(sigmoid(kindness))
    Tracked<0b11> helpful_difference{};
    if (!all(digest.harmful_missing)) {
      helpful_difference = digest.helpful_case - helpful_forecast;
    }

    // 74: state kindness : real start normal(0, sqrt(0.35)) step diffuse(omega[agent])
    const Tracked<0b11> kindness_mean = prev_kindness_mean + kindness_variance * select(digest.harmful_missing, 0.0,
        helpful_difference);

    // 79: readout impression = sigmoid(mean(belief(kindness)))
    Tracked<0b11> impression{};
    if (wants(for_summaries | for_readouts | for_predictions) || any(digest.rating_scored)) {
      impression = sigmoid(kindness_mean);
    }

    // 77: response rating ~ gaussian(impression, sd_rating[agent])
    Tracked<0b1111> rating_total{};
    if constexpr (wants(for_responses)) {
      Tracked<0b11> rating_product{};
      if (!all(digest.kindness_fails) || any(digest.rating_scored)) {
        if (wants(for_summaries | for_predictions) || any(digest.rating_scored)) {
          rating_product = 2.0 * impression;
        }
      }
      Flag rating_applies{};
      if (any(digest.rating_scored)) {
        rating_applies = !digest.kindness_fails && !is_finite(rating_product);
      }
      const Flag rating_fails = digest.rating_scored && rating_applies;
      if (any(rating_fails)) {
        io.fail(6, rating_fails, impression);
      }
      Tracked<0b1100> rating_entry{};
      if (!all(digest.kindness_fails) || any(digest.rating_scored)) {
        if (wants(for_summaries | for_predictions) || any(digest.rating_scored)) {
          rating_entry = sd_rating(digest.agent);
        }
      }
      Flag rating_applies_2{};
      if (any(digest.rating_scored)) {
        rating_applies_2 = !digest.kindness_fails && !(0.0 <= rating_entry);
      }
      const Flag rating_fails_2 = digest.rating_scored && rating_applies_2;
      if (any(rating_fails_2)) {
        io.fail(7, rating_fails_2, rating_entry);
      }
      if (!all(digest.kindness_fails) || any(digest.rating_scored)) {
        if (wants(for_summaries | for_predictions) || any(digest.rating_scored)) {
          const Real rating_min = min(max(value(impression), 0.0), 1.0);
          const Tracked<0b11> rating_difference = rating_product - rating_min;
          for (int kappa = 0; kappa < 11; ++kappa) {
            rating_product_2(kappa) = (kappa_numbers(kappa) - rating_min) * (kappa_numbers(kappa) - rating_difference);
          }
          Real rating_smallest = infinity;
          HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
            rating_smallest = min(rating_smallest, value(rating_product_2(kappa)));
          }
          const Tracked<0b1100> rating_ratio = 0.5 / square(select(rating_entry < 1e-100, 1e-100, rating_entry));
          for (int kappa = 0; kappa < 11; ++kappa) {
            rating_product_3(kappa) = (rating_smallest - rating_product_2(kappa)) * rating_ratio;
          }
          for (int kappa = 0; kappa < 11; ++kappa) rating_weights(kappa) = exp(rating_product_3(kappa));
          rating_total = -0.0;
          HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
            rating_total = rating_total + rating_weights(kappa);
          }
        }
      }
    }
    if constexpr (wants(for_scores)) {
      if (any(digest.rating_scored)) {
        io.score.add_share(digest.rating_scored, rating_product_3(digest.rating), rating_total);
      }
    }
    if constexpr (wants(for_summaries)) {
      io.tally(0, digest.rating_scored);
    }
    if constexpr (wants(for_predictions)) {
      Tracked<0b1111> rating_score{};
      if (any(digest.rating_scored)) {
        rating_score = rating_product_3(digest.rating) - log(rating_total);
      }
      io.write(0, select(digest.rating_scored, rating_score, not_a_number));
      Tracked<0b1111> rating_ratio_2{};
      if (!all(digest.kindness_fails)) {
        Tracked<0b1111> rating_sum = -0.0;
        for (int kappa = 0; kappa < 11; ++kappa) {
          rating_sum = mul_add(rating_weights(kappa), kappa_numbers(kappa), rating_sum);
        }
        rating_ratio_2 = rating_sum / rating_total;
      }
      io.write(1, select(digest.kindness_fails, not_a_number, rating_ratio_2));
    }

    // 79: readout impression = sigmoid(mean(belief(kindness)))
    if constexpr (wants(for_readouts)) {
      const Flag impression_fails = is_nan(impression);
      if (any(impression_fails)) {
        io.fail(9, impression_fails);
      }
    }

    // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
    Data learning_rate_sum{};
    Tracked<0b11> learning_rate_sum_2{};
    Tracked<0b11> learning_rate_sum_3{};
    Tracked<0b11> learning_rate_sum_4{};
    Tracked<0b11> learning_rate_sum_5{};
    if constexpr (wants(for_summaries)) {
      if (any(learning_rate_fails)) {
        io.fail(4, learning_rate_fails);
      }
      Tracked<0b11> learning_rate_difference{};
      if (digest.prev_predicted_known) {
        learning_rate_difference = helpful_forecast - prev_predicted;
      }
      const Flag learning_rate_fails_2 = digest.prev_predicted_known && is_nan(learning_rate_difference);
      if (any(learning_rate_fails_2)) {
        io.fail(10, learning_rate_fails_2);
      }
      Flag learning_rate_is_nan{};
      if (any(digest.prev_learning_rate_known)) {
        learning_rate_is_nan = is_nan(prev_learning_rate);
      }
      const Flag learning_rate_fails_3 = digest.prev_learning_rate_known && learning_rate_is_nan;
      if (any(learning_rate_fails_3)) {
        io.fail(11, learning_rate_fails_3);
      }
      if (io.starts_subject()) learning_rate_spread = 0.0;
      if (io.starts_subject()) learning_rate_mean_x = 0.0;
      Tracked<0b11> learning_rate_difference_2{};
      if (any(digest.learning_rate_applies)) {
        learning_rate_difference_2 = prev_learning_rate - learning_rate_mean_x;
      }
      if (io.starts_subject()) learning_rate_count = 0.0;
      if (any(digest.learning_rate_applies)) {
        learning_rate_sum = learning_rate_count + 1.0;
        learning_rate_sum_2 = learning_rate_mean_x + learning_rate_difference_2 / learning_rate_sum;
        learning_rate_sum_4 = learning_rate_spread + learning_rate_difference_2 * (prev_learning_rate -
            learning_rate_sum_2);
      }
      if (io.starts_subject()) learning_rate_covariation = 0.0;
      if (io.starts_subject()) learning_rate_mean_y = 0.0;
      if (any(digest.learning_rate_applies)) {
        learning_rate_sum_3 = learning_rate_mean_y + (learning_rate_difference - learning_rate_mean_y) /
            learning_rate_sum;
        learning_rate_sum_5 = learning_rate_covariation + learning_rate_difference_2 * (learning_rate_difference -
            learning_rate_sum_3);
      }
    }

    // 79: readout impression = sigmoid(mean(belief(kindness)))
    if constexpr (wants(for_readouts)) {
      io.write(0, impression);
    }

    // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
    if constexpr (wants(for_summaries)) {
      learning_rate_spread = select(digest.learning_rate_applies, learning_rate_sum_4, learning_rate_spread);
      learning_rate_covariation = select(digest.learning_rate_applies, learning_rate_sum_5, learning_rate_covariation);
      learning_rate_count = select(digest.learning_rate_applies, learning_rate_sum, learning_rate_count);
      learning_rate_mean_x = select(digest.learning_rate_applies, learning_rate_sum_2, learning_rate_mean_x);
      learning_rate_mean_y = select(digest.learning_rate_applies, learning_rate_sum_3, learning_rate_mean_y);
    }

    // 74: state kindness : real start normal(0, sqrt(0.35)) step diffuse(omega[agent])
    prev_kindness_mean = kindness_mean;
    prev_kindness_variance = kindness_variance;

    // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
    if constexpr (wants(for_summaries)) {
      prev_predicted = select(learning_rate_fails, not_a_number, helpful_forecast);
      prev_learning_rate = select(learning_rate_fails || digest.implied_applies_2 || digest.implied_applies_3,
          not_a_number, digest.implied - helpful_forecast);
    }
  }

  // After the last row.
  void summarise(auto& io) {
    // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
    if constexpr (wants(for_summaries)) {
      const Flag learning_rate_test = learning_rate_spread <= 1e-26 * (learning_rate_count *
          square(learning_rate_mean_x));
      const Tracked<0b11> learning_rate = learning_rate_covariation / learning_rate_spread;
      const Flag learning_rate_fails_4 = !learning_rate_test && is_nan(learning_rate);
      if (any(learning_rate_fails_4)) {
        io.fail(12, learning_rate_fails_4);
      }
      io.summarise(0, select(learning_rate_test, not_a_number, learning_rate));
    }
  }
};

// Draws inputs and responses.
template <class Setup>
struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);

  static constexpr Array<double, 2> agent_numbers{{0.3, 0.7}};

  static constexpr Array<double, 11> kappa_numbers{{0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0}};

  // Carried from row to row.
  Tracked<0b11> prev_kindness_mean;
  Tracked<0b11> prev_kindness_variance;
  Tracked<0b11> last_true_kindness;

  // Kept between stages, or too large for the stack.
  Array<Tracked<0b11>, 2> omega;
  Array<Tracked<0b1100>, 2> sd_rating;
  Array<Tracked<0b11>, 11> rating_product_2;
  Array<Tracked<0b1111>, 11> rating_weights;
  Array<Tracked<0b1111>, 11> rating_ratio_2;

  // What each row's data comes to.
  struct Digest {
    DataFlag kindness_fails;
    DataLevel agent;
    Data model_case;
    Data money;
    DataFlag money_missing;
    DataFlag shocks_missing;
    DataLevel shocks;
    DataFlag harmful_missing;
    DataLevel harmful;
    Data harmful_entry;
    Data p_harm_difference;
    DataLevel rating;
    DataFlag rating_test;
    DataFlag drawn_rating_known;
  };

  struct Tape {};

  // Once for each set of parameters.
  void prepare(auto& io) {
    // 70: param omega : real[Agent] in [-8, 2] = -3
    for (int agent_2 = 0; agent_2 < 2; ++agent_2) omega(agent_2) = variable<Tracked<0b11>>(io, agent_2);

    // 71: param sd_rating : real[Agent] in [0.05, 1] = 0.2
    for (int agent_2 = 0; agent_2 < 2; ++agent_2) {
      sd_rating(agent_2) = variable<Tracked<0b1100>>(io, 2 + agent_2);
    }
  }

  // On each row, from the data alone.
  void digest_row(auto& io, Digest& digest) {
    // 7: input agent : Agent
    const Data agent_cell = io.cell(0);
    digest.kindness_fails = is_nan(agent_cell);
    digest.agent = as_level(agent_cell);
    digest.model_case = select(digest.kindness_fails, not_a_number, number(digest.agent));

    // 8: input money : real ~ uniform(0, 20)
    digest.money = io.cell(1);
    digest.money_missing = is_nan(digest.money);

    // 9: input shocks : 1..20 ~ uniform
    const Data shocks_cell = io.cell(2);
    digest.shocks_missing = is_nan(shocks_cell);
    digest.shocks = as_level(shocks_cell);

    // 10: input harmful : bool ~ bernoulli(p_harm(agent))
    digest.harmful_entry = agent_numbers(digest.agent);

    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    digest.p_harm_difference = 1.0 - digest.harmful_entry;

    // 10: input harmful : bool ~ bernoulli(p_harm(agent))
    const Data harmful_cell = io.cell(3);
    digest.harmful_missing = is_nan(harmful_cell);
    digest.harmful = as_level(harmful_cell);

    // 74: state kindness : real start normal(0, sqrt(0.35)) step diffuse(omega[agent])
    if (any(digest.kindness_fails)) {
      io.fail(3, digest.kindness_fails);
    }

    // 11: input rating : Kappa
    const Data rating_cell = io.cell(4);
    const DataFlag rating_missing = is_nan(rating_cell);

    // 77: response rating ~ gaussian(impression, sd_rating[agent])
    digest.rating_test = !io.has_column(4) || !rating_missing;
    const DataFlag rating_fails_3 = digest.rating_test && digest.kindness_fails;
    if (any(rating_fails_3)) {
      io.fail(8, rating_fails_3);
    }
    digest.drawn_rating_known = digest.rating_test || !rating_missing;

    // 11: input rating : Kappa
    if (any(digest.drawn_rating_known)) {
      digest.rating = as_level(rating_cell);
    }
  }

  // On each row.
  void row(auto& io, const Digest& digest, Tape& tape) {
    // 7: input agent : Agent
    io.write(0, digest.model_case);

    // 8: input money : real ~ uniform(0, 20)
    const DataFlag drawn_money_known = io.comes_from(1, InputSource::task) || !digest.money_missing;
    const Real money_entry = io.uniform(3, 0);
    const Real drawn_money = io.comes_from(1, InputSource::task) ? Real(20.0 * money_entry) : Real(digest.money);
    io.write(1, select(drawn_money_known, drawn_money, not_a_number));

    // 9: input shocks : 1..20 ~ uniform
    const DataFlag drawn_shocks_known = io.comes_from(2, InputSource::task) || !digest.shocks_missing;
    Level shocks_level{};
    if (io.comes_from(2, InputSource::task)) {
      const Real shocks_entry = io.uniform(6, 0);
      shocks_level = pick<20>(shocks_entry, [&]([[maybe_unused]] int i) { return 0.05; });
    }
    const Level drawn_shocks = select(io.comes_from(2, InputSource::task), shocks_level, digest.shocks);
    io.write(2, select(drawn_shocks_known, number(drawn_shocks), not_a_number));

    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    DataFlag p_harm_applies{};
    Real p_harm_product{};
    if (io.comes_from(3, InputSource::task)) {
      p_harm_applies = !digest.kindness_fails && drawn_money_known && (!digest.kindness_fails && drawn_shocks_known);
      p_harm_product = 100.0 * (digest.p_harm_difference * drawn_money - digest.harmful_entry * (1.0 +
          number(drawn_shocks)));

      // 10: input harmful : bool ~ bernoulli(p_harm(agent))
      const Flag harmful_fails = io.comes_from(3, InputSource::task) && (p_harm_applies && is_nan(p_harm_product));
      if (any(harmful_fails)) {
        io.fail(17, harmful_fails);
      }
    }
    const DataFlag drawn_harmful_known = io.comes_from(3, InputSource::task) ? p_harm_applies :
        DataFlag(!digest.harmful_missing);
    Level drawn_harmful{};
    if (any(drawn_harmful_known)) {
      Level harmful_level{};
      if (io.comes_from(3, InputSource::task)) {
        Array<Real, 2> harmful_sigmoid;
        HUNCH_UNROLL for (int j = 0; j < 2; ++j) {
          harmful_sigmoid(j) = sigmoid((2.0 * number(j) - 1.0) * p_harm_product);
        }
        const Real harmful_entry_2 = io.uniform(9, 0);
        harmful_level = pick<2>(harmful_entry_2, [&]([[maybe_unused]] int j) { return harmful_sigmoid(j); });
      }
      drawn_harmful = select(io.comes_from(3, InputSource::task), harmful_level, digest.harmful);
    }
    io.write(3, select(drawn_harmful_known, number(drawn_harmful), not_a_number));

    // 74: state kindness : real start normal(0, sqrt(0.35)) step diffuse(omega[agent])
    if (io.starts_sequence()) prev_kindness_mean = 0.0;

    // 76: observe helpful ~ bernoulli(sigmoid(kindness))
    Flag helpful_is_nan{};
    if (any(drawn_harmful_known)) {
      helpful_is_nan = is_nan(prev_kindness_mean);
    }
    const Flag helpful_fails = drawn_harmful_known && helpful_is_nan;
    if (any(helpful_fails)) {
      io.fail(4, helpful_fails);
    }

    // 74: state kindness : real start normal(0, sqrt(0.35)) step diffuse(omega[agent])
    if (io.starts_sequence()) prev_kindness_variance = 0.35;
    const Tracked<0b11> kindness_entry = omega(digest.agent);
    const Tracked<0b11> kindness_diffusion = exp(kindness_entry);
    const Tracked<0b11> kindness_forecast_variance = prev_kindness_variance + kindness_diffusion;

    // 76: observe helpful ~ bernoulli(sigmoid(kindness))
    Tracked<0b11> helpful_forecast{};
    Tracked<0b11> helpful_product{};
    if (any(drawn_harmful_known)) {
      helpful_forecast = sigmoid(prev_kindness_mean);
      helpful_product = helpful_forecast * (1.0 - helpful_forecast);
    }

    // 74: state kindness : real start normal(0, sqrt(0.35)) step diffuse(omega[agent])
    const Tracked<0b11> kindness_shrinkage = 1.0 + kindness_forecast_variance * select(drawn_harmful_known,
        helpful_product, 0.0);
    const Flag kindness_applies = 0.0 < kindness_shrinkage && kindness_shrinkage < infinity;
    if (!all(kindness_applies)) {
      io.fail(5, !kindness_applies, value(kindness_shrinkage) / value(kindness_forecast_variance));
    }
    const Tracked<0b11> kindness_variance = kindness_forecast_variance / kindness_shrinkage;

    // 76: observe helpful ~ bernoulli(sigmoid(kindness))
    Tracked<0b11> helpful_difference{};
    if (any(drawn_harmful_known)) {
      helpful_difference = select(drawn_harmful == 1, 0.0, 1.0) - helpful_forecast;
    }

    // 74: state kindness : real start normal(0, sqrt(0.35)) step diffuse(omega[agent])
    const Tracked<0b11> kindness_mean = prev_kindness_mean + kindness_variance * select(drawn_harmful_known,
        helpful_difference, 0.0);

    // 79: readout impression = sigmoid(mean(belief(kindness)))
    Tracked<0b11> impression{};
    Tracked<0b11> rating_product{};
    Flag rating_applies{};
    if (any(digest.rating_test)) {
      if (!all(digest.kindness_fails) || any(digest.drawn_rating_known)) {
        impression = sigmoid(kindness_mean);

        // 77: response rating ~ gaussian(impression, sd_rating[agent])
        rating_product = 2.0 * impression;
      }
      rating_applies = !digest.kindness_fails && !is_finite(rating_product);
    }
    const Flag rating_fails = digest.rating_test && rating_applies;
    if (any(rating_fails)) {
      io.fail(6, rating_fails, impression);
    }
    Tracked<0b1100> rating_entry{};
    Flag rating_applies_2{};
    if (any(digest.rating_test)) {
      if (!all(digest.kindness_fails) || any(digest.drawn_rating_known)) {
        rating_entry = sd_rating(digest.agent);
      }
      rating_applies_2 = !digest.kindness_fails && !(0.0 <= rating_entry);
    }
    const Flag rating_fails_2 = digest.rating_test && rating_applies_2;
    if (any(rating_fails_2)) {
      io.fail(7, rating_fails_2, rating_entry);
    }
    Level drawn_rating{};
    if (any(digest.drawn_rating_known)) {
      Level rating_level{};
      if (any(digest.rating_test)) {
        const Real rating_min = min(max(value(impression), 0.0), 1.0);
        const Tracked<0b11> rating_difference = rating_product - rating_min;
        for (int kappa = 0; kappa < 11; ++kappa) {
          rating_product_2(kappa) = (kappa_numbers(kappa) - rating_min) * (kappa_numbers(kappa) - rating_difference);
        }
        Real rating_smallest = infinity;
        HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
          rating_smallest = min(rating_smallest, value(rating_product_2(kappa)));
        }
        const Tracked<0b1100> rating_ratio = 0.5 / square(select(rating_entry < 1e-100, 1e-100, rating_entry));
        for (int kappa = 0; kappa < 11; ++kappa) {
          rating_weights(kappa) = exp((rating_smallest - rating_product_2(kappa)) * rating_ratio);
        }
        Tracked<0b1111> rating_total = -0.0;
        HUNCH_UNROLL for (int kappa = 0; kappa < 11; ++kappa) {
          rating_total = rating_total + rating_weights(kappa);
        }
        for (int kappa = 0; kappa < 11; ++kappa) {
          rating_ratio_2(kappa) = rating_weights(kappa) / rating_total;
        }
        const Real rating_entry_2 = io.uniform(14, 0);
        rating_level = pick<11>(rating_entry_2, [&]([[maybe_unused]] int kappa) { return rating_ratio_2(kappa); });
      }
      drawn_rating = select(digest.rating_test, rating_level, digest.rating);
    }

    // 11: input rating : Kappa
    io.write(4, select(digest.drawn_rating_known, number(drawn_rating), not_a_number));

    // 74: state kindness : real start normal(0, sqrt(0.35)) step diffuse(omega[agent])
    const Real kindness_entry_2 = io.normal(15, 0);
    if (io.starts_sequence()) last_true_kindness = 0.5916079783099616 * kindness_entry_2;
    const Real kindness_entry_3 = io.normal(16, 0);
    const Tracked<0b11> true_kindness = last_true_kindness + exp(0.5 * kindness_entry) * kindness_entry_3;
    io.write(5, true_kindness);
    last_true_kindness = true_kindness;
    prev_kindness_mean = kindness_mean;
    prev_kindness_variance = kindness_variance;
  }
};

// What the kernel's drivers need to know.
struct Model {
  template <class Setup>
  using Running = Either<Setup::purpose == Purpose::simulate, Simulator<Setup>, Observer<Setup>>;
  static constexpr Sizes sizes{.columns = 5, .params = 4, .responses = 1, .readouts = 1, .states = 1};
  static constexpr Footprint footprints[]{{33, 62}, {143, 214}, {33, 106}, {0, 18}, {33, 65}};
};

}  // namespace
}  // namespace hunch::kernel

HUNCH_DEFINE_ENTRY(hunch::kernel::Model)
