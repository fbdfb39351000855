# What the Python package loads. It is installed only by pip.
add_library(hunch_embed MODULE embed.cpp session.cpp)
target_link_libraries(hunch_embed PRIVATE hunch_commands)
target_link_options(hunch_embed PRIVATE LINKER:--exclude-libs,ALL)
# Python may already have loaded an older C++ library, as conda's often is.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ HUNCH_HAS_STATIC_LIBSTDCXX)
if(HUNCH_HAS_STATIC_LIBSTDCXX)
  target_link_options(hunch_embed PRIVATE -static-libstdc++ -static-libgcc)
endif()
set_target_properties(hunch_embed PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                                             INSTALL_RPATH_USE_LINK_PATH ON)
if(SKBUILD)
  install(TARGETS hunch_embed DESTINATION lib)
endif()
