find_package(nlohmann_json REQUIRED)

hunch_component(model)
target_link_libraries(hunch_model PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
