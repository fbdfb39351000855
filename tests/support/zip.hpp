// Makes workbooks in memory.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace hunch::test {

/// An archive whose parts are stored as they are. If `claimed_size` is not 0, the last part claims to be that large.
inline std::string make_zip(const std::vector<std::pair<std::string, std::string>>& parts,
                            std::size_t claimed_size = 0) {
  const auto little = [](std::size_t value, int width) {
    std::string bytes;
    for (int i = 0; i < width; ++i) bytes += static_cast<char>(value >> (8 * i));
    return bytes;
  };
  std::string body;
  std::string directory;
  for (const auto& [name, bytes] : parts) {
    std::uint32_t check = ~0U;
    for (const char c : bytes) {
      check ^= static_cast<unsigned char>(c);
      for (int bit = 0; bit < 8; ++bit) check = check >> 1 ^ ((check & 1) != 0 ? 0xEDB88320 : 0);
    }
    const std::size_t size = claimed_size != 0 && name == parts.back().first ? claimed_size : bytes.size();
    const std::string entry = little(20, 2) + little(0, 8) + little(~check, 4) + little(bytes.size(), 4) +
                              little(size, 4) + little(name.size(), 2) + little(0, 2);
    directory += "PK\x01\x02" + little(20, 2) + entry + std::string(10, '\0') + little(body.size(), 4) + name;
    body += "PK\x03\x04" + entry + name + bytes;
  }
  return body + directory + "PK\x05\x06" + little(0, 4) + little(parts.size(), 2) + little(parts.size(), 2) +
         little(directory.size(), 4) + little(body.size(), 4) + little(0, 2);
}

/// A workbook of one sheet, from the inside of its `worksheet`, and of one part that has its strings and its styles.
inline std::string make_workbook(const std::string& sheet, const std::string& strings = "",
                                 std::size_t claimed_size = 0) {
  return make_zip(
      {{"xl/workbook.xml", R"(<workbook><sheets><sheet name="One" r:id="a"/></sheets></workbook>)"},
       {"xl/_rels/workbook.xml.rels", R"(<Relationships><Relationship Id="a" Type="/worksheet" Target="one.xml"/>)"
                                      R"(<Relationship Id="b" Type="/sharedStrings" Target="/xl/strings.xml"/>)"
                                      R"(<Relationship Id="c" Type="/styles" Target="strings.xml"/></Relationships>)"},
       {"xl/strings.xml", "<sst>" + strings + "</sst>"},
       {"xl/one.xml", "<worksheet>" + sheet + "</worksheet>"}},
      claimed_size);
}

}  // namespace hunch::test
