#include "runtime/analysis/predict/drawn_params.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>

#include "runtime/model/error.hpp"

namespace hunch {
namespace {

class DrawColumns {
 public:
  DrawColumns(const PosteriorDraws& draws, const std::string& name) : name_(name) {
    for (std::size_t i = 0; i < draws.columns.size(); ++i) {
      std::string header = draws.columns[i];
      columns_[header] = i;
      const std::size_t bracket = header.find('[');
      if (bracket == std::string::npos) continue;
      first_of_.try_emplace(header.substr(0, bracket), header);
      // NAME[SUBJECT,VALUE] of --within is also that of the subject SUBJECT.VALUE of two columns.
      if (const std::size_t comma = header.rfind(','); comma != std::string::npos) header[comma] = '.';
      columns_.try_emplace(header, i);
    }
  }

  /// The subject's own, or the one that is common to all.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& param, const std::string& subject) const {
    const auto example = first_of_.find(param);
    const auto found =
        columns_.find(example != first_of_.end() ? fmt::format("{}[{}]", param, subject) : param + ".typical");
    if (found != columns_.end()) return found->second;
    if (example == first_of_.end()) return std::nullopt;
    throw Error(
        fmt::format("{} has no draws of '{}' for subject {}; its first are {}\n  hint: give the data that was sampled; "
                    "after 'sample --within COLUMN', name both columns, as in --subject subject,COLUMN",
                    name_, param, show_cell(subject), show_cell(example->second)));
  }

 private:
  const std::string& name_;
  std::map<std::string, std::size_t> columns_;
  std::map<std::string, std::string> first_of_;  ///< By parameter that differs between subjects.
};

}  // namespace

ReplicateParams params_from_draws(const PosteriorDraws& draws, const std::string& name, const ModelInfo& model,
                                  const Dataset& data, const std::vector<Setting>& set,
                                  const std::vector<Setting>& held, long replicates) {
  const DrawColumns columns(draws, name);
  const auto now = set_values(model, set), then = set_values(model, held);
  const std::size_t width = model.params.size();
  const std::size_t kept = std::min<std::size_t>(replicates, draws.size());
  const auto values = std::make_shared<std::vector<double>>(data.subjects() * kept * width);
  for (long s = 0; s < data.subjects(); ++s) {
    for (std::size_t j = 0; j < width; ++j) {
      const ParamInfo& param = model.params[j];
      const auto column = now[j] ? std::nullopt : columns.find(param.name, data.subject_name(s));
      if (!column && !now[j] && !then[j] && param.free && param.lower < param.upper) {
        throw Error(
            fmt::format("{0} has no draws of '{1}', a parameter of model '{2}'\n  hint: give that model's own "
                        "draws or, if '{1}' was held, --set {1}=VALUE",
                        name, param.name, model.name));
      }
      for (std::size_t r = 0; r < kept; ++r) {
        const double value = column ? draws.at((2 * r + 1) * draws.size() / (2 * kept), *column)
                                    : now[j].value_or(then[j].value_or(param.value));
        if (value < param.lower || value > param.upper) {
          throw Error(fmt::format("{}: {} is outside [{}, {}], the bounds of '{}' in model '{}'; sample it again", name,
                                  value, param.lower, param.upper, param.name, model.name));
        }
        (*values)[(s * kept + r) * width + j] = value;
      }
    }
  }
  const auto of = [values, kept, width](long subject, long replicate) {
    const double* const first = values->data() + (subject * kept + replicate % kept) * width;
    return std::vector(first, first + width);
  };
  return {of, true};
}

}  // namespace hunch
