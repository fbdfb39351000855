hunch_add_test(library python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/library_test.py $<TARGET_FILE:hunch>)
# One of the longest tests, so it starts early.
set_tests_properties(library PROPERTIES COST 800)
