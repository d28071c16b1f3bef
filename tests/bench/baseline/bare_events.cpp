// The least that an agent can do at each mount: store a time and an id. The cost of Loomglass's
// callbacks is measured against it.

#include "agent/probes/yields/mount_events.h"

namespace {

struct BareEvent {
    std::int64_t time = 0;
    std::int64_t thread = 0;
};

jfieldID bareThreadId = nullptr;

void storeBareEvent(jvmtiEnv* /*env*/, JNIEnv* jni, jthread thread) noexcept {
    constexpr std::size_t capacity = 1U << 16;
    thread_local std::vector<BareEvent> ring(capacity);
    thread_local std::size_t next = 0;
    ring[next++ % capacity] = {loomglass::agent::steadyNanos(),
                               jni->GetLongField(thread, bareThreadId)};
}

} // namespace

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* /*options*/, void* /*reserved*/) {
    using loomglass::agent::MountEvents;
    const loomglass::jvm::Jvmti jvmti(vm);
    jvmti.setCallbacks({.VMInit = [](jvmtiEnv* env, JNIEnv* jni, jthread) {
        bareThreadId = jni->GetFieldID(jni->FindClass("java/lang/Thread"), "tid", "J");
        const auto store = MountEvents::adapt<storeBareEvent>;
        MountEvents(env, store, store).notify(true);
    }});
    jvmti.notify(JVMTI_EVENT_VM_INIT, true);
    return JNI_OK;
}
