find_package(PkgConfig REQUIRED)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(XXHASH REQUIRED libxxhash)
pkg_check_modules(MATIO REQUIRED matio)
pkg_check_modules(ZIP REQUIRED libzip)
pkg_check_modules(EXPAT REQUIRED expat)

hunch_component(data hunch_model ${CMAKE_DL_LIBS})
target_link_libraries(hunch_data PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float>
                      $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(hunch_data SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS} ${MATIO_INCLUDE_DIRS} ${ZIP_INCLUDE_DIRS}
                           ${EXPAT_INCLUDE_DIRS})

# These are loaded when a file needs them (shared_library.hpp), under the name that linking would have recorded.
foreach(library IN ITEMS MATIO ZIP EXPAT)
  list(GET ${library}_LINK_LIBRARIES 0 path)
  file(REAL_PATH ${path} path)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)\\..*$" "\\1" path ${path})
  target_compile_definitions(hunch_data PRIVATE HUNCH_${library}_LIBRARY="${path}")
endforeach()
