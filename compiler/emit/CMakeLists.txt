hunch_component(emit hunch_plan)
