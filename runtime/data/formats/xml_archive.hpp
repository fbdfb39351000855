// A zip archive of XML parts, read as a stream through libzip and Expat.
#pragma once

#include <functional>
#include <string>
#include <string_view>

struct zip;

namespace hunch {

/// Names are without their namespace's prefix.
class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}
  /// Empty if there is none.
  [[nodiscard]] std::string_view operator[](std::string_view name) const;

 private:
  const char** pairs_;
};

struct XmlVisitor {
  std::function<void(std::string_view name, const XmlAttributes& attributes)> open;
  /// `text` is what came since the last tag.
  std::function<void(std::string_view name, const std::string& text)> close;
};

class XmlArchive {
 public:
  /// `bytes` must outlive it. Everything here throws Error, which calls the file `name`.
  XmlArchive(std::string_view bytes, std::string name);
  XmlArchive(const XmlArchive&) = delete;
  XmlArchive& operator=(const XmlArchive&) = delete;
  ~XmlArchive();

  [[nodiscard]] bool has(const std::string& part) const;
  void visit(const std::string& part, const XmlVisitor& visitor) const;

 private:
  [[noreturn]] void refuse_damaged(const std::string& how) const;

  std::string name_;
  zip* archive_ = nullptr;
};

}  // namespace hunch
