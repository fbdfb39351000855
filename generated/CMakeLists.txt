# The shipped models' C++, built against the runtime to show that it is whole. hunch itself does not link it.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
if(sources)
  add_library(hunch_generated OBJECT ${sources})
  target_link_libraries(hunch_generated PRIVATE hunch_options)
  target_compile_options(hunch_generated PRIVATE -O0 -fno-sanitize=all)
  set_target_properties(hunch_generated PROPERTIES UNITY_BUILD OFF)
endif()

set(regenerate ${CMAKE_COMMAND} -DHUNCH=$<TARGET_FILE:hunch> -DFRESH=${CMAKE_CURRENT_BINARY_DIR}/fresh)
add_custom_target(generate ${regenerate} -DREWRITE=ON -P ${CMAKE_CURRENT_SOURCE_DIR}/regenerate.cmake VERBATIM)
hunch_add_test(generated ${regenerate} -P ${CMAKE_CURRENT_SOURCE_DIR}/regenerate.cmake)
