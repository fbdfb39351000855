hunch_component(jobs hunch_analysis)
