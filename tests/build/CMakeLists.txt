hunch_tests(build hunch_build hunch_check hunch_support)
