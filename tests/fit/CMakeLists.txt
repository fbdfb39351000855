hunch_tests(fit hunch_analysis)
