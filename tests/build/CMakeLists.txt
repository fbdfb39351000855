hunch_tests(build hunch_build hunch_support)
