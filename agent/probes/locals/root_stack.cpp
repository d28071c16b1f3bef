#include "agent/probes/locals/root_stack.h"

#include "agent/hotspot/stack_roots.h"
#include "agent/probes/locals/java_text.h"

#include <algorithm>
#include <ranges>

namespace loomglass::agent {

using hotspot::StackRoot;

RootStack::RootStack(jvm::Jni jni, jvm::Jvmti jvmti, MethodCache& methods, jthread thread,
                     std::int64_t id, const std::string& why,
                     const std::vector<jvmtiFrameInfo>& trace)
    : OpenStack(methods, trace) {
    constexpr std::size_t mostRoots = 32768;
    note += "This thread is not an unmounted virtual thread, so only its references can be read. " +
            why;
    const std::vector<StackRoot> roots = hotspot::stackRootsOf(jni, jvmti, id, mostRoots);
    if (roots.empty()) {
        return;
    }
    // The thread may have called or returned since the trace. Its outermost frame has stayed.
    const StackRoot& outermost =
        *std::ranges::max_element(roots, {}, [](const StackRoot& root) { return root.at.depth; });
    jint shift = 0;
    for (jint depth = 0; depth < std::ssize(trace) && std::ssize(trace) < deepest; ++depth) {
        shift = outermost.isIn(trace[depth]) ? depth - outermost.at.depth : shift;
    }
    steady_ =
        roots.size() < mostRoots && std::ranges::equal(
                                        trace, traceOf(jvmti, thread),
                                        [](const auto& a, const auto& b) {
                                            return a.method == b.method && a.location == b.location;
                                        });
    for (const StackRoot& root : roots) {
        const jint depth = root.at.depth + shift;
        if (depth < 0 || depth >= std::ssize(trace)) {
            continue;
        }
        if (root.isIn(trace[depth]) && root.object != nullptr) {
            objects_[{depth, root.at.slot}] = root.object;
        } else {
            steady_ = false;
        }
    }
    jint state = 0;
    jvmti->GetThreadState(thread, &state);
    steady_ = steady_ && ((state & JVMTI_THREAD_STATE_RUNNABLE) == 0 ||
                          (state & JVMTI_THREAD_STATE_IN_NATIVE) != 0);
}

SlotValue RootStack::read(std::size_t depth, const Local& local) {
    const OpenFrame& frame = frames[depth];
    if (!isReference(local.kind())) {
        return {.unavailable = "a primitive of a mounted or platform thread"};
    }
    if (const auto found = objects_.find({frame.jvmtiDepth, local.slot}); found != objects_.end()) {
        return {{.l = found->second}};
    }
    if (!steady_) {
        return {.unavailable = "null, or the thread moved while it was read"};
    }
    return frame.facts->mayHaveBeenCompiled() ? SlotValue{.unavailable = "null, or optimised away"}
                                              : SlotValue{{.l = nullptr}};
}

} // namespace loomglass::agent
