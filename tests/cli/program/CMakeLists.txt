hunch_tests(program hunch_program)
target_compile_definitions(test_program PRIVATE HUNCH_BINARY_DIR="${PROJECT_BINARY_DIR}" HUNCH_CMAKE="${CMAKE_COMMAND}"
                                                HUNCH_SANITIZE="${HUNCH_SANITIZE}")

# The package test builds this against an installation. It is here too so that it is linted.
add_library(outside_program OBJECT outside/main.cpp)
target_link_libraries(outside_program PRIVATE hunch_options)
