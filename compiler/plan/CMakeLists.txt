hunch_component(plan hunch_check)
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
target_sources(hunch_plan PRIVATE ${sources})
