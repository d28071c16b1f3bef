#include "agent/probes/locals/root_stack.h"

#include "agent/probes/locals/java_text.h"

#include <algorithm>
#include <numeric>
#include <ranges>

namespace loomglass::agent {
namespace {

struct StackRoot {
    jvmtiHeapReferenceInfoStackLocal at;
    jlong tag = 0;
    jobject object = nullptr;

    bool isIn(const jvmtiFrameInfo& frame) const {
        return frame.method == at.method && frame.location == at.location;
    }
};

struct StackRootSearch {
    std::int64_t thread = 0;
    /// Its capacity is the limit, since the callback must not throw.
    std::vector<StackRoot> roots;
};

jint JNICALL noteStackRoot(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo* info,
                           jlong /*classTag*/, jlong /*referrerClassTag*/, jlong /*size*/,
                           jlong* tag, jlong* /*referrerTag*/, jint /*length*/, void* data) {
    auto& [thread, roots] = *static_cast<StackRootSearch*>(data);
    if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL && info->stack_local.thread_id == thread &&
        roots.size() < roots.capacity()) {
        *tag = *tag != 0 ? *tag : std::ssize(roots) + 1;
        roots.push_back({info->stack_local, *tag});
    }
    // Following nothing keeps the pause independent of the heap's size.
    return 0;
}

std::vector<StackRoot> stackRootsOf(jvm::Jvmti jvmti, std::int64_t thread, std::size_t most) {
    StackRootSearch search{thread};
    search.roots.reserve(most);
    const jvmtiHeapCallbacks callbacks{.heap_reference_callback = noteStackRoot};
    jvmti.check(jvmti->FollowReferences(0, nullptr, nullptr, &callbacks, &search),
                "FollowReferences");
    if (search.roots.empty()) {
        return {};
    }
    std::vector<jlong> wanted(search.roots.size());
    std::iota(wanted.begin(), wanted.end(), 1);
    jvm::Allocated<jobject> objects(jvmti);
    jvm::Allocated<jlong> tags(jvmti);
    jvmti.check(jvmti->GetObjectsWithTags(static_cast<jint>(wanted.size()), wanted.data(),
                                          objects.outCount(), objects.out(), tags.out()),
                "GetObjectsWithTags");
    for (std::size_t i = 0; i < objects.items().size(); ++i) {
        jvmti->SetTag(objects.items()[i], 0);
        search.roots.at(tags.get()[i] - 1).object = objects.items()[i];
    }
    for (StackRoot& root : search.roots) {
        root.object = search.roots[root.tag - 1].object;
    }
    return std::move(search.roots);
}

} // namespace

RootStack::RootStack(jvm::Jvmti jvmti, MethodCache& methods, jthread thread, std::int64_t id,
                     const std::string& why, const std::vector<jvmtiFrameInfo>& trace)
    : OpenStack(methods, trace) {
    constexpr std::size_t mostRoots = 32768;
    note += "This thread is not an unmounted virtual thread, so only its references can be read. " +
            why;
    const std::vector<StackRoot> roots = stackRootsOf(jvmti, id, mostRoots);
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
