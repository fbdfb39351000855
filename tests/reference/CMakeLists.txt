# The evaluator is slow by design, and is optimised unlike other tests.
file(GLOB evaluator CONFIGURE_DEPENDS evaluator/*.cpp)
add_library(reference_evaluator STATIC ${evaluator})
target_link_libraries(reference_evaluator PUBLIC hunch_checked_model hunch_options Boost::headers)
target_compile_options(reference_evaluator PRIVATE -O1)

hunch_tests(reference reference_evaluator hunch_toolchain hunch_check)
file(GLOB generator CONFIGURE_DEPENDS generator/*.cpp)
target_sources(test_reference PRIVATE ${generator})
