# GoogleTest only selects and runs the benchmarks. CTest does not know them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(loomglass-bench ${sources})
target_link_libraries(loomglass-bench PRIVATE test_support loomglass_ui)
target_compile_options(loomglass-bench PRIVATE -O2)
add_dependencies(loomglass-bench loomglass_agent loomglass-cli)
add_dependencies(loomglass-bench bench_window)

add_library(bare_events MODULE baseline/bare_events.cpp)
target_link_libraries(bare_events PRIVATE loomglass_agent_core)
target_compile_options(bare_events PRIVATE -O2)
target_link_options(bare_events PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(bare_events PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(loomglass-bench bare_events)
