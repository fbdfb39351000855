# What links the runtime names no library but the C and C++ ones, so a static utf8proc goes into the archive itself.
# conda-forge has only a shared one, which is loaded when text needs it (data/table/utf8proc.hpp).
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc NAMES_PER_DIR REQUIRED)
target_include_directories(hunch_options SYSTEM INTERFACE ${UTF8PROC_INCLUDE_DIR})
target_link_libraries(hunch_options INTERFACE ${UTF8PROC_LIBRARY})
if(HUNCH_WHEEL)
  target_compile_definitions(hunch_options INTERFACE HUNCH_WHEEL UTF8PROC_STATIC XML_STATIC ZIP_STATIC)
elseif(UTF8PROC_LIBRARY MATCHES "\\.a$")
  set(carried ${CMAKE_CURRENT_BINARY_DIR}/utf8proc.o)
  add_custom_command(OUTPUT ${carried} DEPENDS ${UTF8PROC_LIBRARY}
                     COMMAND ${CMAKE_LINKER} -r --whole-archive ${UTF8PROC_LIBRARY} -o ${carried} VERBATIM)
else()
  set(HUNCH_LOAD_UTF8PROC ON)
endif()

hunch_add_folders(*)

set(HUNCH_RUNTIME_LIBRARIES -pthread -ldl PARENT_SCOPE)
if(HUNCH_WHEEL OR NOT LINUX)
  return()
endif()

# The whole runtime as one archive, for stand-alone fitters and for other projects.
get_directory_property(folders SUBDIRECTORIES)
foreach(folder IN LISTS folders)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(APPEND components ${targets})
endforeach()
list(TRANSFORM components REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
add_library(hunch_runtime STATIC ${objects} ${carried})
set_target_properties(hunch_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINKER_LANGUAGE CXX)

# The archive carries its own fmt, so that what links it runs where fmt is not installed.
foreach(component IN LISTS components)
  target_compile_definitions(${component} PRIVATE FMT_HEADER_ONLY)
endforeach()
