#include "runtime/model/serialise.hpp"

#include <concepts>
#include <nlohmann/json.hpp>
#include <tuple>
#include <type_traits>

#include "runtime/model/error.hpp"

template <>
struct nlohmann::adl_serializer<std::optional<hunch::PriorInfo>> {
  static void to_json(json& tree, const std::optional<hunch::PriorInfo>& prior) {
    if (prior) tree = {prior->family, prior->first, prior->second, prior->lo, prior->hi};
  }
  static void from_json(const json& tree, std::optional<hunch::PriorInfo>& prior) {
    if (!tree.is_null())
      prior =
          hunch::PriorInfo{tree.at(0).get<hunch::PriorInfo::Family>(), tree.at(1), tree.at(2), tree.at(3), tree.at(4)};
  }
};

namespace hunch {
namespace {

constexpr const char* info_format = "hunch model 3";

template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

// Each struct is taken apart by a structured binding, so a field that is added there stops the build here.
auto fields_of(Is<Levels> auto& levels) {
  auto& [names, numbers, labelled] = levels;
  return std::tie(names, numbers, labelled);
}
auto fields_of(Is<InputInfo> auto& input) {
  auto& [name, columns, levels, read, read_by_observer, has_task, drawn_by_model, task_reads, model_reads, has_formula,
         formula_reads] = input;
  return std::tie(name, columns, levels, read, read_by_observer, has_task, drawn_by_model, task_reads, model_reads,
                  has_formula, formula_reads);
}
auto fields_of(Is<ParamInfo> auto& param) {
  auto& [name, declared, lower, upper, value, prior, free, response_sd, stepped, in_task, simplex, concentration] =
      param;
  return std::tie(name, declared, lower, upper, value, prior, free, response_sd, stepped, in_task, simplex,
                  concentration);
}
auto fields_of(Is<ResponseInfo> auto& response) {
  auto& [input, same_row, reads, partner, leaks, is_angle] = response;
  return std::tie(input, same_row, reads, partner, leaks, is_angle);
}
auto fields_of(Is<ColumnInfo> auto& column) {
  auto& [name, declared, levels] = column;
  return std::tie(name, declared, levels);
}
auto fields_of(Is<StateInfo> auto& state) {
  auto& [name, levels, fresh] = state;
  return std::tie(name, levels, fresh);
}
auto fields_of(Is<Site> auto& site) {
  auto& [location, excerpt, problem, hint, underflow] = site;
  return std::tie(location, excerpt, problem, hint, underflow);
}
auto fields_of(Is<SourceInfo> auto& source) {
  auto& [path, text] = source;
  return std::tie(path, text);
}
auto fields_of(Is<ModelInfo> auto& model) {
  auto& [name, sources, inputs, params, responses, readouts, summaries, states, reset_by, separate_by, episodes_by,
         episodes_of, can_simulate, has_estimate, looks_ahead, sites] = model;
  return std::tie(name, sources, inputs, params, responses, readouts, summaries, states, reset_by, separate_by,
                  episodes_by, episodes_of, can_simulate, has_estimate, looks_ahead, sites);
}

template <class T>
concept HasFields = requires(T& value) {
  fields_of(value);
};

}  // namespace

// nlohmann finds these by their arguments, so they cannot be in the unnamed namespace. A struct is a list.
template <HasFields T>
static void to_json(nlohmann::json& json, const T& value) {
  std::apply([&](const auto&... fields) { (json.emplace_back(fields), ...); }, fields_of(value));
}

template <HasFields T>
static void from_json(const nlohmann::json& json, T& value) {
  std::size_t index = 0;
  std::apply([&](auto&... fields) { (json.at(index++).get_to(fields), ...); }, fields_of(value));
}

std::string serialise(const ModelInfo& info) {
  // CBOR, since JSON's text has no infinity.
  std::string bytes;
  nlohmann::json::to_cbor({{info_format, info}}, bytes);
  return bytes;
}

ModelInfo deserialise(std::string_view bytes) {
  try {
    return nlohmann::json::from_cbor(bytes).at(info_format).get<ModelInfo>();
  } catch (const nlohmann::json::exception&) {
    throw Error("the linked model is damaged or comes from another version of hunch; compile it again");
  }
}

}  // namespace hunch
