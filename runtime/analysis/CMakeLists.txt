hunch_component(analysis hunch_data hunch_model hunch_optimise)
target_link_libraries(hunch_analysis PRIVATE Boost::headers Eigen3::Eigen)
