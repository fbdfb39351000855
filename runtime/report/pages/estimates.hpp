// Each parameter across subjects, whether they were just fitted or read from a file.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/fit/fit.hpp"
#include "runtime/data/dataset/dataset.hpp"
#include "runtime/report/draw/axis.hpp"
#include "runtime/report/draw/page.hpp"

namespace hunch::report {

/// Where each subject goes along a plot: in a group, or at its number in a kept column.
struct Division {
  std::string header;
  std::vector<std::string> groups;
  std::vector<double> places;  ///< By subject; groups count from 1.
};

/// From a cell for each subject. Nothing if there are many values and they are not numbers, which the page then says.
[[nodiscard]] std::optional<Division> divide_by(Page& page, const std::string& header,
                                                std::span<const std::optional<std::string_view>> cells);
[[nodiscard]] std::vector<Division> divide_by_kept(Page& page, const Dataset& data);

/// One model's. Every list is by subject, with NaN for what is not known.
struct Estimates {
  struct Param {
    std::string name;
    std::optional<Range> bounds;
    std::vector<double> values, errors;
  };

  std::string model;
  std::vector<std::string> subjects;
  std::vector<FitStatus> statuses;                                  ///< Empty for posterior means.
  std::vector<std::pair<std::string, std::vector<double>>> scores;  ///< Such as loglik.
  std::vector<Param> params;
};

/// A row for each model.
[[nodiscard]] Table status_table(std::span<const Estimates> all);
/// A figure for each division, or one of all subjects, and the quartiles.
void report_estimates(Page& page, const Estimates& estimates, std::vector<Division> divisions);
[[nodiscard]] Table subject_table(const Estimates& estimates);

}  // namespace hunch::report
