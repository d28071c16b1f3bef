#pragma once

#include "models/analysis/wait_graph.h"

namespace loomglass {

/// The innermost frame outside the JDK that is at least `depth` frames from the top.
std::optional<FrameId> applicationFrame(const Symbols& symbols, StackId stack,
                                        std::size_t depth = 0);
/// `Symbols::titleFrame` as an id.
std::optional<FrameId> siteOf(const Symbols& symbols, StackId stack);
/// The outermost frame outside the JDK, which is the thread's task.
std::optional<FrameId> taskFrame(const Symbols& symbols, StackId stack);

/// The JDK's frame in which the thread waits on a blocking queue, or null.
const Frame* queueFrame(const Symbols& symbols, StackId stack);
/// Whether such a frame waits for an element, and not for room.
bool takesFromQueue(const Frame& call);
/// A worker of one of the JDK's pools that waits for a task.
bool isIdleWorker(const Symbols& symbols, StackId stack);

/// What keeps a mounted thread on its carrier.
struct Pin {
    PinReason reason = PinReason::Unknown;
    /// The frame that pins, and the nearest application frame that led to it.
    std::optional<FrameId> frame;
    std::optional<FrameId> caller;
    /// It is in `Object.wait` or file I/O, for which the scheduler adds a carrier if it may.
    bool compensated = false;
};

Pin pinOf(const WaitGraph& graph, ThreadIndex mounted);

} // namespace loomglass
