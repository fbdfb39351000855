// Tables: their declared values, Dirichlet learning and Baum-Welch.
#include <cmath>
#include <limits>

#include "runtime/kernel/interface.hpp"
#include "tests/reference/evaluator/interpreter.hpp"

namespace hunch::reference {
namespace {

using Kind = typed::Table::Kind;

std::vector<int> digits_of(int index, const std::vector<int>& shape) {
  std::vector<int> digits(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) digits[axis] = index % shape[axis];
  return digits;
}

Vector slice(const Vector& cells, std::size_t first, int size) { return {&cells[first], &cells[first] + size}; }

Vector product_of_marginals(const Vector& joint, const std::vector<int>& shape) {
  Vector product(joint.size(), 1);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    Vector marginal(shape[axis]);
    for (int cell = 0; cell < std::ssize(joint); ++cell) marginal[digits_of(cell, shape)[axis]] += joint[cell];
    for (int cell = 0; cell < std::ssize(joint); ++cell) product[cell] *= marginal[digits_of(cell, shape)[axis]];
  }
  return product;
}

void add_to(Vector& total, const Vector& more) {
  for (std::size_t i = 0; i < total.size(); ++i) total[i] += more[i];
}

/// Each row of `weights` that is not all zero, normalised, replaces that row of `table`.
void replace_rows(Vector& table, const Vector& weights, int size) {
  for (std::size_t first = 0; first < table.size(); first += size) {
    const Real total = sum_of(slice(weights, first, size));
    for (int i = 0; i < size && total > 0; ++i) table[first + i] = weights[first + i] / total;
  }
}

}  // namespace

std::vector<int> Interpreter::table_shape(int table) const {
  std::vector<int> shape;
  for (const int parent : model_.tables[table].parents)
    shape.push_back(model_.domains[model_.locals[parent].type.domains[0]].size());
  shape.push_back(model_.domains[model_.tables[table].target].size());
  return shape;
}

/// One of a table's expressions, for each of its cells.
Vector Interpreter::cells_of(int table, const typed::Expr& expr, int row) {
  const std::vector<int> shape = table_shape(table);
  int count = 1;
  for (const int size : shape) count *= size;
  Vector cells;
  for (int cell = 0; cell < count; ++cell) {
    std::vector<Value> parents;
    for (const int digit : digits_of(cell, shape)) parents.push_back(scalar(digit));
    const Value value = bound(model_.tables[table].parents, parents, expr, {row});
    if (value.missing()) throw Failure("a missing rate, retain or toward");
    cells.push_back(value.cells[cell % value.cells.size()]);
  }
  return cells;
}

const Vector& Interpreter::declared(int table) {
  return remembered(declared_, table, [&] {
    Vector cells = cells_of(table, *model_.tables[table].values, 0);
    const int size = table_shape(table).back();
    for (std::size_t first = 0; first < cells.size(); first += size) {
      const Vector entries = slice(cells, first, size);
      require_distribution(model_.tables[table].kind == Kind::dirichlet ? normalised(entries) : entries);
    }
    return cells;
  });
}

const Vector& Interpreter::table_at(int table, int row, bool after) {
  const Kind kind = model_.tables[table].kind;
  if (kind == Kind::fixed) return declared(table);
  if (kind == Kind::estimated && (after || !model_.estimate->each_row)) return estimated(row)[table];
  if (after) return remembered(learned_, {table, row}, [&] { return learn(table, row); });
  return first_row(row, kernel::mark::starts_sequence) == row ? declared(table) : table_at(table, row - 1, true);
}

const Tables& Interpreter::tables_used(int row) {
  return remembered(used_, row, [&] {
    Tables tables(model_.tables.size());
    for (int i = 0; i < std::ssize(tables); ++i) {
      if (model_.tables[i].kind == Kind::fixed) continue;
      tables[i] = table_at(i, row, false);
      if (model_.tables[i].kind == Kind::dirichlet) replace_rows(tables[i], Vector(tables[i]), table_shape(i).back());
    }
    return tables;
  });
}

/// The first cell of the table's row that the arguments name; nothing if one is missing.
std::optional<int> Interpreter::parent_offset(const typed::Expr& expr, const Place& place) {
  const std::vector<int> shape = table_shape(expr.ref);
  int offset = 0;
  for (std::size_t i = 0; i < expr.args.size(); ++i) {
    const Value parent = evaluate(*expr.args[i], place);
    if (parent.missing()) return std::nullopt;
    offset = (offset + parent.level()) * shape[i + 1];
  }
  return offset;
}

Value Interpreter::table_row(const typed::Expr& expr, const Place& place) {
  const std::optional<int> offset = parent_offset(expr, place);
  if (!offset) return {};
  const Vector entries = slice(table_at(expr.ref, place.row, place.after), *offset, table_shape(expr.ref).back());
  const bool mean = expr.op == typed::Op::table && model_.tables[expr.ref].kind == Kind::dirichlet;
  return {mean ? normalised(entries) : entries};
}

/// How often one row is expected to have used each cell.
Vector Interpreter::uses(int table, int row, const Moves& posterior) {
  Vector total(declared(table).size());
  for (const Factor* factor : factors(row, every_observation)) {
    if (factor->table != table) continue;
    Vector joint(total.size());
    for (std::size_t i = 0; i < factor->cells.size(); ++i) joint[factor->cells[i]] += posterior.weights[i];
    add_to(total, model_.tables[table].outer ? product_of_marginals(joint, table_shape(table)) : joint);
  }
  return total;
}

/// The n that a Dirichlet table learns after this row.
Vector Interpreter::new_counts(int table, int row) {
  Vector n(declared(table).size());
  const int start = first_row(row, kernel::mark::starts_episode), first = model_.episodes ? start : row;
  if ((model_.episodes && last_of_episode(row) != row) || !anything_observed(first, row)) return n;
  for (int used = first; used <= row; ++used) add_to(n, uses(table, used, posterior(row).moves[used - start]));
  return n;
}

Vector Interpreter::learn(int table, int row) {
  Vector counts = table_at(table, row, false);
  if (model_.episodes && last_of_episode(row) != row) return counts;
  const typed::Table& rule = model_.tables[table];
  const Vector &prior = declared(table), n = new_counts(table, row), ones(counts.size(), 1);
  const Vector rate = rule.rate ? cells_of(table, *rule.rate, row) : ones;
  const Vector retain = rule.retain ? cells_of(table, *rule.retain, row) : ones;
  const Vector toward = rule.toward ? cells_of(table, *rule.toward, row) : prior;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (prior[i] > 0) counts[i] = (1 - retain[i]) * toward[i] + retain[i] * counts[i] + rate[i] * n[i];
  }
  const int size = table_shape(table).back();
  for (std::size_t first = 0; first < counts.size(); first += size) {
    require_distribution(normalised(slice(counts, first, size)));
  }
  return counts;
}

Real Interpreter::table_surprise(int table, int row, bool corrected) {
  const Vector& before = table_at(table, row, false);
  Vector other = corrected ? new_counts(table, row) : table_at(table, row, true);
  if (corrected) add_to(other, Vector(other.size(), 1));
  const int size = table_shape(table).back();
  Real total = 0;
  for (std::size_t first = 0; first < before.size(); first += size)
    total += dirichlet_kl(slice(before, first, size), slice(other, first, size));
  return total;
}

/// The tables once this row has been seen.
const Tables& Interpreter::estimated(int row) {
  const bool each_row = model_.estimate->each_row;
  return remembered(estimated_, each_row ? row : 0, [&] {
    return each_row ? baum_welch(first_row(row, kernel::mark::starts_sequence), row) : baum_welch(0, row_count() - 1);
  });
}

Tables Interpreter::baum_welch(int first, int last) {
  const typed::Estimate& rule = *model_.estimate;
  Tables tables(model_.tables.size());
  for (int i = 0; i < std::ssize(tables); ++i) {
    if (model_.tables[i].kind == Kind::estimated) tables[i] = declared(i);
  }
  if (rule.each_row && !anything_observed(first, last)) return tables;
  Real previous = -std::numeric_limits<Real>::infinity();
  for (int iteration = 0; iteration < rule.iterations; ++iteration) {
    Real objective = 0;
    Tables counts = tables;
    for (int i = 0; i < std::ssize(tables); ++i) {
      for (std::size_t cell = 0; cell < counts[i].size(); ++cell) {
        counts[i][cell] = declared(i)[cell] > 0 ? rule.pseudocount : 0;
        if (counts[i][cell] > 0) objective += rule.pseudocount * std::log(tables[i][cell]);
      }
    }
    for (int start = first; start <= last; start = last_of_episode(start) + 1) {
      const Chain episode = chain(start, std::min(last, last_of_episode(start)), &tables);
      const Posterior expected = posterior_of(episode, method_for(episode));
      objective += expected.log_evidence;
      for (int i = 0; i < std::ssize(tables); ++i) {
        for (int k = 0; k < std::ssize(episode) && !counts[i].empty(); ++k)
          add_to(counts[i], uses(i, start + k, expected.moves[k]));
      }
    }
    for (int i = 0; i < std::ssize(tables); ++i) replace_rows(tables[i], counts[i], table_shape(i).back());
    if (objective - previous < rule.tolerance) break;
    previous = objective;
  }
  return tables;
}

}  // namespace hunch::reference
