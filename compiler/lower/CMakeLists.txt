hunch_component(lower hunch_ir)
