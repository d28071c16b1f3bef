#pragma once

#include <chrono>

namespace loomglass::agent {

/// Every thread of the agent starts with this. The kernel keeps 15 characters of the name.
void enrolThread(const char* name);

/// Of all enrolled threads, those that have ended included.
std::chrono::nanoseconds agentCpuTime();
/// Of the calling thread.
std::chrono::nanoseconds threadCpuTime();

} // namespace loomglass::agent
