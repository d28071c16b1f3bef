#include "models/analysis/wait_frames.h"

namespace loomglass {
namespace {

/// Looks only at the JDK's frames above the application's innermost.
template <class Fits>
const Frame* findInJdkTop(const Symbols& symbols, StackId stack, Fits fits) {
    for (const FrameId id : symbols.stack(stack)) {
        const Frame& frame = symbols.frame(id);
        if (!isJdk(frame)) {
            break;
        }
        if (fits(frame)) {
            return &frame;
        }
    }
    return nullptr;
}

std::optional<std::uint32_t> initialiserDepth(const Symbols& symbols, Stack stack) {
    const auto found =
        std::ranges::find(stack, "<clinit>", [&](FrameId id) { return symbols.frame(id).method; });
    return found == stack.end() ? std::nullopt
                                : std::optional(static_cast<std::uint32_t>(found - stack.begin()));
}

} // namespace

std::optional<FrameId> applicationFrame(const Symbols& symbols, StackId stack, std::size_t depth) {
    const Stack frames = symbols.stack(stack);
    for (; depth < frames.size(); ++depth) {
        if (!isJdk(symbols.frame(frames[depth]))) {
            return frames[depth];
        }
    }
    return std::nullopt;
}

std::optional<FrameId> siteOf(const Symbols& symbols, StackId stack) {
    const Stack frames = symbols.stack(stack);
    if (frames.empty()) {
        return std::nullopt;
    }
    return applicationFrame(symbols, stack).value_or(frames.front());
}

std::optional<FrameId> taskFrame(const Symbols& symbols, StackId stack) {
    const Stack frames = symbols.stack(stack);
    for (std::size_t depth = frames.size(); depth-- > 0;) {
        if (!isJdk(symbols.frame(frames[depth]))) {
            return frames[depth];
        }
    }
    return std::nullopt;
}

const Frame* queueFrame(const Symbols& symbols, StackId stack) {
    return findInJdkTop(symbols, stack, [](const Frame& frame) {
        return frame.className.starts_with("java.util.concurrent.") &&
               (frame.className.ends_with("Queue") || frame.className.ends_with("Deque")) &&
               (takesFromQueue(frame) || frame.method.starts_with("put") ||
                frame.method.starts_with("offer"));
    });
}

bool takesFromQueue(const Frame& call) {
    return call.method.starts_with("take") || call.method.starts_with("poll");
}

bool isIdleWorker(const Symbols& symbols, StackId stack) {
    // A pool's queue may be the application's own class, so the whole stack counts.
    return std::ranges::any_of(symbols.stack(stack), [&](FrameId id) {
        const Frame& frame = symbols.frame(id);
        return (frame.method == "getTask" &&
                frame.className == "java.util.concurrent.ThreadPoolExecutor") ||
               (frame.method == "awaitWork" &&
                frame.className == "java.util.concurrent.ForkJoinPool");
    });
}

Pin pinOf(const WaitGraph& graph, ThreadIndex mounted) {
    const Symbols& symbols = graph.snapshot().symbols;
    const Thread& thread = graph.snapshot().threads[mounted];
    const Stack stack = symbols.stack(thread.stack);
    const Carrier* carrier = graph.carrierUnder(mounted);

    Pin pin;
    std::optional<std::uint32_t> depth;
    if (carrier != nullptr && carrier->pin != PinReason::None) {
        pin.reason = carrier->pin;
        depth = carrier->pinDepth;
    }
    const bool inObjectWait =
        thread.activity == Activity::Waiting || thread.activity == Activity::WaitingTimed;
    pin.compensated = inObjectWait || thread.state == ThreadState::Io;

    // A dump gives no reason, but some show in the stack.
    if (pin.reason == PinReason::Unknown) {
        if (const auto initialiser = initialiserDepth(symbols, stack)) {
            pin.reason = PinReason::ClassInit;
            depth = initialiser;
        } else if (thread.activity == Activity::Native || thread.state == ThreadState::Io) {
            pin.reason = PinReason::NativeFrame;
            depth = 0;
        }
    }
    if (depth && *depth < stack.size()) {
        pin.frame = stack[*depth];
    }
    // Of an upcall only the callback shows, so the code that called out lies beyond it.
    const bool native = pin.reason == PinReason::NativeFrame;
    pin.caller = applicationFrame(symbols, thread.stack, pin.frame ? *depth + (native ? 1 : 0) : 0);
    return pin;
}

} // namespace loomglass
