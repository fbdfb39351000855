hunch_tests(sampling hunch_program hunch_data)
