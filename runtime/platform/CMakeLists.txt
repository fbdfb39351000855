hunch_component(platform ${CMAKE_DL_LIBS})
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(hunch_platform SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
