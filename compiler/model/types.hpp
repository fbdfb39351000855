// Small questions about domains and types, and their names in messages.
#pragma once

#include <optional>
#include <string>

#include "compiler/model/model.hpp"

namespace hunch::check {

using typed::DomainId;
using typed::Expr;
using typed::ExprPtr;
using typed::Op;
using typed::Type;

/// How near a number must be to a level's to stand for it.
inline constexpr double level_tolerance = 1e-9;

inline Type level_of(DomainId domain) { return {Type::Kind::level, {domain}}; }
inline Type vector_over(DomainId domain) { return {Type::Kind::real, {domain}}; }
inline bool is_level(const Type& type) { return type.kind == Type::Kind::level; }
inline bool is_scalar(const Type& type) { return type.kind == Type::Kind::real && type.domains.empty(); }
inline bool is_vector(const Type& type) { return type.kind == Type::Kind::real && !type.domains.empty(); }
inline bool is_real(const typed::State& state) { return state.kind == typed::State::Kind::real; }
inline bool is_time_of_pair(const typed::Likelihood& response) {
  return response.partner >= 0 && response.subject && !is_level(response.subject->type);
}

/// The numbers that a value of the type holds. A double, as it may be far past any limit.
double cells_of(const typed::Model& model, const Type& type);

std::optional<int> level_numbered(const typed::Domain& domain, double number);

/// The domain's name, or else its levels: "Arm", "{low, high}".
std::string domain_title(const typed::Model& model, DomainId domain);

/// "a number", "a level of Arm", "a vector over Arm"
std::string type_title(const typed::Model& model, const Type& type);

/// A name for each entry of a vector, "stem.low.high", the last domain varying fastest; of any other type, the stem.
std::vector<std::string> entry_names(const typed::Model& model, const std::string& stem, const Type& type);

}  // namespace hunch::check
