hunch_tests(commands hunch_program hunch_analysis)
hunch_add_test(slurm bash ${CMAKE_CURRENT_SOURCE_DIR}/slurm_test.sh $<TARGET_FILE:hunch>)
