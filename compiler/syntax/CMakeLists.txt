hunch_component(syntax hunch_diagnostics)
target_link_libraries(hunch_syntax PRIVATE Boost::headers)
