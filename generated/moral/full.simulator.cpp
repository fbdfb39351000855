// The simulator of moral.hunch:full, as hunch generates it. Edit the model, not this file.
#include "runtime/kernel/distributions/uniform.hpp"
#include "runtime/kernel/kernels.hpp"

namespace hunch::kernel { namespace {
constexpr Axis<0, 3> Person; constexpr Axis<1, 11> Kappa; constexpr Axis<2, 5> Situation; constexpr Axis<3, 11> intent;
constexpr Axis<4, 5> prev_situation; constexpr Axis<5, 11> prev_intent; constexpr Axis<6, 2> Agent;
constexpr Axis<7, 20> From1to20; constexpr Axis<8, 2> Bool; constexpr Axis<9, 5> Other_situation;
constexpr auto agent_numbers = constants<Agent>({{0.3, 0.7}});
constexpr auto person_numbers = constants<Person>({{0.0, 0.5, 1.0}});
constexpr auto kappa_numbers = constants<Kappa>({{0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0}});
constexpr auto situation_numbers = constants<Situation>({{-2.0, -1.0, 0.0, 1.0, 2.0}});
namespace site { enum { prevalence_bad_prior, prevalence_empty_prior, disposition_bad_sd = 3, disposition_bad_prior,
    disposition_empty_prior, circumstance_bad_prior = 8, circumstance_empty_prior, kappa_bad_mean = 12, kappa_bad_sd,
    row_impossible, rating_negative_entry, rating_bad_sum, prevalence_empty_row = 25, disposition_empty_row = 27,
    circumstance_empty_row = 29, joint_underflow, harmful_nan = 33, harmful_nan_b }; }
namespace column { enum { agent, money, shocks, harmful, rating, true_person, true_intent, true_situation,
    true_kappa }; }
namespace param { enum { psi_split, psi_bad, psi_ext, sd_obs, sd_int }; }
namespace input { enum { money = 1, shocks, harmful }; }
namespace draw { enum { money_by_task = 3, shocks_by_task = 6, harmful_by_task = 9, harmful_by_model,
    rating_as_response = 14, person_start, intent_start = 17, intent_step, situation_start, situation_step,
    kappa_start }; }

template <class Setup> struct Simulator : Program<Setup> {
  HUNCH_NUMBERS(Setup);
  static constexpr Episodes episodes = Episodes::learned_from;
  static constexpr bool sweeps = true;
  struct Carried {
    Over<Tracked<0b11111>, Person, Kappa> disposition;
    Over<Tracked<0b11111>, Person> prevalence;
    Level true_person, true_intent, true_situation;
    Over<Tracked<0b11111>, Person, Situation> circumstance;
    Over<Tracked<0b11111>, Person, intent, Situation> joint;
    DataFlag seen_in_episode;
    underflow::Loss<Real> loss;
    Over<Real, Person, intent, Situation> loss_by_cell;
  } past;
  struct RowData {
    DataFlag agent_known, money_known, shocks_known, harmful_known, rating_is_due, drawn_rating_known;
    Data position_agent_or_missing, money, agent_number, one_minus_agent_number;
    DataLevel shocks, harmful, rating;
  };
  struct Tape {
    Over<Tracked<0b1000>, intent, Situation> likelihood;
    Over<Tracked<0b11111>, Person, intent, Situation> joint;
    Tracked<0b11111> inverse_total;
    Real scale;
  };
  Over<Const, Person, Kappa> disposition_closeness;
  Over<Tracked<0b10000>, Person, Kappa> disposition_weights, disposition_prior;
  Over<Flag, Person, Kappa> disposition_present;
  Over<Tracked<0b11111>, Person, Kappa> disposition, disposition_mean, disposition_uses, disposition_after;
  Over<Tracked<0b11>, Person> prevalence_prior;
  Over<Flag, Person> prevalence_present;
  Over<Tracked<0b11111>, Person> prevalence, posterior_person, posterior_person_by_person, prevalence_uses,
      prevalence_after;
  Over<Const, Person, Situation> pressures;
  Over<Tracked<0b100>, Person, Situation> circumstance_prior;
  Over<Flag, Person, Situation> circumstance_present;
  Over<Tracked<0b11111>, Person, Situation> circumstance, person_start_times_situation_start,
      posterior_person_situation, circumstance_uses, circumstance_after;
  Tracked<0b1000> kappa_sharpness;
  Over<Tracked<0b11111>, Person, intent, Situation> start, future_times_joint;
  Over<Tracked<0b11111>, Person, intent, prev_situation> past_joint_moved_in_prev_intent;
  Over<Const, intent, Situation, Kappa> kappa_closeness_b;
  Over<Tracked<0b1000>, intent, Situation, Kappa> kappa_weights, kappa_chance;
  Over<Const, Kappa> one_minus_kappa_numbers;
  Over<Real, Kappa> harmful_log_odds_by_kappa, own_p_harmful;
  Over<Tracked<0b11111>, intent> belief_intent_weights, posterior_intent;
  Tracked<0b11111> joint_total;
  Over<Tracked<0b11111>, Kappa> rating_term;
  Over<Tracked<0b11111>, intent, Situation> from_next_row, future, from_here_on;
  Over<Tracked<0b11111>, prev_intent, Situation> from_here_on_moved_in_intent;
  Over<Tracked<0b11111>, Person, intent> posterior_person_intent;
  DataFlag seen_in_episode;
  Over<Tracked<0b11111>, Situation> posterior_situation;
  Over<Real, Person, intent, prev_situation> lost_before_moved_in_prev_intent;
  Over<Real, Person, intent, Situation> lost_after;

  void set_constants(auto& io) {
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    // 38:     rate eta(p) retain 1 - eta(p) toward 0 outer
    disposition_closeness = gaussian::closeness<Kappa>(kappa_numbers, person_numbers, 0.0, 1.0);
    // 33: let pressures(p: Person) : real[Situation] = normalize([(1 - p) * (s > 0) + p * (s < 0) for s in Situation...
    const Over<Const, Person, Situation> pressures_weights = (1.0 - person_numbers) *
        where(0.0 < situation_numbers, 1.0, 0.0) + person_numbers * where(situation_numbers < 0.0, 1.0, 0.0);
    pressures = categorical::normalized<Situation>(pressures_weights);
    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    one_minus_kappa_numbers = 1.0 - kappa_numbers;
    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    const Over<Const, Situation> kappa_term = 0.15 * situation_numbers;
    kappa_closeness_b = gaussian::closeness<Kappa>(kappa_numbers, kappa_numbers(intent) + kappa_term, 0.0, 1.0);
  }

  void prepare(auto& io) {
    const Tracked<0b10000> sd_int = parameter<Tracked<0b10000>>(io, param::sd_int);
    const Tracked<0b1> psi_split = parameter<Tracked<0b1>>(io, param::psi_split);
    const Tracked<0b10> psi_bad = parameter<Tracked<0b10>>(io, param::psi_bad);
    const Tracked<0b100> psi_ext = parameter<Tracked<0b100>>(io, param::psi_ext);
    const Tracked<0b1000> sd_obs = parameter<Tracked<0b1000>>(io, param::sd_obs);
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    const Over<Tracked<0b10000>, Person> disposition_sd = where(Person == 1, sd_int, 0.1);
    check(io, site::disposition_bad_sd, any_of<Person>(gaussian::bad_sd(disposition_sd)));
    const Over<Tracked<0b10000>, Person> disposition_sharpness = gaussian::sharpness(disposition_sd);
    disposition_weights = exp(disposition_closeness * disposition_sharpness);
    disposition_prior = categorical::normalized<Kappa>(disposition_weights);
    check(io, site::disposition_bad_prior, any_of<Person, Kappa>(dirichlet::bad_prior(disposition_prior)));
    check(io, site::disposition_empty_prior, any_of<Person>(vanishes(sum<Kappa>(disposition_prior))));
    disposition_present = 0.0 < disposition_prior;
    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    // 36:     rate 0.1 retain 0.75 toward 0
    prevalence_prior = entries<Person>(psi_split * psi_bad, 1.0 - psi_split, psi_split * (1.0 - psi_bad));
    check(io, site::prevalence_bad_prior, any_of<Person>(dirichlet::bad_prior(prevalence_prior)));
    check(io, site::prevalence_empty_prior, vanishes(sum<Person>(prevalence_prior)));
    prevalence_present = 0.0 < prevalence_prior;
    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    // 40:     rate 0.1 retain 0.9 toward 0 outer
    const Over<Tracked<0b100>, Situation> circumstance_term = (1.0 - psi_ext) * moves::point(Situation, 2);
    circumstance_prior = psi_ext * pressures + circumstance_term;
    check(io, site::circumstance_bad_prior, any_of<Person, Situation>(dirichlet::bad_prior(circumstance_prior)));
    check(io, site::circumstance_empty_prior, any_of<Person>(vanishes(sum<Situation>(circumstance_prior))));
    circumstance_present = 0.0 < circumstance_prior;
    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    const auto kappa_bad_sd = gaussian::bad_sd(sd_obs);
    check(io, site::kappa_bad_sd, kappa_bad_sd, io.is_from_model(input::harmful));
    kappa_sharpness = gaussian::sharpness(sd_obs);
    check(io, site::kappa_bad_sd, kappa_bad_sd);
    kappa_weights = exp(kappa_closeness_b * kappa_sharpness);
    kappa_chance = categorical::normalized<Kappa>(kappa_weights);
  }

  void read_row(auto& io, RowData& data) {
    data.agent_known = is_known(read(io, column::agent));
    const DataLevel agent = as_level(read(io, column::agent));
    data.money = read(io, column::money);
    data.money_known = is_known(data.money);
    data.shocks_known = is_known(read(io, column::shocks));
    data.shocks = as_level(read(io, column::shocks));
    data.harmful_known = is_known(read(io, column::harmful));
    data.harmful = as_level(read(io, column::harmful));
    const auto rating_known = is_known(read(io, column::rating));
    data.rating = as_level(read(io, column::rating));
    data.position_agent_or_missing = or_missing(data.agent_known, position(agent));
    // 10: input harmful : bool ~ bernoulli(p_harm(agent))
    data.agent_number = agent_numbers(agent);
    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    data.one_minus_agent_number = 1.0 - data.agent_number;
    // 49: response rating ~ 0.99 * belief(intent) + 0.01 * uniform
    data.rating_is_due = !io.has_column(column::rating) || rating_known;
    data.drawn_rating_known = data.rating_is_due || rating_known;
  }

  void begin_episode(auto& io) {
    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    prevalence = where(io.in_first_episode(), prevalence_prior, past.prevalence);
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    disposition = where(io.in_first_episode(), disposition_prior, past.disposition);
    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    circumstance = where(io.in_first_episode(), circumstance_prior, past.circumstance);
    // 43: state person : Person start prevalence
    const Over<Tracked<0b11111>, Person> prevalence_mean = categorical::normalized<Person>(prevalence);
    // 45: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    const Over<Tracked<0b11111>, Person> circumstance_total_by_person = sum<Situation>(circumstance);
    // Predict.
    person_start_times_situation_start = prevalence_mean * (circumstance / circumstance_total_by_person);
    // 44: state intent : Kappa start disposition(person) step walk(prev(intent), 0.001)
    disposition_mean = categorical::normalized<Kappa>(disposition);
    // Predict.
    start = person_start_times_situation_start * disposition_mean(Person, intent);
  }

  void row(auto& io, const RowData& data, Tape& tape) {
    if (io.starts_episode()) past.seen_in_episode = false;
    // 7: input agent : Agent
    write(io, column::agent, data.position_agent_or_missing);
    // 8: input money : real ~ uniform(0, 20)
    const auto drawn_money_known = io.is_from_task(input::money) || data.money_known;
    const Real drawn_money = io.is_from_task(input::money) ? Real(uniform::draw(stream(io, draw::money_by_task), 0.0,
        20.0)) : Real(data.money);
    write(io, column::money, or_missing(drawn_money_known, drawn_money));
    // 9: input shocks : 1..20 ~ uniform
    const auto drawn_shocks_known = io.is_from_task(input::shocks) || data.shocks_known;
    const Level drawn_shocks = io.is_from_task(input::shocks) ?
        Level(categorical::draw<From1to20>(0.05, stream(io, draw::shocks_by_task))) : Level(data.shocks);
    write(io, column::shocks, or_missing(drawn_shocks_known, position(drawn_shocks)));
    // 43: state person : Person start prevalence
    const Level true_person = io.starts_episode() ? Level(categorical::draw<Person>(prevalence,
        stream(io, draw::person_start))) : past.true_person;
    write(io, column::true_person, position(true_person));
    past.true_person = true_person;
    // 44: state intent : Kappa start disposition(person) step walk(prev(intent), 0.001)
    const Level true_intent = io.starts_episode() ? Level(categorical::draw<Kappa>(disposition(true_person, Kappa),
        stream(io, draw::intent_start))) : Level(categorical::draw<Kappa>(moves::walk(Kappa, past.true_intent, 0.001,
        11), stream(io, draw::intent_step)));
    write(io, column::true_intent, position(true_intent));
    past.true_intent = true_intent;
    // 45: state situation : Situation start circumstance(person) step walk(prev(situation), 0.001)
    const Level true_situation = io.starts_episode() ? Level(categorical::draw<Situation>(circumstance(true_person,
        Situation), stream(io, draw::situation_start))) : Level(categorical::draw<Situation>(moves::walk(Situation,
        past.true_situation, 0.001, 5), stream(io, draw::situation_step)));
    write(io, column::true_situation, position(true_situation));
    past.true_situation = true_situation;
    // 46: state kappa : Kappa ~ gaussian(intent + 0.15 * situation, sd_obs)
    const Real kappa_centre = kappa_numbers(true_intent) + 0.15 * (position(true_situation) - 2.0);
    const Over<Real, Kappa> kappa_closeness = gaussian::closeness<Kappa>(kappa_numbers, kappa_centre, 0.0, 1.0);
    const Level drawn_kappa_start = categorical::draw<Kappa>(exp(kappa_closeness * kappa_sharpness),
        stream(io, draw::kappa_start));
    write(io, column::true_kappa, position(drawn_kappa_start));
    Stream harmful_by_model_stream{};
    if (io.is_from_model(input::harmful)) {
      check(io, site::kappa_bad_mean, gaussian::bad_mean(kappa_centre));
      // 48: observe harmful ~ bernoulli(p_harm(kappa))
      harmful_by_model_stream = stream(io, draw::harmful_by_model);
    }
    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    const Real drawn_shocks_number = 1.0 + position(drawn_shocks);
    const auto drawn_money_known_and_drawn_shocks_known = drawn_money_known && drawn_shocks_known;
    DataFlag p_harm_condition{};
    Real harmful_log_odds{}, p_harm{};
    if (!io.is_from_model(input::harmful) && io.is_from_task(input::harmful)) {
      harmful_log_odds = 100.0 * (data.one_minus_agent_number * drawn_money - data.agent_number * drawn_shocks_number);
      p_harm = sigmoid(harmful_log_odds);
      DataFlag agent_known_and_drawn_shocks_known{};
      if (any(drawn_money_known)) agent_known_and_drawn_shocks_known = data.agent_known && drawn_shocks_known;
      p_harm_condition = data.agent_known && drawn_money_known && agent_known_and_drawn_shocks_known;
      // 10: input harmful : bool ~ bernoulli(p_harm(agent))
      if (any(drawn_money_known) && any(drawn_shocks_known)) check(io, site::harmful_nan, is_nan(harmful_log_odds),
          !io.is_from_model(input::harmful) && (io.is_from_task(input::harmful) && p_harm_condition));
    }
    // 48: observe harmful ~ bernoulli(p_harm(kappa))
    Real harmful_log_odds_b{}, p_harm_b{};
    DataFlag harmful_condition{};
    if (io.is_from_model(input::harmful)) {
      harmful_condition = !drawn_money_known_and_drawn_shocks_known && io.time() <= 0.0;
      if (!all(harmful_condition)) {
        const Real drawn_kappa_start_number = kappa_numbers(drawn_kappa_start);
        // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
        harmful_log_odds_b = 100.0 * ((1.0 - drawn_kappa_start_number) * drawn_money - drawn_kappa_start_number *
            drawn_shocks_number);
        p_harm_b = sigmoid(harmful_log_odds_b);
        // 10: input harmful : bool ~ bernoulli(p_harm(agent))
        if (any(drawn_money_known) && any(drawn_shocks_known)) check(io, site::harmful_nan_b,
            is_nan(harmful_log_odds_b), io.is_from_model(input::harmful) &&
            (!harmful_condition && drawn_money_known_and_drawn_shocks_known));
      }
    }
    const auto drawn_harmful_known = where(io.is_from_model(input::harmful),
        harmful_condition || drawn_money_known_and_drawn_shocks_known,
        where(io.is_from_task(input::harmful), p_harm_condition, data.harmful_known));
    // 48: observe harmful ~ bernoulli(p_harm(kappa))
    Level drawn_harmful_by_model{};
    if (io.is_from_model(input::harmful) && !all(harmful_condition)) drawn_harmful_by_model =
        categorical::draw<Bool>(where(Bool == 1, p_harm_b, sigmoid(-harmful_log_odds_b)), harmful_by_model_stream);
    const auto harmful_seen = drawn_harmful_known && drawn_money_known_and_drawn_shocks_known;
    // 10: input harmful : bool ~ bernoulli(p_harm(agent))
    const Level drawn_harmful = io.is_from_model(input::harmful) ?
        Level(where(harmful_condition, categorical::draw<Bool>(1.0, harmful_by_model_stream), drawn_harmful_by_model)) :
        Level(io.is_from_task(input::harmful) ? Level(categorical::draw<Bool>(where(Bool == 1, p_harm,
        sigmoid(-harmful_log_odds)), stream(io, draw::harmful_by_task))) : Level(data.harmful));
    write(io, column::harmful, or_missing(drawn_harmful_known, position(drawn_harmful)));
    // 15: let p_harm(k: real) = sigmoid(100 * ((1 - k) * money - k * shocks))
    if (any(harmful_seen)) {
      harmful_log_odds_by_kappa = 100.0 * (one_minus_kappa_numbers * drawn_money - kappa_numbers * drawn_shocks_number);
      // 48: observe harmful ~ bernoulli(p_harm(kappa))
      check(io, site::harmful_nan_b, any_of<Kappa>(is_nan(harmful_log_odds_by_kappa)), harmful_seen);
      own_p_harmful = sigmoid(bernoulli::sign(drawn_harmful) * harmful_log_odds_by_kappa);
    }
    const Over<Real, Kappa> harmful_likelihood = where(harmful_seen, own_p_harmful, 1.0);
    // Predict.
    if (!io.starts_episode()) past_joint_moved_in_prev_intent =
        filter::walk<prev_intent>(past.joint(Person, prev_intent, prev_situation), intent, 0.999, 0.0005);
    // Condition on the observations, and rescale.
    tape.likelihood = sum<Kappa>(kappa_chance * harmful_likelihood);
    tape.joint = filter::condition(where(io.starts_episode(), start,
        filter::walk<prev_situation>(past_joint_moved_in_prev_intent, Situation, 0.999, 0.0005)), tape.likelihood);
    // 49: response rating ~ 0.99 * belief(intent) + 0.01 * uniform
    belief_intent_weights = sum<Person, Situation>(tape.joint);
    joint_total = sum<intent>(belief_intent_weights);
    Level drawn_rating_as_response{};
    if (any(data.rating_is_due)) {
      rating_term = 0.99 * (belief_intent_weights(Kappa) / joint_total) + 0.0009090909090909091;
      drawn_rating_as_response = categorical::draw<Kappa>(rating_term, stream(io, draw::rating_as_response));
    }
    const Level drawn_rating = where(data.rating_is_due, drawn_rating_as_response, data.rating);
    // Condition on the observations, and rescale.
    check(io, site::row_impossible, vanishes(primal(joint_total)));
    tape.scale = filter::scale(primal(joint_total));
    if (!io.ends_episode()) past.joint = tape.joint * tape.scale;
    // 49: response rating ~ 0.99 * belief(intent) + 0.01 * uniform
    if (any(data.rating_is_due)) {
      check(io, site::rating_negative_entry, any_of<Kappa>(categorical::negative_weight(primal(rating_term))),
          data.rating_is_due);
      check(io, site::rating_bad_sum, categorical::bad_sum(sum<Kappa>(primal(rating_term))), data.rating_is_due);
    }
    // 11: input rating : Kappa
    write(io, column::rating, or_missing(data.drawn_rating_known, position(drawn_rating)));
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    seen_in_episode = past.seen_in_episode || harmful_seen;
    past.seen_in_episode = seen_in_episode;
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
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    disposition_after = where(disposition_present, dirichlet::learn(disposition,
        where(seen_in_episode, disposition_uses, 0.0), where(Person == 1, 0.1, 0.0), where(Person == 1, 0.9, 1.0)),
        0.0);
    check(io, site::disposition_empty_row, any_of<Person>(bad_total(sum<Kappa>(disposition_after))));
    past.disposition = disposition_after;
    // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
    prevalence_after = where(prevalence_present, dirichlet::learn(prevalence,
        where(seen_in_episode, prevalence_uses, 0.0), 0.1, 0.75), 0.0);
    check(io, site::prevalence_empty_row, bad_total(sum<Person>(prevalence_after)));
    past.prevalence = prevalence_after;
    // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0))
    circumstance_after = where(circumstance_present, dirichlet::learn(circumstance,
        where(seen_in_episode, circumstance_uses, 0.0), 0.1, 0.9), 0.0);
    check(io, site::circumstance_empty_row, any_of<Person>(bad_total(sum<Situation>(circumstance_after))));
    past.circumstance = circumstance_after;
  }

  void backward(auto& io, const RowData& data, Tape& tape) {
    if (io.ends_episode()) disposition_uses = 0.0;
    if (io.ends_episode()) prevalence_uses = 0.0;
    if (io.ends_episode()) circumstance_uses = 0.0;
    // The likelihood of the episode's later rows.
    future = where(io.ends_episode(), tape.inverse_total, smoother::rescaled(from_next_row, tape.scale));
    from_here_on = tape.likelihood * future;
    from_here_on_moved_in_intent = filter::walk<intent>(from_here_on, prev_intent, 0.999, 0.0005);
    from_next_row = filter::walk<Other_situation>(from_here_on_moved_in_intent(intent, Other_situation), Situation,
        0.999, 0.0005);
    // 37: table disposition(p: Person) -> Kappa ~ dirichlet(gaussian(p, if p == integrated then sd_int else 0.1))
    if (io.starts_episode()) {
      future_times_joint = future * tape.joint;
      posterior_person_intent = sum<Situation>(future_times_joint);
      posterior_person = sum<intent>(posterior_person_intent);
      posterior_intent = sum<Person>(posterior_person_intent);
      smoother::count<Person, Kappa>(disposition_uses, io.starts_episode(), posterior_person * posterior_intent(Kappa),
          Person, Kappa);
      // 35: table prevalence -> Person ~ dirichlet([psi_split * psi_bad, 1 - psi_split, psi_split * (1 - psi_bad)])
      posterior_person_situation = sum<intent>(future_times_joint);
      posterior_person_by_person = sum<Situation>(posterior_person_situation);
      smoother::count<Person>(prevalence_uses, io.starts_episode(), posterior_person_by_person, Person);
      // 39: table circumstance(p: Person) -> Situation ~ dirichlet(psi_ext * pressures(p) + (1 - psi_ext) * point(0)...
      posterior_situation = sum<Person>(posterior_person_situation);
      smoother::count<Person, Situation>(circumstance_uses, io.starts_episode(),
          posterior_person_by_person * posterior_situation, Person, Situation);
    }
  }
};

struct Model {
  template <class Setup> using Running = Simulator<Setup>;
  static constexpr Sizes sizes{.columns = 5, .params = 5, .responses = 1, .readouts = 4, .states = 4};
};
}}  // namespace hunch::kernel
HUNCH_DEFINE_ENTRY(hunch::kernel::Model, simulate)
