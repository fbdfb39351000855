hunch_tests(model hunch_model)
