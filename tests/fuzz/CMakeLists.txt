find_library(FLATBUFFERS_LIBRARY flatbuffers REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

file(GLOB bodies CONFIGURE_DEPENDS targets/*.cpp)
add_library(fuzz_targets OBJECT ${bodies})
target_link_libraries(fuzz_targets PUBLIC test_support loomglass_agent_core ${FLATBUFFERS_LIBRARY}
  ${ZSTD_LIBRARY})
# The JVM looks for the agent's entry point in the program.
target_link_options(fuzz_targets INTERFACE LINKER:--export-dynamic-symbol=Agent_OnLoad_fuzzed)

loomglass_tests(test_fuzz . fuzz_targets GTest::gtest_main)

# Only Clang can link it: see `./dev fuzz`.
add_executable(loomglass-fuzz EXCLUDE_FROM_ALL libfuzzer/main.cpp)
target_link_libraries(loomglass-fuzz PRIVATE fuzz_targets)
target_link_options(loomglass-fuzz PRIVATE -fsanitize=fuzzer)
