hunch_component(optimise)
target_link_libraries(hunch_optimise PUBLIC Eigen3::Eigen)
