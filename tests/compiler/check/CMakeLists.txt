hunch_tests(check hunch_check hunch_support)
