find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

loomglass_library(test_ui_support support)
target_link_libraries(test_ui_support PUBLIC test_support loomglass_ui Qt6::Test)
target_compile_options(test_ui_support PRIVATE -O2)

loomglass_tests(test_ui . test_ui_support)
add_dependencies(test_ui loomglass loomglass_agent loomglass_demo)

add_executable(bench_window ../bench/window/bench_window.cpp)
target_link_libraries(bench_window PRIVATE test_ui_support)
# It holds the model that Qt's proxy sorts, and that comparison must be fair.
target_compile_options(bench_window PRIVATE -O2)
add_dependencies(bench_window loomglass_agent)
