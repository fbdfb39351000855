hunch_tests(papers hunch_program)
# One of the longest tests, so it starts early.
set_tests_properties(papers PROPERTIES COST 900)
