// Which of a workbook's cell styles show a number as a date or a time (ECMA-376, part 1, 18.8.30).
#pragma once

#include <set>
#include <string>

#include "runtime/data/formats/xml_archive.hpp"

namespace hunch {

/// As a cell's attribute `s` spells them.
using DateStyles = std::set<std::string, std::less<>>;

[[nodiscard]] DateStyles read_date_styles(const XmlArchive& archive, const std::string& part);

}  // namespace hunch
