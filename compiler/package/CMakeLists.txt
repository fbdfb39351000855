# What is installed beside the program, and the Debian package. Nothing in an installation names its prefix.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime/kernel ${PROJECT_SOURCE_DIR}/runtime/model
        DESTINATION include/hunch/runtime FILES_MATCHING PATTERN *.hpp)
install(TARGETS hunch_runtime DESTINATION lib)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/models DESTINATION share/hunch)
install(FILES ${PROJECT_SOURCE_DIR}/runtime/bindings/r/R/hunch.R ${PROJECT_SOURCE_DIR}/runtime/bindings/hunch.m
        DESTINATION share/hunch)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime/bindings/r DESTINATION share/hunch)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ ${PROJECT_SOURCE_DIR}/compiler/editors DESTINATION share/doc/hunch)
install(FILES ${PROJECT_SOURCE_DIR}/runtime/jobs/hunch.sbatch DESTINATION share/doc/hunch)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/compiler/editors/vim/ DESTINATION share/vim/vimfiles)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME hunch)
install(FILES completion.fish DESTINATION share/fish/vendor_completions.d RENAME hunch.fish)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(hunch-config-version.cmake COMPATIBILITY SameMajorVersion)
file(READ hunch-config.cmake.in config)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS hunch-config.cmake.in)
string(CONFIGURE "${config}" config @ONLY)
file(GENERATE OUTPUT hunch-config.cmake CONTENT "${config}")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/hunch-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/hunch-config-version.cmake
        DESTINATION lib/cmake/hunch)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The hunch project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compiler and fitter for Bayesian observer models")
set(CPACK_PACKAGE_DESCRIPTION "hunch turns a short model of an observer into specialised C++, and then runs,
simulates, fits and compares it on trial-by-trial data.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:11)")
# The libraries that are loaded on demand, which dpkg-shlibdeps cannot see.
foreach(library IN ITEMS ${MATIO_LIBRARY} ${ZIP_LIBRARY} ${EXPAT_LIBRARY} ${ZLIB_LIBRARY})
  file(REAL_PATH ${library} library)
  cmake_path(GET library FILENAME name)
  execute_process(COMMAND dpkg-query --search */${name} OUTPUT_VARIABLE owner ERROR_QUIET)
  if(owner MATCHES "^([^:]+):")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${CMAKE_MATCH_1}")
  endif()
endforeach()
include(CPack)
