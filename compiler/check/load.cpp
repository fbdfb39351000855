#include "compiler/check/load.hpp"

#include "compiler/check/rules/distributions.hpp"
#include "compiler/check/rules/rules.hpp"
#include "compiler/check/typing/checker.hpp"

namespace hunch {
namespace {

void check_model(const check::Variant& variant, typed::Model& model, Diagnostics& diagnostics) {
  const auto finds_nothing = [&](auto pass) {
    const int errors_before = diagnostics.count();
    pass();
    return diagnostics.count() == errors_before;
  };
  const bool is_typed = finds_nothing([&] { check::Checker(variant, model, diagnostics).run(); });
  const bool is_acyclic = finds_nothing([&] { check::check_structure(model, diagnostics); });
  if (!is_acyclic && diagnostics.has(Code::limit)) return;
  const bool fits = finds_nothing([&] { check::check_sizes(model, diagnostics); });
  check::check_placement(model, diagnostics);
  if (is_typed) check::check_learning(model, diagnostics);
  if (is_acyclic) check::check_real_states(model, diagnostics);
  check::check_dependence(model, diagnostics);
  if (fits) check::check_distributions(model, diagnostics);
}

}  // namespace

std::vector<typed::Model> load_models(const std::string& path, const std::vector<std::string>& names) {
  return load_models_from_text(check::read_source(path), names);
}

std::vector<typed::Model> load_models_from_text(Source source, const std::vector<std::string>& names) {
  Diagnostics diagnostics;
  const check::Library library(std::move(source), diagnostics);
  std::vector<typed::Model> models;
  for (const std::string& name : library.select(names)) {
    diagnostics.enter_model(name);
    models.push_back({.name = name, .sources = library.sources()});
    check_model(library.variant(name), models.back(), diagnostics);
    // Each further variant of a model that is too large would take as long to refuse.
    if (diagnostics.has(Code::limit)) break;
  }
  diagnostics.stop_on_error();
  return models;
}

}  // namespace hunch
