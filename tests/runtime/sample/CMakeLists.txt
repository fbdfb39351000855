hunch_tests(sample hunch_sample hunch_data)
