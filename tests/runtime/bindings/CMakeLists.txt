# The Python package runs from the checkout, on this build's hunch. Python cannot load a sanitized library.
if(NOT HUNCH_SANITIZE)
  hunch_add_test(bindings python3 -m pytest)
  set_tests_properties(bindings PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                       ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin)
endif()
