hunch_component(analysis hunch_data hunch_model)
target_link_libraries(hunch_analysis PRIVATE Eigen3::Eigen)
