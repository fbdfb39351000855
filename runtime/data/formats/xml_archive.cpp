#include "runtime/data/formats/xml_archive.hpp"

#include <expat.h>
#include <fmt/format.h>
#include <zip.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <vector>

#include "runtime/data/table/cells.hpp"
#include "runtime/data/table/limits.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/shared_library.hpp"

namespace hunch {
namespace {

struct ZipApi {
  HUNCH_READER(HUNCH_ZIP_LIBRARY, ".xlsx");
  HUNCH_READS(source_of, zip_source_buffer_create);
  HUNCH_READS(free_source, zip_source_free);
  HUNCH_READS(open, zip_open_from_source);
  HUNCH_READS(discard, zip_discard);
  HUNCH_READS(stat, zip_stat);
  HUNCH_READS(open_part, zip_fopen);
  HUNCH_READS(read_part, zip_fread);
  HUNCH_READS(close_part, zip_fclose);
};

struct ExpatApi {
  HUNCH_READER(HUNCH_EXPAT_LIBRARY, ".xlsx");
  HUNCH_READS(create, XML_ParserCreate);
  HUNCH_READS(free, XML_ParserFree);
  HUNCH_READS(set_context, XML_SetUserData);
  HUNCH_READS(on_elements, XML_SetElementHandler);
  HUNCH_READS(on_text, XML_SetCharacterDataHandler);
  HUNCH_READS(on_doctype, XML_SetStartDoctypeDeclHandler);
  HUNCH_READS(parse, XML_Parse);
  HUNCH_READS(stop, XML_StopParser);
};

template <class Api>
const Api& loaded() {
  static const Api api;
  return api;
}

std::string_view local_name(std::string_view name) { return name.substr(name.rfind(':') + 1); }

/// Passes Expat's events to a visitor, and carries exceptions across Expat's C frames.
class XmlStream {
 public:
  XmlStream(const XmlVisitor& visitor, const std::string& file)
      : visitor_(visitor), file_(file), parser_(api_.create(nullptr), api_.free) {
    if (!parser_) throw std::bad_alloc();
    api_.set_context(parser_.get(), this);
    api_.on_elements(
        parser_.get(),
        [](void* self, const char* name, const char** pairs) { guarded(self, &XmlStream::open, name, pairs); },
        [](void* self, const char* name) { guarded(self, &XmlStream::close, name); });
    api_.on_text(parser_.get(),
                 [](void* self, const char* text, int length) { guarded(self, &XmlStream::add_text, text, length); });
    api_.on_doctype(parser_.get(), [](void* self, const char*, const char*, const char*, int) {
      guarded(self, &XmlStream::refuse, "it has a DOCTYPE, which no workbook has");
    });
  }

  /// An empty piece is the end. False if the XML is malformed.
  bool feed(const char* piece, int length) {
    const XML_Status status = api_.parse(parser_.get(), piece, length, length == 0 ? 1 : 0);
    if (thrown_) std::rethrow_exception(thrown_);
    since_tag_ += static_cast<std::size_t>(length);
    if (since_tag_ > data_limit::line_bytes) refuse("it has a cell or tag longer than the limit of 16 MB");
    return status == XML_STATUS_OK;
  }

 private:
  template <class Method, class... Arguments>
  static void guarded(void* context, Method method, Arguments... arguments) {
    auto& self = *static_cast<XmlStream*>(context);
    try {
      if (!self.thrown_) (self.*method)(arguments...);
    } catch (...) {
      self.thrown_ = std::current_exception();
      self.api_.stop(self.parser_.get(), XML_FALSE);
    }
  }

  void open(const char* name, const char** pairs) {
    if (++depth_ > data_limit::nesting) refuse("it is nested deeper than the limit of 100 levels");
    text_.clear();
    since_tag_ = 0;
    if (visitor_.open) visitor_.open(local_name(name), XmlAttributes(pairs));
  }
  void close(const char* name) {
    --depth_;
    if (visitor_.close) visitor_.close(local_name(name), text_);
    text_.clear();
  }
  void add_text(const char* text, int length) { text_.append(text, static_cast<std::size_t>(length)); }
  [[noreturn]] void refuse(const char* problem) { throw Error(fmt::format("{}: {}", file_, problem)); }

  const ExpatApi& api_ = loaded<ExpatApi>();
  const XmlVisitor& visitor_;
  const std::string& file_;
  std::unique_ptr<XML_ParserStruct, decltype(ExpatApi::free)> parser_;
  std::exception_ptr thrown_;
  std::string text_;
  std::size_t depth_ = 0, since_tag_ = 0;
};

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (local_name(pair[0]) == name) return pair[1];
  }
  return {};
}

XmlArchive::XmlArchive(std::string_view bytes, std::string name) : name_(std::move(name)) {
  const auto& api = loaded<ZipApi>();
  zip_source_t* const source = api.source_of(bytes.data(), bytes.size(), 0, nullptr);
  if (source == nullptr) throw std::bad_alloc();
  archive_ = api.open(source, ZIP_RDONLY, nullptr);
  if (archive_ != nullptr) return;
  api.free_source(source);
  refuse_damaged("its list of contents cannot be read");
}

XmlArchive::~XmlArchive() { loaded<ZipApi>().discard(archive_); }

bool XmlArchive::has(const std::string& part) const {
  zip_stat_t status{};
  return loaded<ZipApi>().stat(archive_, part.c_str(), ZIP_FL_NOCASE, &status) == 0;
}

void XmlArchive::visit(const std::string& part, const XmlVisitor& visitor) const {
  const auto& api = loaded<ZipApi>();
  zip_stat_t status{};
  if (api.stat(archive_, part.c_str(), ZIP_FL_NOCASE, &status) != 0) refuse_damaged("it lacks " + show_cell(part));
  if (status.size > data_limit::unpacked_bytes) {
    throw Error(fmt::format("{}: unpacked, {} is larger than the limit of {} MB\n  hint: save the sheet as CSV", name_,
                            show_cell(part), data_limit::unpacked_bytes / data_limit::megabyte));
  }
  const std::unique_ptr<zip_file_t, decltype(api.close_part)> file(api.open_part(archive_, part.c_str(), ZIP_FL_NOCASE),
                                                                   api.close_part);
  XmlStream stream(visitor, name_);
  std::vector<char> piece(std::min<std::size_t>(status.size + 1, data_limit::megabyte));
  for (zip_int64_t length = 1, total = 0; length > 0;) {
    length = file ? api.read_part(file.get(), piece.data(), piece.size()) : -1;
    total += length;
    if (length < 0 || total > static_cast<zip_int64_t>(status.size))
      refuse_damaged(show_cell(part) + " cannot be unpacked");
    if (!stream.feed(piece.data(), static_cast<int>(length))) refuse_damaged(show_cell(part) + " is not valid XML");
  }
}

void XmlArchive::refuse_damaged(const std::string& how) const {
  throw Error(fmt::format("{}: the workbook is damaged or cut short: {}", name_, how));
}

}  // namespace hunch
