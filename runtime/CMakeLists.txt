hunch_add_folders(*)

# The whole runtime as one archive, for stand-alone fitters and for other projects.
get_directory_property(folders SUBDIRECTORIES)
foreach(folder IN LISTS folders)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(APPEND components ${targets})
endforeach()
list(TRANSFORM components REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
add_library(hunch_runtime STATIC ${objects})
set_target_properties(hunch_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINKER_LANGUAGE CXX)

# The archive carries its own fmt, so that what links it runs where fmt is not installed.
foreach(component IN LISTS components)
  target_compile_definitions(${component} PRIVATE FMT_HEADER_ONLY)
endforeach()
set(HUNCH_RUNTIME_LIBRARIES -pthread -ldl PARENT_SCOPE)
