#include "runtime/model/observer.hpp"

#include <cmath>

#include "compiler/check/load.hpp"
#include "compiler/toolchain/build.hpp"
#include "tests/support/catch.hpp"

namespace hunch {
namespace {

Model stepped_model() {
  static const Model model = build_model(load_models_from_text({"stepped.hunch", R"(
    domain Tone = {low: 3, high: 7}
    input tone : Tone
    input gain : real
    input twice : real = 2 * gain
    param mix : real[1..2] in simplex = uniform
    param strength in [0.5, 4] = 1
    episodes of 3
    table heard -> Tone ~ dirichlet(strength)
    state side : bool start [0.5, 0.5] step stay(prev(side), 1)
    input click : bool
    observe tone ~ heard
    observe click ~ bernoulli(if side then 0.75 else 0.25)
    readout p_high = after(heard[high])
    readout p_side = belief(side)[true]
    readout echo = tone
    readout doubled = twice
    readout root = sqrt(gain))"})
                                             .at(0));
  return model;
}

TEST_CASE("an observer computes an input unless its first row names it, and takes a simplex whole") {
  Observer computing(stepped_model());
  Observer told(stepped_model(), {{"mix.1", 0.2}, {"mix.2", 0.8}});
  CHECK(computing.step({{"gain", 4}}).at("doubled").number == 8);
  CHECK_THROWS_WITH(computing.step({{"twice", 1}}), ContainsSubstring("first row did not name it"));
  CHECK(told.step({{"gain", 4}, {"twice", 1}}).at("doubled").number == 1);
  CHECK(std::isnan(told.step({{"gain", 4}}).at("doubled").number));
  CHECK_THROWS_WITH(Observer(stepped_model(), {{"mix.1", 0.2}}), ContainsSubstring("give mix.2"));
}

TEST_CASE("an observer learns row by row, from labels or numbers, until it is reset") {
  Observer observer(stepped_model(), {{"strength", 2}});
  CHECK_THAT(observer.step({{"tone", "high"}}).at("p_high").number, WithinRel(3.0 / 5));
  Observer twin = observer;
  const Cells second = observer.step({{"tone", 7}});
  CHECK_THAT(second.at("p_high").number, WithinRel(4.0 / 6));
  CHECK(second.at("echo").label == "high");
  CHECK(second.at("echo").number == 7);
  CHECK(std::isnan(second.at("root").number));
  CHECK_THAT(twin.step({{"tone", "low"}}).at("p_high").number, WithinRel(3.0 / 6));
  observer.reset();
  CHECK_THAT(observer.step({{"tone", "low"}}).at("p_high").number, WithinRel(2.0 / 5));
}

TEST_CASE("an observer's episodes end by count or on request") {
  Observer observer(stepped_model());
  const auto click = [&] { return observer.step({{"click", true}}).at("p_side").number; };
  for (const double expected : {3.0 / 4, 9.0 / 10, 27.0 / 28, 3.0 / 4}) CHECK_THAT(click(), WithinRel(expected));
  observer.end_episode();
  CHECK_THAT(click(), WithinRel(3.0 / 4));
}

TEST_CASE("an observer refuses a bad row, and is none the worse") {
  CHECK_THROWS_WITH(Observer(stepped_model(), {{"strenght", 1}}), ContainsSubstring("no parameter 'strenght'"));
  CHECK_THROWS_WITH(Observer(stepped_model(), {{"strength", 5}}), ContainsSubstring("lies in [0.5, 4]"));
  Observer observer(stepped_model());
  CHECK_THROWS_WITH(observer.step({{"tune", "low"}}), ContainsSubstring("no input 'tune'"));
  CHECK_THROWS_WITH(observer.step({{"tone", 1}}), ContainsSubstring("one of {low, high}"));
  CHECK_THROWS_WITH(observer.step({{"gain", "loud"}}), ContainsSubstring("finite number"));
  CHECK_THROWS_WITH(observer.step({{"tone", "low"}, {"gain", -1}}), ContainsSubstring("stepped.hunch"));
  CHECK_THAT(observer.step({{"tone", "high"}}).at("p_high").number, WithinRel(2.0 / 3));
}

}  // namespace
}  // namespace hunch
