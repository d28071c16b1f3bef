#include "agent/probes/census/unlisted_threads.h"

namespace loomglass::agent {

void UnlistedThreads::search(const std::function<bool(std::int64_t)>& isListed) {
    if (!java_.virtualThread) {
        return;
    }
    if (!tagger_) {
        tagger_.emplace(vm_).add({.can_tag_objects = 1});
    }
    const jvm::Jvmti jvmti = *tagger_;
    static constexpr jlong found = 1;
    const jvmtiHeapCallbacks callbacks{
        .heap_iteration_callback = [](jlong, jlong, jlong* tag, jint, void*) {
            *tag = found;
            return jint{0};
        }};
    jvmti.check(
        jvmti->IterateThroughHeap(0, java_.virtualThread->type.asClass(), &callbacks, nullptr),
        "IterateThroughHeap");

    const jvm::LocalFrame frame(java_.jni);
    jvm::Allocated<jobject> objects(jvmti);
    jvmti.check(jvmti->GetObjectsWithTags(1, &found, objects.outCount(), objects.out(), nullptr),
                "GetObjectsWithTags");
    for (jthread thread : objects.items()) {
        jvmti->SetTag(thread, 0);
        const jvm::LocalFrame inner(java_.jni);
        const bool started = java_.heap.object(thread, java_.thread.container) != nullptr;
        if (started && !isListed(java_.idOf(thread))) {
            threads_[java_.idOf(thread)] = {java_.jni, thread};
        }
    }
}

jthread UnlistedThreads::find(std::int64_t id) const {
    const auto known = threads_.find(id);
    return known != threads_.end() ? java_.jni->NewLocalRef(known->second.get()) : nullptr;
}

void UnlistedThreads::forEach(const std::function<void(jthread)>& visit) {
    std::erase_if(threads_, [&](const auto& entry) {
        const jvm::LocalFrame frame(java_.jni);
        jthread thread = java_.jni->NewLocalRef(entry.second.get());
        const bool ended =
            thread == nullptr ||
            java_.heap.int32(thread, java_.virtualThread->state) == java_.virtualThread->terminated;
        if (!ended) {
            visit(thread);
        }
        return ended;
    });
}

} // namespace loomglass::agent
