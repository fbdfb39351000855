// Reads a file and its imports, and works out which declarations each of its models has.
#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/diagnostics/diagnostics.hpp"
#include "compiler/syntax/tree.hpp"

namespace hunch::check {

/// Declarations in order. A later one takes the place of an earlier one with its key.
class Declarations {
 public:
  /// What two declarations share if one replaces the other: "tau", "observe cue", "reset by".
  static std::string key_of(const syntax::Declaration& declaration);

  /// A choice and its time have one for each.
  static std::vector<std::string> keys_of(const syntax::Declaration& declaration);

  /// Any that `declaration` would replace, and the key that they share.
  [[nodiscard]] std::pair<const syntax::Declaration*, std::string> rival_of(
      const syntax::Declaration& declaration) const;
  [[nodiscard]] const syntax::Declaration* find(const std::string& key) const;
  void put(const syntax::Declaration& declaration);
  [[nodiscard]] const std::vector<const syntax::Declaration*>& all() const { return list_; }

 private:
  std::vector<const syntax::Declaration*> list_;
  std::unordered_map<std::string, std::size_t> places_;
};

struct Variant {
  std::string name;
  Declarations declarations;
};

/// Throws a hunch::Error if the file cannot be read.
Source read_source(const std::string& path);

/// A file with everything that it imports. Its variants point into it.
class Library {
 public:
  /// Throws if a file cannot be read or parsed, since what it lacks would only cause false errors.
  Library(Source source, Diagnostics& diagnostics);

  /// The models that `names` lists, or else all of the first file's. Throws a UsageError for a name that it lacks.
  [[nodiscard]] std::vector<std::string> select(const std::vector<std::string>& names) const;
  [[nodiscard]] Variant variant(const std::string& name) const;
  [[nodiscard]] std::vector<std::shared_ptr<const Source>> sources() const;

 private:
  struct Unit {
    syntax::File file;
    std::vector<const Unit*> imports;
    Declarations shared;                                 ///< Imported and top-level.
    std::map<std::string, const syntax::Model*> models;  ///< Its own and those imported.
    bool loaded = false;
  };

  Unit& load(Source source, const std::filesystem::path& identity, int depth);
  void import(Unit& unit, const syntax::Name& path, int depth);
  void share(Unit& unit);
  void offer(Unit& unit, const syntax::Model& model);
  void link_bases(const Unit& unit);
  void reject_repeats(const std::vector<syntax::Declaration>& block);
  void reject_misspelt_overrides();
  /// From its first ancestor to itself.
  [[nodiscard]] std::vector<const syntax::Model*> lineage(const syntax::Model& model) const;
  /// `shared`, with the declarations of the model, if there is one, and of its ancestors.
  [[nodiscard]] Declarations inherit(Declarations shared, const syntax::Model* model) const;

  Diagnostics& diagnostics_;
  std::deque<Unit> units_;
  std::map<std::filesystem::path, Unit*> by_identity_;
  std::map<const syntax::Model*, const syntax::Model*> bases_;
  std::set<const syntax::Declaration*> set_aside_;  ///< Repeats that would also be reported as cycles.
  bool incomplete_ = false;
};

}  // namespace hunch::check
