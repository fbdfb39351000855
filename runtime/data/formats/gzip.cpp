#include "runtime/data/formats/gzip.hpp"

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <memory>
#include <new>

#include "runtime/data/table/input_file.hpp"
#include "runtime/data/table/limits.hpp"
#include "runtime/model/error.hpp"
#include "runtime/platform/shared_library.hpp"

namespace hunch {
namespace {

struct ZlibApi {
  HUNCH_READER(HUNCH_ZLIB_LIBRARY, ".gz");
  HUNCH_READS(begin, inflateInit2_);
  HUNCH_READS(unpack, inflate);
  HUNCH_READS(restart, inflateReset);
  HUNCH_READS(end, inflateEnd);
};

}  // namespace

std::string unpack_gzip(std::string_view bytes, const std::string& name) {
  static const ZlibApi zlib;
  if (bytes.size() > data_limit::gzip_bytes) refuse_large_gzip(name);
  constexpr int gzip_wrapper = 16;
  z_stream stream{};
  if (zlib.begin(&stream, MAX_WBITS + gzip_wrapper, ZLIB_VERSION, sizeof stream) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(zlib.end)> closer(&stream, zlib.end);
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());

  std::string text;
  std::array<char, 65536> piece{};
  for (;;) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    const int status = zlib.unpack(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) throw Error(name + ": the gzip file is damaged or cut short");
    const std::size_t count = piece.size() - stream.avail_out;
    if (text.size() + count > data_limit::gzip_bytes) refuse_large_gzip(name);
    // Growing by doubling to the end would hold the text twice.
    if (text.size() > data_limit::gzip_bytes / 8 && text.capacity() < data_limit::gzip_bytes) {
      text.reserve(data_limit::gzip_bytes);
    }
    text.append(piece.data(), count);
    if (is_foreign_file(text)) return text;  // Its start is enough to refuse it by name.
    if (status == Z_OK) continue;
    // Another member may follow, as `cat a.gz b.gz` leaves it, or padding.
    if (bytes.find_first_not_of('\0', bytes.size() - stream.avail_in) == std::string_view::npos) return text;
    zlib.restart(&stream);
  }
}

void refuse_large_gzip(const std::string& name) {
  throw Error(
      fmt::format("{}: unpacked, it is larger than the limit of {} MB for gzip files\n"
                  "  hint: unpack it with gunzip, or pipe it through zcat into --data -",
                  name, data_limit::gzip_bytes / data_limit::megabyte));
}

}  // namespace hunch
