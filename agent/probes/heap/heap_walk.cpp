#include "agent/probes/heap/heap_walk.h"

namespace loomglass::agent {

void refuseMoreTags() {
    static_assert(maxTagged == 2'000'000);
    throw std::length_error("That needs tags on more than 2,000,000 objects, which would take too "
                            "much of the JVM's memory. Nothing was tagged.");
}

ScratchTags::ScratchTags(JavaVM* vm) : jvmti_(vm) {
    jvmti_.add({.can_tag_objects = 1});
}

void ScratchTags::makeRoomFor(jvm::Jni jni, std::size_t tags) const {
    // A walk looks every object up. HotSpot lets the chains of the table get five long before it
    // grows, to 10,103 and then to 307,261 buckets, and it never shrinks it.
    const std::size_t fillerCount = tags < 8'000 ? 5'100 : 51'000;
    if (!hasSpareHeap(jni, 16 * fillerCount)) {
        return;
    }
    const jvm::LocalFrame frame(jni);
    jclass type = jni.coreClass("java/lang/Object");
    std::vector<jobject> fillers;
    while (fillers.size() < fillerCount) {
        set(fillers.emplace_back(jni.checked(jni->AllocObject(type), "AllocObject")), 1);
    }
    for (jobject filler : fillers) {
        set(filler, 0);
    }
}

jlong ScratchTags::get(jobject object) const {
    jlong tag = 0;
    jvmti_.check(jvmti_->GetTag(object, &tag), "GetTag");
    return tag;
}

void ScratchTags::set(jobject object, jlong tag) const {
    jvmti_.check(jvmti_->SetTag(object, tag), "SetTag");
}

std::vector<jobject> ScratchTags::objectsWith(jlong tag) const {
    jvm::Allocated<jobject> objects(jvmti_);
    jvmti_.check(jvmti_->GetObjectsWithTags(1, &tag, objects.outCount(), objects.out(), nullptr),
                 "GetObjectsWithTags");
    return {objects.items().begin(), objects.items().end()};
}

std::int64_t wallClockNow() {
    return std::chrono::system_clock::now().time_since_epoch().count();
}

wire::HeapUseT heapUse(jvm::Jni jni) {
    const jvm::LocalFrame frame(jni);
    jobject runtime = jni.staticField(jni.coreClass("java/lang/Runtime"), "currentRuntime",
                                      "Ljava/lang/Runtime;");
    const jlong free = jni.callLong(runtime, "freeMemory");
    // The heap may shrink between the two calls.
    return {.used = std::max<jlong>(0, jni.callLong(runtime, "totalMemory") - free),
            .max = jni.callLong(runtime, "maxMemory")};
}

bool hasSpareHeap(jvm::Jni jni, std::size_t bytes) {
    constexpr std::size_t margin = 8U << 20;
    const wire::HeapUseT use = heapUse(jni);
    return std::cmp_greater(use.max - use.used, margin + bytes);
}

StackPlace::StackPlace(const HeapEdge& edge) : thread(edge.threadId()) {
    if (edge.kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL) {
        method = edge.info->jni_local.method;
    } else {
        method = edge.info->stack_local.method;
        bci = static_cast<std::int32_t>(edge.info->stack_local.location);
        slot = edge.info->stack_local.slot;
    }
}

void WalkGuard::throwIfCancelled() const {
    if (request_.cancelled()) {
        throw std::runtime_error("Cancelled.");
    }
}

void WalkGuard::rethrow() const {
    try {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
    } catch (const WalkIsDone&) {
        return;
    }
}

} // namespace loomglass::agent
