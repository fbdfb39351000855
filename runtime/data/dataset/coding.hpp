// How the cells of a column become an input's numbers or levels.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/data/dataset/dataset.hpp"
#include "runtime/data/dataset/missing_codes.hpp"
#include "runtime/model/info.hpp"

namespace hunch {

/// One --recode NAME:CELL=LEVEL,...
struct Recoding {
  std::string input;
  std::vector<std::pair<std::string, std::string>> pairs;
};

/// Throws UsageError.
[[nodiscard]] Recoding parse_recoding(const std::string& typed);

class Coding {
 public:
  /// Throws UsageError if --recode gives the input a level that it lacks.
  Coding(const Dataset& data, const InputInfo& input, int column);

  /// Numbers or indices of levels, NaN where missing. Throws Error at a cell that is neither.
  [[nodiscard]] std::vector<double> read(long subject);
  /// Once all subjects are read: what suggests that the column is coded otherwise than the model says.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  /// A cell that --recode gave a level, and one that it left to be read as that level's number.
  struct Sources {
    std::optional<std::string> recoded, numbered;
  };

  [[nodiscard]] double remembered(std::string_view text);
  [[nodiscard]] std::optional<double> value_of(std::string_view text);
  void note_source(std::string_view text, double level, bool is_recoded);
  [[nodiscard]] std::optional<double> recoded(std::string_view text);
  [[nodiscard]] std::optional<double> level_of(std::string_view text);
  [[nodiscard]] std::optional<double> level_numbered(double number) const;
  [[nodiscard]] std::optional<double> level_for_truth(bool truth) const;
  [[nodiscard]] std::vector<std::string> values_found() const;
  [[nodiscard]] std::optional<std::string> warn_of_levels() const;
  [[nodiscard]] std::optional<std::string> warn_of_grouping() const;
  [[nodiscard]] std::optional<std::string> warn_of_code() const;
  [[noreturn]] void refuse(long subject, long row, std::string_view text) const;

  const Dataset& data_;
  const InputInfo& input_;
  int column_;
  bool finite_;
  std::vector<std::string> labels_;  ///< Tidied as cells are.
  std::vector<std::pair<std::string, double>> recodings_;
  std::vector<bool> recoding_used_;
  std::unordered_map<std::string_view, double> known_;
  std::array<double, 256> known_characters_{};
  std::vector<long> uses_;        ///< By level.
  std::vector<Sources> sources_;  ///< By level, if there are recodings.
  std::optional<std::string> merging_;
  MissingCodes codes_;
  long present_ = 0;
  bool by_number_ = false;
  bool has_full_stop_ = false;  ///< As a cell that was taken as missing.
};

}  // namespace hunch
