hunch_component(sample hunch_optimise)
target_link_libraries(hunch_sample PRIVATE Boost::headers)
# The loops over subjects run beside each gradient, and need these to be vectorised.
if(NOT HUNCH_SANITIZE)
  target_compile_options(hunch_sample PRIVATE "$<$<CONFIG:Release>:-O3;-fno-math-errno>")
endif()
# Eigen's decompositions take longer to compile than all the rest.
set_source_files_properties(dense.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
