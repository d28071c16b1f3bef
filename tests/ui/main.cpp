#include "tests/ui/support/window_driver.h"

#include <gtest/gtest.h>

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    const loomglass::test::WindowEnvironment environment;
    const QApplication application(argc, argv);
    return RUN_ALL_TESTS();
}
