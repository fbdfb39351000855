hunch_component(toolchain hunch_emit hunch_model ${CMAKE_DL_LIBS})
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(hunch_toolchain SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

list(JOIN HUNCH_RUNTIME_LIBRARIES "\",\"" libraries)
target_compile_definitions(hunch_toolchain PRIVATE HUNCH_RUNTIME_LIBRARIES="${libraries}")
if(HUNCH_SANITIZE)
  target_compile_definitions(hunch_toolchain PRIVATE HUNCH_SANITIZE="${HUNCH_SANITIZE}")
endif()
