hunch_component(analysis hunch_data hunch_model hunch_optimise hunch_sample)
target_link_libraries(hunch_analysis PRIVATE Boost::headers Eigen3::Eigen)

# Unoptimised code would share inline functions of the standard library with the rest, and AVX2 with them.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT HUNCH_SANITIZE)
  target_compile_definitions(hunch_analysis PRIVATE HUNCH_AVX2_PRODUCT)
  set_source_files_properties(regress/cross_product_avx2.cpp PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma;-DEigen=eigen_avx2")
  if(MINGW)
    # g++ does not align the stack for AVX there.
    set_property(SOURCE regress/cross_product_avx2.cpp APPEND PROPERTY COMPILE_OPTIONS -Wa,-muse-unaligned-vector-move)
  endif()
endif()
set_source_files_properties(regress/cross_product_avx2.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
