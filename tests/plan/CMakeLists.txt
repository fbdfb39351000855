hunch_tests(plan hunch_check hunch_emit hunch_plan)
