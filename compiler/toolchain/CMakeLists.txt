hunch_component(toolchain hunch_emit hunch_model ${CMAKE_DL_LIBS})

list(JOIN HUNCH_RUNTIME_LIBRARIES "\",\"" libraries)
target_compile_definitions(hunch_toolchain PRIVATE HUNCH_RUNTIME_LIBRARIES="${libraries}")
if(HUNCH_SANITIZE)
  target_compile_definitions(hunch_toolchain PRIVATE HUNCH_SANITIZE="${HUNCH_SANITIZE}")
endif()
