set(shards 4)
foreach(shard RANGE 1 ${shards})
  hunch_add_test(conformance_${shard} python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py $<TARGET_FILE:hunch>
                 --shard ${shard}/${shards})
  # Among the longest tests, so they start early.
  set_tests_properties(conformance_${shard} PROPERTIES COST 500)
endforeach()
