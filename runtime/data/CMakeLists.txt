find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)

hunch_component(data hunch_model hunch_platform)
target_link_libraries(hunch_data PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float>
                      $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# These are loaded when a file needs them (shared_library.hpp), under the name that linking would have recorded.
set(headers matio zip expat zlib)
set(names matio zip expat z)
if(HUNCH_LOAD_UTF8PROC)
  list(APPEND headers utf8proc)
  list(APPEND names utf8proc)
endif()
foreach(header name IN ZIP_LISTS headers names)
  string(TOUPPER ${header} library)
  find_path(${library}_INCLUDE_DIR ${header}.h REQUIRED)
  find_library(${library}_LIBRARY ${name} REQUIRED)
  file(REAL_PATH ${${library}_LIBRARY} path)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)\\..*$" "\\1" path ${path})
  target_include_directories(hunch_data SYSTEM PRIVATE ${${library}_INCLUDE_DIR})
  target_compile_definitions(hunch_data PRIVATE HUNCH_${library}_LIBRARY="${path}")
endforeach()
