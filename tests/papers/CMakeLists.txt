hunch_tests(papers hunch_program)
