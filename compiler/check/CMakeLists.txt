hunch_component(check hunch_syntax)
