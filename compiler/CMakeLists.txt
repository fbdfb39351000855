# The compiler's own time is lost in that of the C++ compiler that it starts.
string(REPLACE -O2 -O1 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
hunch_add_folders(*)
target_link_libraries(hunch_toolchain PUBLIC hunch_platform)

add_executable(hunch main.cpp)
target_link_libraries(hunch PRIVATE hunch_commands)
set_target_properties(hunch PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS hunch DESTINATION bin)
if(TARGET hunch_runtime)
  add_dependencies(hunch hunch_runtime)
endif()

# The build tree is laid out like an installation, so that hunch finds its files in the same way in both.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/hunch ${PROJECT_BINARY_DIR}/share/hunch)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_BINARY_DIR}/include/hunch/runtime SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models ${PROJECT_BINARY_DIR}/share/hunch/models SYMBOLIC)
