cmake_minimum_required(VERSION 3.25)
project(hunch VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

option(HUNCH_WERROR "Treat warnings as errors" OFF)
option(HUNCH_TESTS "Build the tests" ON)

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_library(hunch_options INTERFACE)
target_include_directories(hunch_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(hunch_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off
                       $<$<BOOL:${HUNCH_WERROR}>:-Werror>)
target_link_libraries(hunch_options INTERFACE fmt::fmt Threads::Threads)

# Makes the current folder's sources the library hunch_NAME, linked against the other arguments.
function(hunch_component name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(hunch_${name} STATIC ${sources})
  target_link_libraries(hunch_${name} PUBLIC hunch_options ${ARGN})
endfunction()

# Makes the current folder's sources the program test_NAME, linked against the other arguments.
function(hunch_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE hunch_options Catch2::Catch2WithMain ${ARGN})
  target_compile_definitions(test_${name} PRIVATE HUNCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(test_${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

function(hunch_add_folders pattern)
  file(GLOB lists CONFIGURE_DEPENDS ${pattern}/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

hunch_add_folders(runtime/*)
hunch_add_folders(compiler/*)
if(HUNCH_TESTS)
  find_package(Catch2 REQUIRED)
  enable_testing()
  hunch_add_folders(tests/*)
endif()
