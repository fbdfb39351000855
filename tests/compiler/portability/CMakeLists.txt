# Other compilers cannot build for this one's sanitizers.
if(HUNCH_SANITIZE)
  return()
endif()
hunch_tests(portability hunch_program hunch_toolchain)

# The tests build this with each compiler. It is here too so that it is linted.
add_library(portability_driver OBJECT driver/driver.cpp)
target_link_libraries(portability_driver PRIVATE hunch_options)
