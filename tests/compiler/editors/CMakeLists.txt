hunch_add_test(editors python3 ${CMAKE_CURRENT_SOURCE_DIR}/editors_test.py $<TARGET_FILE:hunch>)
