#include "agent/jvm/collections.h"

namespace loomglass::jvm {

Collections::Collections(JavaVM* vm) : jvmti_(vm) {
    jvmti_.add({.can_generate_garbage_collection_events = 1});
    jvmti_.setOwner(this);
    jvmti_.setCallbacks(
        {.GarbageCollectionStart = pauseStarts, .GarbageCollectionFinish = pauseEnds});
}

void Collections::follow() const {
    // A pause can fall between these two calls, but not inside one. In this order an end may come
    // without its start, and a start never without its end.
    jvmti_.notify(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, true);
    jvmti_.notify(JVMTI_EVENT_GARBAGE_COLLECTION_START, true);
}

void Collections::jvmEnds() {
    ending_ = true;
    const auto lastHolderIsOut = holdOff();
}

// Both run on the VM thread.
void Collections::pauseStarts(jvmtiEnv* env) {
    auto& self = Jvmti(env).owner<Collections>();
    if (self.depth_++ == 0) {
        self.gate_.lock();
    }
    ++self.edges_;
}

void Collections::pauseEnds(jvmtiEnv* env) {
    auto& self = Jvmti(env).owner<Collections>();
    ++self.edges_;
    const int depth = self.depth_;
    self.depth_ = std::max(depth - 1, 0);
    if (depth == 1) {
        self.gate_.unlock();
    }
}

} // namespace loomglass::jvm
