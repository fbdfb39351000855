hunch_add_test(reports python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/reports_test.py $<TARGET_FILE:hunch>)
