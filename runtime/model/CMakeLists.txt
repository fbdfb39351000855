hunch_component(model)
