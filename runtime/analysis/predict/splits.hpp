// What --by and --along divide rows by: a column, the row's number, or what each replicate draws or reads out anew.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/simulate/input_sources.hpp"
#include "runtime/data/dataset/dataset.hpp"

namespace hunch {

struct SplitChoice {
  std::string name;
  std::optional<long> bins;  ///< How many of about equal size, if it has more numbers than that.
};

/// A row's place is the index of its label or bin, and negative if it has none.
class Split {
 public:
  enum class From : std::uint8_t { column, row, input, readout };

  /// `origins` may be null if nothing is drawn. Throws Error if the name is that of nothing.
  Split(const SplitChoice& choice, const ModelInfo& model, const Dataset& data, const InputSources* origins);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] From from() const { return from_; }
  /// Into the model's inputs or readouts, or the data's columns.
  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] bool is_fixed() const { return from_ == From::column || from_ == From::row; }
  /// Whether it is a column that is constant within each subject.
  [[nodiscard]] bool is_of_subjects() const { return is_of_subjects_; }

  /// Chooses the places of one that is not fixed, from its values on every row of the data.
  void choose_places(std::vector<double> observed);
  [[nodiscard]] int place_of(double value) const;
  /// Of one that is fixed, for each of a subject's rows.
  [[nodiscard]] std::span<const int> places(long subject) const { return places_[subject]; }

  [[nodiscard]] std::size_t size() const { return labels_.size(); }
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  /// Each place's number, or its bin's mean. Empty if they are only labels.
  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }
  [[nodiscard]] bool is_binned() const { return is_binned_; }
  /// How many rows of the data have no value of it.
  [[nodiscard]] long missing() const { return missing_; }

 private:
  [[nodiscard]] bool find_in_model(const ModelInfo& model, const Dataset& data, const InputSources* origins);
  [[nodiscard]] std::vector<double> read_column(const Dataset& data);
  void cut_into_bins(std::span<const double> sorted, std::size_t count);

  std::string name_;
  std::optional<long> bins_;
  From from_ = From::column;
  std::size_t index_ = 0;
  Levels levels_;               ///< If its values are indices.
  std::vector<double> lowest_;  ///< Each place's value, or its bin's least.
  std::vector<std::string> labels_;
  std::vector<double> numbers_;
  std::vector<std::vector<int>> places_;
  bool is_binned_ = false, is_of_subjects_ = false;
  long missing_ = 0;
};

}  // namespace hunch
