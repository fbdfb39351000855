hunch_component(optimise)
target_link_libraries(hunch_optimise PRIVATE Eigen3::Eigen)
