hunch_component(cli hunch_analysis hunch_jobs hunch_report)
target_link_libraries(hunch_cli PRIVATE CLI11::CLI11)
target_compile_definitions(hunch_cli PRIVATE HUNCH_VERSION="${PROJECT_VERSION}")
# Optimising the argument parser takes long and gains nothing.
set_source_files_properties(parse.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
