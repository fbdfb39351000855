hunch_tests(optimise hunch_optimise)
