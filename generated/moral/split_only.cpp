// The observer of moral.hunch:split_only, as hunch generates it. Edit the model, not this file.
#include "runtime/kernel/kernels.hpp"

namespace hunch::kernel { namespace {
constexpr Axis<0, 3> Person; constexpr Axis<1, 11> Kappa; constexpr Axis<2, 5> Situation; constexpr Axis<3, 11> intent;
constexpr Axis<4, 5> prev_situation; constexpr Axis<5, 11> prev_intent; constexpr Axis<6, 5> Other_situation;
constexpr auto person_numbers = constants<Person>({{0.0, 0.5, 1.0}});
constexpr auto kappa_numbers = constants<Kappa>({{0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0}});
constexpr auto situation_numbers = constants<Situation>({{-2.0, -1.0, 0.0, 1.0, 2.0}});
namespace site { enum { prevalence_bad_prior, prevalence_empty_prior, disposition_bad_prior = 4,
    disposition_empty_prior, circumstance_bad_prior = 8, circumstance_empty_prior, kappa_bad_sd = 13, row_impossible,
    rating_negative_entry, rating_bad_sum, rating_underflow, p_person_nan, impression_nan, predicted_nan,
    learning_rate_failed_earlier, learning_rate_nan, learning_rate_nan_b, prevalence_empty_row = 25,
    disposition_empty_row = 27, circumstance_empty_row = 29, joint_underflow }; }
namespace column { enum { money = 1, shocks, harmful, rating }; }
namespace param { enum { psi_bad, psi_ext, sd_obs }; }
namespace response { enum { rating }; }
namespace output { enum { rating_score, learning_rate = 0, p_person = 0, rating_mean, impression = 3 }; }

template <class Setup> struct Observer : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  using Score = Tracked<0b111>;
  static constexpr Episodes episodes = Episodes::learned_from;
  static constexpr bool sweeps = true;
  struct Carried {
    Over<Tracked<0b111>, Person> prevalence;
    Over<Tracked<0b111>, Person, Kappa> disposition;
    Over<Tracked<0b111>, Person, Situation> circumstance;
    Over<Tracked<0b111>, Person, intent, Situation> joint;
    Level predicted;
    bool predicted_known;
    Flag predicted_failed;
    Real delayed;
    DataFlag delayed_known, seen_in_episode;
    summary::Slope<Real> learning_rate;
    underflow::Loss<Real> loss;
    Over<Real, Person, intent, Situation> loss_by_cell;
  } past;
  struct RowData {
    Only<wants(for_responses), DataLevel> rating;
    Over<Data, Kappa> harmful_likelihood;
    Only<wants(for_responses), DataFlag> rating_scored;
    Only<wants(for_summaries), bool> past_predicted_known;
    Only<wants(for_summaries), DataFlag> past_delayed_known, learning_rate_condition, learning_rate_condition_b,
        learning_rate_condition_c;
    DataFlag seen_in_episode;
    Only<wants(for_summaries), Data> implied;
  };
  struct Tape {
    Over<Tracked<0b100>, intent, Situation> likelihood;
    Over<Tracked<0b111>, Person, intent, Situation> joint;
    Tracked<0b111> inverse_total;
    Real scale;
  };
  Over<Tracked<0b1>, Person> prevalence_prior;
  Over<Flag, Person> prevalence_present;
  Over<Tracked<0b111>, Person> prevalence, posterior_person, prevalence_uses, prevalence_after, posterior_person_b;
  Over<Const, Person, Kappa> disposition_prior;
  Flaw<Const> disposition_bad_prior;
  bool disposition_empty_prior;
  Over<bool, Person, Kappa> disposition_present;
  Over<Tracked<0b111>, Person, Kappa> disposition, disposition_mean, disposition_uses, disposition_after;
  Over<Const, Person, Situation> pressures;
  Over<Tracked<0b10>, Person, Situation> circumstance_prior;
  Over<Flag, Person, Situation> circumstance_present;
  Over<Tracked<0b111>, Person, Situation> circumstance, person_start_times_situation_start, posterior_person_situation,
      circumstance_uses, circumstance_after;
  Over<Tracked<0b111>, Person, intent, Situation> start, future_times_joint;
  Over<Tracked<0b111>, Person, intent, prev_situation> past_joint_moved_in_prev_intent;
  Over<Const, intent, Situation, Kappa> kappa_closeness;
  Over<Tracked<0b100>, intent, Situation, Kappa> kappa_weights, kappa_chance;
  Over<Const, Kappa> one_minus_kappa_numbers;
  Over<Tracked<0b111>, intent> belief_intent_weights, posterior_intent;
  Tracked<0b111> joint_total;
  Only<wants(for_responses), Over<Tracked<0b111>, Kappa>> p_rating;
  Only<wants(for_summaries), Over<Tracked<0b111>, intent>> start_intent, prior_intent_weights, forecast_intent;
  Only<wants(for_summaries), Over<Tracked<0b111>, prev_intent>> past_joint_total_by_prev_intent;
  Over<Tracked<0b111>, intent, Situation> from_next_row, future, from_here_on;
  Over<Tracked<0b111>, prev_intent, Situation> from_here_on_moved_in_intent;
  Over<Tracked<0b111>, Person, intent> posterior_person_intent;
  Over<Tracked<0b111>, Situation> posterior_situation;
  Over<Real, Person, intent, prev_situation> lost_before_moved_in_prev_intent;
  Over<Real, Person, intent, Situation> lost_after;
  Only<wants(for_summaries), Over<Const, Kappa>> one_minus_kappa_numbers_b;

  void set_constants(auto& io) {
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    // 38:     rate eta(p) retain 1 - eta(p) toward 0 outer
    const Over<Const, Person, Kappa> disposition_closeness = gaussian::closeness<Kappa>(kappa_numbers, person_numbers,
        0.0, 1.0);
    const Over<Const, Person, Kappa> disposition_weights = exp(disposition_closeness *
        gaussian::sharpness(where(Person == 1, 0.2, 0.1)));
    disposition_prior = categorical::normalized<Kappa>(disposition_weights);
    disposition_bad_prior = any_of<Person, Kappa>(dirichlet::bad_prior(disposition_prior));
    disposition_empty_prior = any_of<Person>(vanishes(sum<Kappa>(disposition_prior)));
    disposition_present = 0.0 < disposition_prior;
    // 33: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    const Over<Const, Person, Situation> pressures_weights = (1.0 - person_numbers) *
        where(0.0 < situation_numbers, 1.0, 0.0) + person_numbers * where(situation_numbers < 0.0, 1.0, 0.0);
    pressures = categorical::normalized<Situation>(pressures_weights);
    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    const Over<Const, Situation> kappa_term = 0.15 * situation_numbers;
    kappa_closeness = gaussian::closeness<Kappa>(kappa_numbers, kappa_numbers(intent) + kappa_term, 0.0, 1.0);
    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    one_minus_kappa_numbers = 1.0 - kappa_numbers;
    if constexpr (wants(for_summaries)) one_minus_kappa_numbers_b = 1.0 - kappa_numbers;
  }

  void prepare(auto& io) {
    const Tracked<0b1> psi_bad = parameter<Tracked<0b1>>(io, param::psi_bad);
    const Tracked<0b10> psi_ext = parameter<Tracked<0b10>>(io, param::psi_ext);
    const Tracked<0b100> sd_obs = parameter<Tracked<0b100>>(io, param::sd_obs);
    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 36:     rate 0.1 retain 0.75 toward 0
    prevalence_prior = entries<Person>(psi_bad, 0.0, 1.0 - psi_bad);
    check(io, site::prevalence_bad_prior, any_of<Person>(dirichlet::bad_prior(prevalence_prior)));
    check(io, site::prevalence_empty_prior, vanishes(sum<Person>(prevalence_prior)));
    prevalence_present = 0.0 < prevalence_prior;
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    check(io, site::disposition_bad_prior, disposition_bad_prior);
    check(io, site::disposition_empty_prior, disposition_empty_prior);
    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    // 40:     rate 0.1 retain 0.9 toward 0 outer
    const Over<Tracked<0b10>, Situation> circumstance_term = (1.0 - psi_ext) * moves::point(Situation, 2);
    circumstance_prior = psi_ext * pressures + circumstance_term;
    check(io, site::circumstance_bad_prior, any_of<Person, Situation>(dirichlet::bad_prior(circumstance_prior)));
    check(io, site::circumstance_empty_prior, any_of<Person>(vanishes(sum<Situation>(circumstance_prior))));
    circumstance_present = 0.0 < circumstance_prior;
    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    check(io, site::kappa_bad_sd, gaussian::bad_sd(sd_obs));
    kappa_weights = exp(kappa_closeness * gaussian::sharpness(sd_obs));
    kappa_chance = categorical::normalized<Kappa>(kappa_weights);
  }

  void read_row(auto& io, RowData& data) {
    DataFlag rating_known{};
    if constexpr (wants(for_responses)) {
      rating_known = is_known(read(io, column::rating));
      data.rating = as_level(read(io, column::rating));
      if constexpr (wants(for_summaries)) {
        if (io.starts_sequence()) past.predicted_known = false;
        data.past_predicted_known = past.predicted_known;
        if (io.starts_sequence()) past.delayed_known = false;
        data.past_delayed_known = past.delayed_known;
        // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
        data.learning_rate_condition = past.predicted_known && past.delayed_known;
        past.predicted_known = true;
      }
    }
    const auto harmful_known = is_known(read(io, column::harmful));
    const DataLevel harmful = as_level(read(io, column::harmful));
    const Data money = read(io, column::money);
    const DataLevel shocks = as_level(read(io, column::shocks));
    if (io.starts_episode()) past.seen_in_episode = false;
    DataFlag money_known_and_shocks_known{};
    if (any(harmful_known)) {
      const auto money_known = is_known(money);
      DataFlag shocks_known{};
      if (any(money_known)) shocks_known = is_known(read(io, column::shocks));
      // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
      money_known_and_shocks_known = money_known && shocks_known;
    }
    const Data shocks_number = 1.0 + position(shocks);
    Over<Data, Kappa> implied_weights{};
    Data implied_weights_total{};
    if constexpr (wants(for_summaries)) {
      const Over<Data, Kappa> p_harm = sigmoid(100.0 * (one_minus_kappa_numbers_b * money - kappa_numbers *
          shocks_number));
      // 18: let implied = mean(normalize([if harmful then p_harm(k) else 1 - p_harm(k) for k in Kappa]))
      implied_weights = where(harmful == 1, p_harm, 1.0 - p_harm);
      implied_weights_total = sum<Kappa>(implied_weights);
      data.implied = sum<Kappa>(implied_weights * kappa_numbers) / implied_weights_total;
    }
    // 48: observe harmful ~ bernoulli(p_harm(kappa))
    const auto harmful_seen = harmful_known && money_known_and_shocks_known;
    data.harmful_likelihood = where(harmful_seen, sigmoid(bernoulli::sign(harmful) *
        (100.0 * (one_minus_kappa_numbers * money - kappa_numbers * shocks_number))), 1.0);
    // 49: response rating ~ 0.99 * belief(intent) + 0.01 * uniform
    if constexpr (wants(for_responses)) data.rating_scored = rating_known && !io.held_out();
    // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
    if constexpr (wants(for_summaries)) {
      data.learning_rate_condition_b = harmful_seen &&
          is_flawed(any_of<Kappa>(categorical::negative_weight(implied_weights)));
      data.learning_rate_condition_c = harmful_seen && is_flawed(bad_total(implied_weights_total));
      past.delayed_known = harmful_seen;
    }
    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    data.seen_in_episode = past.seen_in_episode || harmful_seen;
    past.seen_in_episode = data.seen_in_episode;
  }

  void begin_episode(auto& io) {
    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    prevalence = where(io.in_first_episode(), prevalence_prior, past.prevalence);
    // 43: state person : Person start prevalence
    const Over<Tracked<0b111>, Person> prevalence_mean = categorical::normalized<Person>(prevalence);
    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    circumstance = where(io.in_first_episode(), circumstance_prior, past.circumstance);
    // 45: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    const Over<Tracked<0b111>, Person> circumstance_total_by_person = sum<Situation>(circumstance);
    // Predict.
    person_start_times_situation_start = prevalence_mean * (circumstance / circumstance_total_by_person);
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    disposition = where(io.in_first_episode(), disposition_prior, past.disposition);
    // 44: state intent : Kappa start disposition(person) step walk(prev(intent), 0.001)
    disposition_mean = categorical::normalized<Kappa>(disposition);
    // Predict.
    start = person_start_times_situation_start * disposition_mean(Person, intent);
    if constexpr (wants(for_summaries)) start_intent = sum<Person>(prevalence_mean * disposition_mean(Person, intent));
  }

  void row(auto& io, const RowData& data, Tape& tape) {
    if constexpr (wants(for_summaries)) {
      if (io.starts_sequence()) past.predicted_failed = false;
      if (io.starts_subject()) past.learning_rate = summary::Slope<Real>{};
      // Predict.
      if (!io.starts_episode()) past_joint_total_by_prev_intent =
          sum<Person, prev_situation>(past.joint(Person, prev_intent, prev_situation));
    }
    if (!io.starts_episode()) past_joint_moved_in_prev_intent =
        filter::walk<prev_intent>(past.joint(Person, prev_intent, prev_situation), intent, 0.999, 0.0005);
    Flag predicted_nan{};
    Real predicted_number{};
    if constexpr (wants(for_summaries)) {
      prior_intent_weights = where(io.starts_episode(), start_intent,
          filter::walk<prev_intent>(past_joint_total_by_prev_intent, intent, 0.999, 0.0005));
      // 53: let predicted = argmax(forecast(intent))
      forecast_intent = categorical::normalized<intent>(prior_intent_weights);
      predicted_nan = any_of<Kappa>(is_nan(forecast_intent(Kappa)));
      const Level predicted = argmax<Kappa>(forecast_intent(Kappa));
      // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
      predicted_number = kappa_numbers(predicted);
      const auto learning_rate_so_far = summary::add(past.learning_rate, data.learning_rate_condition && io.live(),
          predicted_number - kappa_numbers(past.predicted), past.delayed);
      past.learning_rate = learning_rate_so_far;
      past.predicted = predicted;
    }
    // Condition on the observations, and rescale.
    tape.likelihood = sum<Kappa>(kappa_chance * data.harmful_likelihood);
    tape.joint = filter::condition(where(io.starts_episode(), start,
        filter::walk<prev_situation>(past_joint_moved_in_prev_intent, Situation, 0.999, 0.0005)), tape.likelihood);
    // 49: response rating ~ 0.99 * belief(intent) + 0.01 * uniform
    belief_intent_weights = sum<Person, Situation>(tape.joint);
    joint_total = sum<intent>(belief_intent_weights);
    Tracked<0b111> own_p_rating{};
    if constexpr (wants(for_responses)) {
      if (wants(for_summaries | for_predictions) || any(data.rating_scored)) {
        p_rating = 0.99 * (belief_intent_weights(Kappa) / joint_total) + 0.0009090909090909091;
        own_p_rating = p_rating(data.rating);
      }
      if constexpr (wants(for_predictions)) {
        write(io, output::rating_score, or_missing(data.rating_scored, log(own_p_rating)));
        write(io, output::rating_mean, sum<Kappa>(p_rating * kappa_numbers));
      }
    }
    // Condition on the observations, and rescale.
    check(io, site::row_impossible, vanishes(primal(joint_total)));
    tape.scale = filter::scale(primal(joint_total));
    if (!io.ends_episode()) past.joint = tape.joint * tape.scale;
    // 49: response rating ~ 0.99 * belief(intent) + 0.01 * uniform
    if constexpr (wants(for_responses)) {
      if (any(data.rating_scored)) {
        check(io, site::rating_negative_entry, any_of<Kappa>(categorical::negative_weight(primal(p_rating))),
            data.rating_scored);
        check(io, site::rating_bad_sum, categorical::bad_sum(sum<Kappa>(primal(p_rating))), data.rating_scored);
        check(io, site::rating_underflow, Setup::can_underflow && own_p_rating < 1e-280, data.rating_scored);
      }
    }
    if constexpr (wants(for_scores)) if (any(data.rating_scored)) io.score.add_log(data.rating_scored, own_p_rating);
    if constexpr (wants(for_responses)) io.tally(response::rating, data.rating_scored);
    // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
    if constexpr (wants(for_summaries)) {
      check(io, site::predicted_nan, predicted_nan);
      check(io, site::learning_rate_failed_earlier, past.predicted_failed, data.past_predicted_known);
      check(io, site::learning_rate_nan, is_nan(past.delayed), data.past_delayed_known);
      past.predicted_failed = predicted_nan;
      past.delayed = where(predicted_nan || data.learning_rate_condition_b || data.learning_rate_condition_c,
          not_a_number, data.implied - predicted_number);
    }
    // 51: readout p_person = belief(person)
    if constexpr (wants(for_readouts)) {
      const Over<Tracked<0b111>, Person> belief_person_weights = sum<Situation, intent>(tape.joint);
      const Over<Tracked<0b111>, Person> belief_person = categorical::normalized<Person>(belief_person_weights);
      check(io, site::p_person_nan, any_of<Person>(is_nan(belief_person)));
      write<Person>(io, output::p_person, belief_person);
      // 52: readout impression = mean(belief(intent))
      const Tracked<0b111> impression = sum<Kappa>(belief_intent_weights(Kappa) * kappa_numbers) / joint_total;
      check(io, site::impression_nan, is_nan(impression));
      write(io, output::impression, impression);
    }
    // Bound what underflow may have lost.
    const auto loss = underflow::watch<Person, intent, Situation>(primal(tape.joint), past.loss, tape.scale,
        io.starts_episode());
    if (any(underflow::matters(loss))) {
      lost_before_moved_in_prev_intent = filter::walk<prev_intent>(underflow::lost_before(past.loss,
          past.loss_by_cell(Person, prev_intent, prev_situation)), intent, 0.999, 0.0005);
      lost_after = underflow::lost_after(primal(tape.likelihood) *
          filter::walk<prev_situation>(lost_before_moved_in_prev_intent, Situation, 0.999, 0.0005), tape.scale);
      check(io, site::joint_underflow, underflow::is_too_much(sum<Person, Situation, intent>(lost_after)),
          underflow::matters(loss));
      past.loss_by_cell = lost_after;
    }
    past.loss = loss;
    if (io.ends_episode()) end_episode(io, data, tape);
  }

  HUNCH_INLINE void end_episode(auto& io, const RowData& data, Tape& tape) {
    tape.inverse_total = 1.0 / joint_total;
    // Once the episode is complete, go back over its rows.
    io.sweep_back();
    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    prevalence_after = where(prevalence_present, dirichlet::learn(prevalence,
        where(data.seen_in_episode, prevalence_uses, 0.0), 0.1, 0.75), 0.0);
    check(io, site::prevalence_empty_row, bad_total(sum<Person>(prevalence_after)));
    past.prevalence = prevalence_after;
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    disposition_after = where(disposition_present, dirichlet::learn(disposition,
        where(data.seen_in_episode, disposition_uses, 0.0), where(Person == 1, 0.1, 0.0), where(Person == 1, 0.9, 1.0)),
        0.0);
    check(io, site::disposition_empty_row, any_of<Person>(bad_total(sum<Kappa>(disposition_after))));
    past.disposition = disposition_after;
    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    circumstance_after = where(circumstance_present, dirichlet::learn(circumstance,
        where(data.seen_in_episode, circumstance_uses, 0.0), 0.1, 0.9), 0.0);
    check(io, site::circumstance_empty_row, any_of<Person>(bad_total(sum<Situation>(circumstance_after))));
    past.circumstance = circumstance_after;
  }

  void backward(auto& io, const RowData& data, Tape& tape) {
    if (io.ends_episode()) prevalence_uses = 0.0;
    if (io.ends_episode()) disposition_uses = 0.0;
    if (io.ends_episode()) circumstance_uses = 0.0;
    // The likelihood of the episode's later rows.
    future = where(io.ends_episode(), tape.inverse_total, smoother::rescaled(from_next_row, tape.scale));
    from_here_on = tape.likelihood * future;
    from_here_on_moved_in_intent = filter::walk<intent>(from_here_on, prev_intent, 0.999, 0.0005);
    from_next_row = filter::walk<Other_situation>(from_here_on_moved_in_intent(intent, Other_situation), Situation,
        0.999, 0.0005);
    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    if (io.starts_episode()) {
      future_times_joint = future * tape.joint;
      posterior_person_situation = sum<intent>(future_times_joint);
      posterior_person = sum<Situation>(posterior_person_situation);
      smoother::count<Person>(prevalence_uses, io.starts_episode(), posterior_person, Person);
      // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
      posterior_person_intent = sum<Situation>(future_times_joint);
      posterior_person_b = sum<intent>(posterior_person_intent);
      posterior_intent = sum<Person>(posterior_person_intent);
      smoother::count<Person, Kappa>(disposition_uses, io.starts_episode(),
          posterior_person_b * posterior_intent(Kappa), Person, Kappa);
      // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0)...
      posterior_situation = sum<Person>(posterior_person_situation);
      smoother::count<Person, Situation>(circumstance_uses, io.starts_episode(), posterior_person * posterior_situation,
          Person, Situation);
    }
  }

  void conclude(auto& io) {
    // 19: summary learning_rate = slope(predicted - prev(predicted), prev(implied - predicted))
    if constexpr (wants(for_summaries)) {
      const Real learning_rate = summary::result(past.learning_rate);
      const auto learning_rate_exists = summary::exists(past.learning_rate);
      check(io, site::learning_rate_nan_b, is_nan(learning_rate), learning_rate_exists);
      summarise(io, output::learning_rate, or_missing(learning_rate_exists, learning_rate));
    }
  }
};

struct Model {
  template <class Setup> using Running = Observer<Setup>;
  static constexpr Sizes sizes{.columns = 5, .params = 3, .responses = 1, .readouts = 4, .states = 4};
  static constexpr Footprint footprints[]{{2117, 3652}, {6324, 9921}, {2194, 3772}, {2127, 3661}, {2117, 3653}};
};
}}  // namespace hunch::kernel
HUNCH_DEFINE_ENTRY(hunch::kernel::Model, HUNCH_PURPOSE)
