hunch_tests(analysis hunch_analysis)
