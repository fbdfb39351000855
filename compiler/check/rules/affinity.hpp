// Whether an expression is affine in the real states.
#pragma once

#include "compiler/model/types.hpp"

namespace hunch::check {

/// The part at which it stops being so; null if it is. A finite state may stand nowhere in it.
const Expr* where_not_affine(const typed::Model& model, const Expr& expr);

}  // namespace hunch::check
