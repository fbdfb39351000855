#include "compiler/check/resolve/variants.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "compiler/diagnostics/limits.hpp"
#include "compiler/syntax/parse.hpp"
#include "runtime/model/error.hpp"

namespace hunch::check {
namespace {

namespace fs = std::filesystem;

/// Reads just past the limit on size, so that an endless file is refused as a long one is.
std::optional<std::string> read_text(const std::string& path, std::string& problem) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    problem = "it is a folder";
    return std::nullopt;
  }
  std::ifstream file(fs::path{path}, std::ios::binary);
  std::string text;
  std::array<char, 16384> buffer{};
  while (file && text.size() <= limits::source_bytes) {
    file.read(buffer.data(), buffer.size());
    text.append(buffer.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (file.is_open() && !file.bad()) return text;
  problem = std::generic_category().message(errno);
  return std::nullopt;
}

fs::path identity_of(const std::string& path) {
  std::error_code failure;
  const fs::path canonical = fs::canonical(path, failure);
  return failure ? fs::path(path) : canonical;
}

void collect_mentions(const syntax::Expr& expr, const std::string& own_name, std::set<std::string>& mentions) {
  const bool is_reference = expr.kind == syntax::Expr::Kind::name || expr.kind == syntax::Expr::Kind::call;
  if (is_reference && expr.name.text != own_name) mentions.insert(expr.name.text);
  for (const syntax::ExprPtr& arg : expr.args) collect_mentions(*arg, own_name, mentions);
}

void collect_mentions(const std::vector<syntax::Declaration>& block, std::set<std::string>& mentions) {
  for (const syntax::Declaration& declaration : block) {
    using enum syntax::Declaration::Kind;
    if (declaration.kind == observe || declaration.kind == response) {
      mentions.insert(declaration.name.text);
      for (const syntax::Name& time : declaration.names) mentions.insert(time.text);
    }
    const std::string own_name = Declarations::key_of(declaration);
    for (const syntax::Clause& clause : declaration.clauses) {
      for (const syntax::ExprPtr& value : clause.values) collect_mentions(*value, own_name, mentions);
    }
  }
}

/// As in `readout x = x`, which was meant to print another declaration.
bool only_repeats_name(const syntax::Declaration& declaration) {
  using enum syntax::Declaration::Kind;
  if (declaration.kind != readout && declaration.kind != summary) return false;
  const syntax::Expr& value = *declaration.value("=");
  return value.kind == syntax::Expr::Kind::name && value.name.text == declaration.name.text;
}

std::string repeat_hint(const syntax::Declaration& output, const syntax::Declaration& other) {
  if (!only_repeats_name(output)) return "keep one, or move one to a `model` block to make a variant";
  const std::string& name = output.name.text;
  if (other.kind == syntax::Declaration::Kind::let && output.kind == syntax::Declaration::Kind::readout) {
    return fmt::format("a readout can be used as a `let` is: change `let {0}` to `readout {0}`, and delete the other",
                       name);
  }
  return fmt::format("give the output a name of its own: `{0} {1}_out = {1}`", keyword_of(output.kind), name);
}

}  // namespace

std::string Declarations::key_of(const syntax::Declaration& declaration) {
  using enum syntax::Declaration::Kind;
  switch (declaration.kind) {
    case observe:
    case response: return fmt::format("{} {}", keyword_of(declaration.kind), declaration.name.text);
    case require: return std::string(declaration.span.text());
    case reset:
    case separate:
    case episodes:
    case update:
    case estimate: return fmt::format("{} ...", keyword_of(declaration.kind));
    default: return declaration.name.text;
  }
}

const syntax::Declaration* Declarations::find(const std::string& key) const {
  const auto found = places_.find(key);
  return found != places_.end() ? list_[found->second] : nullptr;
}

std::vector<std::string> Declarations::keys_of(const syntax::Declaration& declaration) {
  const bool is_pair = declaration.kind == syntax::Declaration::Kind::response && !declaration.names.empty();
  if (!is_pair) return {key_of(declaration)};
  return {key_of(declaration), "response " + declaration.names[0].text};
}

std::pair<const syntax::Declaration*, std::string> Declarations::rival_of(
    const syntax::Declaration& declaration) const {
  // To require something twice is harmless.
  if (declaration.kind == syntax::Declaration::Kind::require) return {};
  for (const std::string& key : keys_of(declaration)) {
    if (const syntax::Declaration* other = find(key); other != nullptr && other != &declaration) return {other, key};
  }
  return {};
}

void Declarations::put(const syntax::Declaration& declaration) {
  std::set<std::size_t> replaced;
  for (const std::string& key : keys_of(declaration)) {
    if (const auto found = places_.find(key); found != places_.end()) replaced.insert(found->second);
  }
  for (const std::size_t place : replaced) {
    for (const std::string& key : keys_of(*list_[place])) places_.erase(key);
  }
  // A pair may replace two.
  if (replaced.size() > 1) {
    list_.erase(list_.begin() + static_cast<std::ptrdiff_t>(*replaced.rbegin()));
    for (auto& [key, place] : places_) place -= place > *replaced.rbegin() ? 1 : 0;
  }
  const std::size_t place = replaced.empty() ? list_.size() : *replaced.begin();
  if (replaced.empty()) list_.emplace_back();
  list_[place] = &declaration;
  for (const std::string& key : keys_of(declaration)) places_[key] = place;
}

Source read_source(const std::string& path) {
  std::string problem;
  std::optional<std::string> text = read_text(path, problem);
  if (!text) Diagnostic(Code::unreadable_file, {}, "cannot read the model file '{}': {}", path, problem).raise();
  if (text->find_first_not_of(" \t\r\n") == std::string::npos) {
    Diagnostic(Code::unreadable_file, {}, "the model file '{}' is empty", path).hint("has it been saved?").raise();
  }
  return {path, std::move(*text)};
}

Library::Library(Source source, Diagnostics& diagnostics) : diagnostics_(diagnostics) {
  const fs::path identity = identity_of(source.path);
  load(std::move(source), identity, 0);
  if (incomplete_) diagnostics_.stop_on_error();
  reject_misspelt_overrides();
}

Library::Unit& Library::load(Source source, const fs::path& identity, int depth) {
  Unit& unit = units_.emplace_back();
  by_identity_[identity] = &unit;
  const int errors_before = diagnostics_.count();
  unit.file = syntax::parse(std::make_shared<const Source>(std::move(source)), diagnostics_);
  if (unit.file.models.size() > limits::models) {
    diagnostics_.error(Code::limit, unit.file.models[limits::models].name.span,
                       "this is past the limit of {} models in a file", limits::models);
  }
  incomplete_ = incomplete_ || diagnostics_.count() > errors_before;
  for (const syntax::Name& path : unit.file.imports) import(unit, path, depth);
  if (!incomplete_) {
    share(unit);
    link_bases(unit);
  }
  unit.loaded = true;
  return unit;
}

void Library::import(Unit& unit, const syntax::Name& path, int depth) {
  const std::string full = (fs::path(unit.file.source->path).parent_path() / path.text).string();
  const fs::path identity = identity_of(full);
  const int errors_before = diagnostics_.count();
  std::string problem = "it is not an ordinary file";
  std::error_code ignored;
  if (const auto known = by_identity_.find(identity); known != by_identity_.end()) {
    if (!known->second->loaded) {
      diagnostics_.error(Code::import_cycle, path.span, "'{}' imports itself, by way of this line", full)
          .hint("move what the files share to a file that imports none of them");
    } else if (std::ranges::count(unit.imports, known->second) == 0) {
      unit.imports.push_back(known->second);
    }
  } else if (depth >= limits::nesting) {
    diagnostics_.error(Code::limit, path.span, "this is past the limit of {} levels of imports", limits::nesting);
  } else if (auto text = fs::is_other(full, ignored) ? std::nullopt : read_text(full, problem)) {
    unit.imports.push_back(&load({full, std::move(*text)}, identity, depth + 1));
    return;
  } else {
    diagnostics_.error(Code::unreadable_file, path.span, "cannot read '{}': {}", full, problem)
        .hint("an import is looked for beside the file that imports it");
  }
  incomplete_ = incomplete_ || diagnostics_.count() > errors_before;
}

void Library::share(Unit& unit) {
  for (const Unit* imported : unit.imports) {
    for (const syntax::Declaration* declaration : imported->shared.all()) {
      if (const auto [other, key] = unit.shared.rival_of(*declaration); other != nullptr) {
        diagnostics_.error(Code::duplicate, declaration->name.span, "'{}' is imported from two files", key)
            .note(other->name.span, "it is also declared here")
            .hint("rename one, or declare it once in a file that both import");
      }
      unit.shared.put(*declaration);
    }
    for (const auto& [name, model] : imported->models) offer(unit, *model);
  }
  reject_repeats(unit.file.declarations);
  for (const syntax::Declaration& declaration : unit.file.declarations) {
    if (!set_aside_.contains(&declaration)) unit.shared.put(declaration);
  }
  for (const syntax::Model& model : unit.file.models) {
    reject_repeats(model.declarations);
    offer(unit, model);
  }
}

void Library::offer(Unit& unit, const syntax::Model& model) {
  const syntax::Model* first = unit.models.try_emplace(model.name.text, &model).first->second;
  if (first == &model) return;
  diagnostics_.error(Code::duplicate, model.name.span, "there are two models called '{}'", model.name.text)
      .note(first->name.span, "the other is here");
}

void Library::link_bases(const Unit& unit) {
  for (const syntax::Model& model : unit.file.models) {
    if (!model.base) continue;
    const auto base = unit.models.find(model.base->text);
    if (base == unit.models.end()) {
      std::vector<std::string> known;
      known.reserve(unit.models.size());
      for (const auto& [name, other] : unit.models) known.push_back(name);
      diagnostics_.error(Code::unknown_model, model.base->span, "there is no model called '{}'", model.base->text)
          .hint("{}", did_you_mean(model.base->text, known));
    } else if (lineage(*base->second).front() == &model) {
      diagnostics_.error(Code::cycle, model.base->span, "the model '{}' extends itself", model.name.text);
    } else {
      bases_[&model] = base->second;
      continue;
    }
    incomplete_ = true;
  }
}

void Library::reject_repeats(const std::vector<syntax::Declaration>& block) {
  Declarations seen;
  for (const syntax::Declaration& declaration : block) {
    if (const auto [first, key] = seen.rival_of(declaration); first != nullptr) {
      const auto [output, other] =
          only_repeats_name(*first) ? std::pair(first, &declaration) : std::pair(&declaration, first);
      if (only_repeats_name(*output)) set_aside_.insert(output);
      diagnostics_.error(Code::duplicate, declaration.name.span, "'{}' is declared twice", key)
          .note(first->name.span, "it is first declared here")
          .hint("{}", repeat_hint(*output, *other));
    }
    seen.put(declaration);
  }
}

void Library::reject_misspelt_overrides() {
  std::set<std::string> mentions;
  for (const Unit& unit : units_) {
    collect_mentions(unit.file.declarations, mentions);
    for (const syntax::Model& model : unit.file.models) collect_mentions(model.declarations, mentions);
  }
  using enum syntax::Declaration::Kind;
  for (const Unit& unit : units_) {
    for (const syntax::Model& model : unit.file.models) {
      std::optional<Declarations> weaker;
      for (const syntax::Declaration& own : model.declarations) {
        if ((own.kind != let && own.kind != param) || mentions.contains(own.name.text)) continue;
        if (!weaker) weaker = inherit(unit.shared, bases_.contains(&model) ? bases_.at(&model) : nullptr);
        if (weaker->find(own.name.text) != nullptr) continue;
        std::vector<std::string> candidates;
        for (const syntax::Declaration* other : weaker->all()) candidates.push_back(other->name.text);
        const std::string nearest = did_you_mean(own.name.text, candidates);
        diagnostics_
            .error(Code::misspelt_override, own.name.span, "'{}' replaces nothing, and nothing uses it", own.name.text)
            .hint("{}", nearest.empty() ? "use it, or remove it" : nearest);
      }
    }
  }
}

std::vector<const syntax::Model*> Library::lineage(const syntax::Model& model) const {
  std::vector<const syntax::Model*> line = {&model};
  while (bases_.contains(line.back())) line.push_back(bases_.at(line.back()));
  std::ranges::reverse(line);
  return line;
}

Declarations Library::inherit(Declarations shared, const syntax::Model* model) const {
  if (model == nullptr) return shared;
  for (const syntax::Model* ancestor : lineage(*model)) {
    for (const syntax::Declaration& declaration : ancestor->declarations) {
      if (!set_aside_.contains(&declaration)) shared.put(declaration);
    }
  }
  return shared;
}

std::vector<std::string> Library::select(const std::vector<std::string>& names) const {
  const syntax::File& file = units_.front().file;
  std::vector<std::string> own;
  own.reserve(file.models.size());
  for (const syntax::Model& model : file.models) own.push_back(model.name.text);
  if (own.empty()) own.push_back(fs::path(file.source->path).stem().string());
  for (const std::string& name : names) {
    if (std::ranges::count(own, name) > 0) continue;
    throw UsageError(fmt::format("{} has no model called '{}'; it has {}", file.source->path, name, spoken_list(own)));
  }
  return names.empty() ? own : names;
}

Variant Library::variant(const std::string& name) const {
  const Unit& unit = units_.front();
  return {name, inherit(unit.shared, unit.file.models.empty() ? nullptr : unit.models.at(name))};
}

std::vector<std::shared_ptr<const Source>> Library::sources() const {
  std::vector<std::shared_ptr<const Source>> all;
  all.reserve(units_.size());
  for (const Unit& unit : units_) all.push_back(unit.file.source);
  return all;
}

}  // namespace hunch::check
