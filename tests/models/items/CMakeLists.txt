find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
loomglass_tests(test_models_items . loomglass_items Qt6::Test GTest::gtest_main)
