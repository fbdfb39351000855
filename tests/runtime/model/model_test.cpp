#include "runtime/model/model.hpp"

#include <atomic>
#include <limits>
#include <thread>

#include "runtime/model/error.hpp"
#include "runtime/model/serialise.hpp"
#include "tests/support/catch.hpp"

namespace hunch {
namespace {

constexpr int underflow_site = 0;
constexpr int other_site = 1;

/// Fails at the site that the first parameter names (in wide numbers, the second), and gives the size of the run's pack
/// as its log likelihood. Refuses a pack that does not fit the lanes.
template <Lanes lanes>
bool probe(void* /*workspace*/, kernel::Run* const* runs, int count) {
  const kernel::Series& first = *runs[0]->series;
  for (kernel::Run* run : std::span(runs, count)) {
    if (lanes == Lanes::points && run->series != &first) return false;
    if (run->series->rows > first.rows) return false;
    if (!std::equal(first.marks, first.marks + run->series->rows, run->series->marks)) return false;
    run->fault = {.site = static_cast<int>(run->params[lanes == Lanes::wide ? 1 : 0])};
    run->loglik = lanes == Lanes::wide ? -1 : count;
  }
  return true;
}

struct Probed {
  std::array<std::atomic<int>, lanes_names.size()> fetched{};

  Model model(bool has_estimate = false) {
    ModelInfo info{.name = "m", .params = {{.name = "a"}, {.name = "b"}}, .has_estimate = has_estimate};
    info.sites = {{.underflow = true}, {"m.hunch:1:2", "1 | x\n", "the {} sum is {}", "normalise it"}};
    return {
        info, [this](Purpose, Lanes lanes) {
          const auto index = static_cast<std::size_t>(lanes);
          ++fetched.at(index);
          const std::array probes{probe<Lanes::one>, probe<Lanes::points>, probe<Lanes::subjects>, probe<Lanes::wide>};
          return kernel::Entry{lanes == Lanes::points || lanes == Lanes::subjects ? 3 : 1,
                               []() -> void* { return new int; },
                               [](void* memory) { delete static_cast<int*>(memory); }, probes.at(index)};
        }};
  }
};

std::vector<double> pack_sizes(Lanes lanes, const std::vector<const kernel::Series*>& series) {
  static constexpr std::array<double, 2> healthy{-1, -1};
  std::vector<kernel::Run> runs(series.size(), {.params = healthy.data()});
  for (std::size_t i = 0; i < runs.size(); ++i) runs[i].series = series[i];
  Probed probed;
  Evaluator(probed.model(), Purpose::loglik, lanes).evaluate(runs);
  std::vector<double> sizes(runs.size());
  std::transform(runs.begin(), runs.end(), sizes.begin(), [](const kernel::Run& run) { return run.loglik; });
  return sizes;
}

TEST_CASE("Runs are packed with those that fit their lanes, wherever they stand") {
  const std::array<unsigned char, 3> marks{3, 0, 4};
  const std::array<unsigned char, 3> same = marks;
  const std::array<unsigned char, 3> held_out{3, 8, 4};
  const kernel::Series a{.rows = 3, .marks = marks.data()};
  const kernel::Series b{.rows = 3, .marks = same.data()};
  const kernel::Series c{.rows = 3, .marks = held_out.data()};
  const kernel::Series shorter{.rows = 2, .marks = marks.data()};
  const std::vector series{&a, &b, &c, &a, &shorter, &a, &a, &c};
  CHECK(pack_sizes(Lanes::points, series) == std::vector<double>{3, 1, 2, 3, 1, 3, 1, 2});
  CHECK(pack_sizes(Lanes::subjects, series) == std::vector<double>{3, 3, 2, 3, 1, 2, 2, 2});
  const std::array<unsigned char, 6> twice{3, 0, 4, 2, 0, 4};
  const kernel::Series longer{.rows = 6, .marks = twice.data()};
  CHECK(pack_sizes(Lanes::subjects, {&a, &shorter, &longer}) == std::vector<double>{2, 1, 2});
  CHECK(pack_sizes(Lanes::one, series) == std::vector<double>(8, 1));
  CHECK(pack_sizes(Lanes::points, {}).empty());
}

TEST_CASE("Only a run that underflows is repeated in wide numbers, and a fault there is final") {
  Probed probed;
  Evaluator evaluator(probed.model(), Purpose::loglik, Lanes::points);
  const kernel::Series series;
  const auto outcome = [&](std::array<double, 2> params) {
    kernel::Run run{.series = &series, .params = params.data()};
    evaluator.evaluate({&run, 1});
    return std::pair(run.fault.site, run.loglik);
  };
  CHECK(outcome({other_site, -1}) == std::pair(other_site, 1.0));
  CHECK(probed.fetched[3] == 0);
  CHECK(outcome({underflow_site, -1}) == std::pair(-1, -1.0));
  CHECK(outcome({underflow_site, underflow_site}) == std::pair(underflow_site, -1.0));
  CHECK(probed.fetched[3] == 1);
}

TEST_CASE("A derivative that is NaN repeats a run only if it is wanted") {
  Probed probed;
  Evaluator evaluator(probed.model(), Purpose::gradient, Lanes::points);
  const kernel::Series series;
  const auto is_repeated = [&] {
    const std::array<double, 2> healthy{-1, -1};
    std::array gradient{1.0, std::numeric_limits<double>::quiet_NaN()};
    kernel::Run run{.series = &series, .params = healthy.data(), .gradient = gradient.data()};
    evaluator.evaluate({&run, 1});
    return run.loglik == -1;
  };
  CHECK(is_repeated());
  evaluator.want_slopes({0});
  CHECK_FALSE(is_repeated());
  evaluator.want_slopes({1});
  CHECK(is_repeated());
}

TEST_CASE("An entry point is fetched once, however many threads ask") {
  Probed probed;
  const Model model = probed.model();
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) {
    thread = std::thread([model] {
      model.prefetch(Purpose::gradient, Lanes::points);
      (void)model.entry(Purpose::gradient, Lanes::points);
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(probed.fetched[1] == 1);
}

TEST_CASE("A failure in the background reaches whoever needs the entry point") {
  const Model model({}, [](Purpose, Lanes) -> kernel::Entry { throw Error("no compiler"); });
  model.prefetch(Purpose::loglik, Lanes::one);
  CHECK_THROWS_WITH(model.entry(Purpose::loglik, Lanes::one), "no compiler");
  CHECK_THROWS_WITH(model.entry(Purpose::loglik, Lanes::one), "no compiler");
}

TEST_CASE("Lanes that a model lacks are never asked for") {
  Probed probed;
  CHECK(Evaluator(probed.model(), Purpose::simulate, Lanes::points).width() == 1);
  CHECK(probed.model(true).entry(Purpose::readouts, Lanes::subjects).width == 1);
  CHECK(probed.fetched[0] == 2);
  CHECK(lanes_for({}, 1, 1) == Lanes::one);
  CHECK(lanes_for({}, 100, 1) == Lanes::subjects);
  CHECK(lanes_for({}, 100, 16) == Lanes::points);
  CHECK(lanes_for({.has_estimate = true}, 100, 16) == Lanes::one);
}

TEST_CASE("A fault is explained with its place, value, parameters and hint") {
  Probed probed;
  const std::array<double, 2> params{0.5, 2};
  const kernel::Run run{.params = params.data(), .fault = {.site = other_site, .value = 1.25}};
  CHECK(probed.model().explain(run, "row 7") ==
        "m.hunch:1:2: error: the 1.25 sum is {}\n1 | x\n  where: row 7\n  model: m, with a = 0.5, b = 2\n"
        "  hint: normalise it");
}

TEST_CASE("A model's description survives serialisation, and damage is refused") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  ModelInfo info{.name = "τ", .sources = {{"a b", std::string("x\0y", 3)}}, .episodes_of = 300};
  info.inputs = {{.name = "y", .levels = {{"low", "high"}, {0.1, -2}, true}, .task_reads = {-1, 4}}};
  info.params = {{.lower = -infinity, .prior = PriorInfo{PriorInfo::Family::gamma, 2, 0.5}}, {.free = true}};
  const std::string bytes = serialise(info);
  const ModelInfo back = deserialise(bytes);
  CHECK(serialise(back) == bytes);
  CHECK(back.sources.at(0).text == info.sources[0].text);
  CHECK(back.inputs.at(0).levels.numbers == info.inputs[0].levels.numbers);
  CHECK(back.inputs.at(0).task_reads == info.inputs[0].task_reads);
  CHECK(back.params.at(0).lower == -infinity);
  CHECK(back.params.at(0).prior.value().family == PriorInfo::Family::gamma);
  CHECK(back.episodes_of == 300);
  for (std::size_t size = 0; size < bytes.size(); ++size) CHECK_THROWS_AS(deserialise(bytes.substr(0, size)), Error);
  CHECK_THROWS_AS(deserialise(bytes + "x"), Error);
}

}  // namespace
}  // namespace hunch
