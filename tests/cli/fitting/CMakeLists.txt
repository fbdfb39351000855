hunch_tests(fitting hunch_program)
