# Link hunch_program to run the `hunch` of this build, and hunch_support alone to run other programs.
hunch_component(support)
target_compile_options(hunch_support PRIVATE -O0)

add_library(hunch_program INTERFACE)
target_link_libraries(hunch_program INTERFACE hunch_support)
target_compile_definitions(hunch_program INTERFACE HUNCH_PROGRAM="${PROJECT_BINARY_DIR}/bin/hunch")
add_dependencies(hunch_program hunch)
