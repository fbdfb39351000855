// One reader for each format. Each fills the builder, or throws Error.
#pragma once

#include <string>
#include <string_view>

#include "runtime/data/table/table_builder.hpp"

namespace hunch {

/// These two take UTF-8.
void read_delimited(std::string text, TableBuilder& builder);
void read_json(std::string text, TableBuilder& builder);
void read_workbook(std::string_view bytes, TableBuilder& builder);
void read_matlab(std::string_view bytes, TableBuilder& builder);

}  // namespace hunch
