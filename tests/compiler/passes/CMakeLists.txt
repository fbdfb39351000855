hunch_tests(passes hunch_check hunch_emit)
