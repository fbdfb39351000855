# What the Python package loads. It is installed only by pip.
add_library(hunch_embed MODULE embed.cpp session.cpp)
target_link_libraries(hunch_embed PRIVATE hunch_commands)
target_link_options(hunch_embed PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(hunch_embed PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                             INSTALL_RPATH_USE_LINK_PATH ON)
if(SKBUILD)
  install(TARGETS hunch_embed DESTINATION lib)
endif()
