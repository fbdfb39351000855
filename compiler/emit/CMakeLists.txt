hunch_component(emit hunch_passes)
