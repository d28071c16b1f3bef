#pragma once

#include "models/analysis/wait_frames.h"

namespace loomglass {

/// `"checkout-7" #42`, or `thread #42` if it has no name.
std::string threadWords(const Snapshot& snapshot, ThreadIndex thread);
/// The thread's words if there is one, else "9,800 threads".
std::string threadWords(const Snapshot& snapshot, std::span<const ThreadIndex> threads);

/// "ReentrantLock@6f8c1414", "an empty ArrayBlockingQueue", "the initialiser of shop.Prices"
std::string resourceWords(const WaitGraph& graph, ResourceId resource);
/// What is known of its state: "free", "held by thread #42", "0 permits". May be empty.
std::string statusWords(const WaitGraph& graph, ResourceId resource);
/// What a thread that is not running is doing: "waiting for Semaphore@1b2c (0 permits)".
std::string waitWords(const WaitGraph& graph, ThreadIndex thread);

/// "by a monitor", "by the initialiser of shop.Prices"; empty if the reason is unknown.
std::string pinWords(const WaitGraph& graph, ThreadIndex mounted);
/// "Pool.take(Pool.java:12)", which is a frame without its package.
std::string frameWords(const Frame& frame);

/// With its first letter in upper case.
std::string capitalised(std::string words);

} // namespace loomglass
