add_executable(bench timer.cpp)
target_link_libraries(bench PRIVATE hunch_options hunch_analysis hunch_toolchain hunch_check)
