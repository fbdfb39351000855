# The evaluator is slow by design, and is optimised unlike other tests.
file(GLOB evaluator CONFIGURE_DEPENDS evaluator/*.cpp)
add_library(reference_evaluator STATIC ${evaluator})
target_link_libraries(reference_evaluator PUBLIC hunch_checked_model hunch_options Boost::headers)
target_compile_options(reference_evaluator PRIVATE -O1)

hunch_test_program(reference reference_evaluator hunch_toolchain hunch_check)
hunch_add_test(reference_awkward test_reference *awkward*)
hunch_add_test(reference test_reference ~*awkward*)
# The longest tests, so they start first.
set_tests_properties(reference reference_awkward PROPERTIES COST 1000)
file(GLOB generator CONFIGURE_DEPENDS generator/*.cpp)
target_sources(test_reference PRIVATE ${generator})
