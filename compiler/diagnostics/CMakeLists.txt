hunch_component(diagnostics)

# `hunch explain` prints from the manual's own page.
set(page ${PROJECT_SOURCE_DIR}/docs/errors.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} errors_page)
file(CONFIGURE OUTPUT errors_page.inc CONTENT "R\"page(@errors_page@)page\"\n" @ONLY)
target_include_directories(hunch_diagnostics PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
