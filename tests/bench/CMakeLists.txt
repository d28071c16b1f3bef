# GoogleTest only selects and runs the benchmarks. CTest does not know them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(loomglass-bench ${sources})
target_link_libraries(loomglass-bench PRIVATE test_support)
target_compile_options(loomglass-bench PRIVATE -O2)
add_dependencies(loomglass-bench loomglass_agent loomglass-cli)
add_dependencies(loomglass-bench bench_window)
