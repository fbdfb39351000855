# The only test that may be skipped: people's data is not in the repository.
hunch_test_program(real_data hunch_data hunch_program)
hunch_add_test(real_data sh -c [[test -n "$HUNCH_REAL_DATA" || exit 77 && exec "$0"]] $<TARGET_FILE:test_real_data>)
set_tests_properties(real_data PROPERTIES SKIP_RETURN_CODE 77)
