#pragma once

#include "models/ports/work.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace loomglass {

/// Tries until `attempt` gives something true or the time is up, and gives its last result. The
/// pauses are a tenth of the time so far, so a quick event is seen quickly and a slow one cheaply.
template <class Attempt>
auto pollFor(std::chrono::duration<double> limit, const Work& work, Attempt&& attempt) {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    while (true) {
        const auto passed = std::chrono::steady_clock::now() - start;
        if (auto result = attempt(); result || passed >= limit) {
            return result;
        }
        work.advance(0);
        std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(passed / 10, 100us, 50ms));
    }
}

} // namespace loomglass
