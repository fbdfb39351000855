hunch_tests(data hunch_data hunch_program)
