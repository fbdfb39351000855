hunch_component(platform ${CMAKE_DL_LIBS})
