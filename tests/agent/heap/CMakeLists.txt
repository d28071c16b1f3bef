add_library(heap_oracle MODULE oracle/heap_oracle.cpp)
target_link_libraries(heap_oracle PRIVATE loomglass_jdk_headers)
set_target_properties(heap_oracle PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(test_support heap_oracle)

loomglass_tests(test_agent_heap . GTest::gtest_main)
add_dependencies(test_agent_heap loomglass_agent loomglass-cli)
