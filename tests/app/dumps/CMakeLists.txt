find_package(LibArchive REQUIRED)
loomglass_tests(test_app_dumps . GTest::gtest_main LibArchive::LibArchive Qt6::Core)
