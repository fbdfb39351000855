// Times one model on one thread, without compiling or reading files, and prints the least CPU time as JSON.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <functional>
#include <limits>
#include <map>
#include <numeric>

#include "compiler/check/load.hpp"
#include "compiler/toolchain/build.hpp"
#include "runtime/analysis/fit/fit.hpp"
#include "runtime/data/dataset/binding.hpp"
#include "runtime/model/observer.hpp"

namespace hunch {
namespace {

constexpr const char* usage =
    "usage: bench file=FILE data=CSV work=loglik|gradient|summaries|fit [model=NAME] [subject=COLUMN] [seconds=S] "
    "[starts=N]\n"
    "             [grid=N step=X]   (N values 0, X, 2 X, ... of the first parameter)\n"
    "       bench file=FILE data=CSV work=step row=N   (Observer::step, on the first subject's rows from N on)\n";

struct Arguments {
  std::map<std::string, std::string> values;

  [[nodiscard]] std::string text(const std::string& name) const { return values.contains(name) ? values.at(name) : ""; }
  [[nodiscard]] double number(const std::string& name, double otherwise) const {
    return values.contains(name) ? std::stod(values.at(name)) : otherwise;
  }
  [[nodiscard]] std::vector<std::string> list(const std::string& name) const {
    return values.contains(name) ? std::vector{values.at(name)} : std::vector<std::string>{};
  }
};

double cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// The best of as many runs as fit the time, and of three at least.
double least_time(const std::function<void()>& work, double seconds) {
  double least = std::numeric_limits<double>::infinity();
  const double end = cpu_seconds() + seconds;
  for (int runs = 0; runs < 3 || cpu_seconds() < end; ++runs) {
    const double start = cpu_seconds();
    work();
    least = std::min(least, cpu_seconds() - start);
  }
  return least;
}

struct Timing {
  double seconds = 0;
  std::vector<double> checksum;
};

Timing time_fits(const Model& model, const Dataset& data, const Binding& binding, const Arguments& arguments) {
  Fitter fitter(model, {.starts = static_cast<long>(arguments.number("starts", 0))});
  double total = 0;
  const auto fit_all = [&] {
    total = 0;
    for (long s = 0; s < data.subjects(); ++s) total += fitter.fit({data.subject_name(s), binding.owned(s)}).loglik;
  };
  const double seconds = least_time(fit_all, arguments.number("seconds", 1));
  return {seconds, {total}};
}

/// The checksum is the log likelihood and then the gradient or the summaries, each summed over the runs.
Timing time_runs(const Model& model, const Binding& binding, Purpose purpose, const Arguments& arguments) {
  const ModelInfo& info = model.info();
  const auto points = static_cast<std::size_t>(arguments.number("grid", 1));
  std::vector<std::vector<double>> params(points);
  for (std::size_t point = 0; point < points; ++point) {
    for (const ParamInfo& param : info.params) params[point].push_back(param.value);
    if (points > 1) params[point].at(0) = static_cast<double>(point) * arguments.number("step", 0);
  }
  const std::size_t results = purpose == Purpose::gradient ? info.params.size() : info.summaries.size();
  std::vector<kernel::Run> runs(binding.subjects() * points);
  std::vector<double> cells(runs.size() * results);
  // With no identity, nothing that is computed from the data is kept for the next repeat.
  std::vector<kernel::Series> subjects;
  for (long s = 0; s < binding.subjects(); ++s) subjects.emplace_back(binding.series(s)).identity = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i] = {.series = &subjects[i / points], .params = params[i % points].data()};
    runs[i].gradient = runs[i].summaries = cells.data() + i * results;
  }

  Evaluator evaluator(model, purpose, lanes_for(info, binding.subjects(), static_cast<long>(points)));
  Timing timing{least_time([&] { evaluator.evaluate(runs); }, arguments.number("seconds", 1)),
                std::vector<double>(results + 1)};
  for (const kernel::Run& run : runs) {
    if (run.fault.site >= 0) throw std::runtime_error(model.explain(run, fmt::format("row {}", run.fault.row + 1)));
    timing.checksum[0] += run.loglik;
    for (std::size_t i = 0; i < results; ++i) timing.checksum[i + 1] += run.summaries[i];
  }
  return timing;
}

/// The mean of a few steps, so that the clock's own cost does not count.
Timing time_steps(const Model& model, const Dataset& data, const Arguments& arguments) {
  constexpr long steps = 32;
  const auto first = static_cast<long>(arguments.number("row", 1)) - 1;
  if (first + steps > data.rows(0)) throw std::runtime_error("the first subject has too few rows");
  std::vector<Cells> rows(first + steps);
  for (const InputInfo& input : model.info().inputs) {
    const int column = data.require(input.name);
    for (long row = 0; row < first + steps; ++row) {
      const std::string text(data.text(0, row, column));
      rows[row][input.name] = input.levels.labelled ? Cell(text) : Cell(std::stod(text));
    }
  }
  Observer before(model);
  for (long row = 0; row < first; ++row) before.step(rows[row]);
  double least = std::numeric_limits<double>::infinity();
  for (const double end = cpu_seconds() + arguments.number("seconds", 1); std::isinf(least) || cpu_seconds() < end;) {
    Observer observer = before;
    const double start = cpu_seconds();
    for (long row = first; row < first + steps; ++row) observer.step(rows[row]);
    least = std::min(least, cpu_seconds() - start);
  }
  return {least / steps, {}};
}

void time_model(const Arguments& arguments) {
  const Model model = build_model(load_models(arguments.text("file"), arguments.list("model")).at(0));
  const Dataset data({.files = {arguments.text("data")},
                      .subject = arguments.list("subject"),
                      .subject_per_file = arguments.text("subject").empty()});
  const Binding binding(data, model.info());
  const std::string work = arguments.text("work");
  const Purpose purpose = work == "loglik"     ? Purpose::loglik
                          : work == "gradient" ? Purpose::gradient
                                               : Purpose::summaries;
  const Timing timing = work == "step"  ? time_steps(model, data, arguments)
                        : work == "fit" ? time_fits(model, data, binding, arguments)
                                        : time_runs(model, binding, purpose, arguments);
  fmt::print(R"({{"seconds": {:.4g}, "subjects": {}, "rows": {}, "checksum": [{}]}})"
             "\n",
             timing.seconds, data.subjects(), data.total_rows(), fmt::join(timing.checksum, ", "));
}

}  // namespace
}  // namespace hunch

int main(int count, char** words) try {
  hunch::Arguments arguments;
  for (const std::string word : std::span(words, count).subspan(1)) {
    arguments.values[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  }
  if (arguments.text("file").empty() || arguments.text("work").empty()) throw std::runtime_error(hunch::usage);
  hunch::time_model(arguments);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
