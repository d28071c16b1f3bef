#pragma once

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <fstream>
#include <functional>

namespace loomglass::fuzz {

/// Runs `body` in a child process, which must end with no failed check, and within this much more
/// memory and 30 s of CPU time.
inline void runCapped(rlim_t megabytes, const std::function<void()>& body) {
    const auto child = [&] {
        rlim_t dataPages = 0;
        std::ifstream statm("/proc/self/statm");
        for (int column = 0; column < 6; ++column) {
            statm >> dataPages;
        }
        const rlim_t bytes = dataPages * getpagesize() + (megabytes << 20);
        const rlimit memory{bytes, bytes};
        const rlimit seconds{30, 30};
        ASSERT_EQ(setrlimit(RLIMIT_DATA, &memory) | setrlimit(RLIMIT_CPU, &seconds), 0);
        body();
    };
    const auto report = [] {
        const auto& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
        for (int i = 0; i < result.total_part_count(); ++i) {
            std::cerr << result.GetTestPartResult(i);
        }
        std::exit(result.Failed() ? 1 : 0);
    };
    EXPECT_EXIT((child(), report()), testing::ExitedWithCode(0), "");
}

} // namespace loomglass::fuzz
