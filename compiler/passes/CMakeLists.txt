hunch_component(passes hunch_lower)
