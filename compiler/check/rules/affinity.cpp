#include "compiler/check/rules/affinity.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "compiler/model/scoped.hpp"

namespace hunch::check {
namespace {

bool keeps_affine(Op op, const std::vector<bool>& varies) {
  switch (op) {
    case Op::negate:
    case Op::add:
    case Op::subtract:
    case Op::fill:
    case Op::list:
    case Op::comprehension:
    case Op::sum:
    case Op::prev: return true;
    case Op::multiply: return varies[0] != varies[1];
    case Op::divide:
    case Op::index: return !varies[1];
    case Op::conditional: return !varies[0];
    default: return false;
  }
}

class Affinity {
 public:
  explicit Affinity(const typed::Model& model) : model_(model) {}

  bool varies(const Expr& expr) {
    if (expr.op == Op::local) return varying_.contains(expr.ref);
    std::vector<bool> args;
    args.reserve(expr.args.size());
    for (const ExprPtr& arg : expr.args) args.push_back(varies(*arg));
    if (expr.op == Op::let) return let_varies(expr, args);
    if (expr.op != Op::state && std::count(args.begin(), args.end(), true) == 0) return false;
    const bool affine = expr.op == Op::state ? is_real(model_.states[expr.ref]) : keeps_affine(expr.op, args);
    if (!affine && fault == nullptr) fault = &expr;
    return true;
  }

  const Expr* fault = nullptr;

 private:
  bool let_varies(const Expr& mention, const std::vector<bool>& args) {
    const typed::Let& let = model_.lets[mention.ref];
    if (!let.body) return false;
    const auto [known, is_new] = lets_.try_emplace({mention.ref, args}, false);
    if (!is_new) return known->second;
    const Scoped inside(varying_, {});
    for (std::size_t i = 0; i < args.size(); ++i) {
      if (args[i]) varying_.insert(let.arguments[i]);
    }
    known->second = varies(*let.body);
    // Its calls of itself were taken not to vary.
    if (let.is_recursive && known->second) varies(*let.body);
    return known->second;
  }

  const typed::Model& model_;
  std::set<int> varying_;
  std::map<std::pair<int, std::vector<bool>>, bool> lets_;
};

}  // namespace

const Expr* where_not_affine(const typed::Model& model, const Expr& expr) {
  Affinity affinity(model);
  affinity.varies(expr);
  return affinity.fault;
}

}  // namespace hunch::check
