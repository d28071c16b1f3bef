#include "agent/hotspot/root_walk.h"

#include "agent/hotspot/release.h"
#include "agent/hotspot/vm_structs.h"

#include <algorithm>
#include <thread>

namespace loomglass::hotspot {

struct RootWalk::Layout {
    Layout(jvm::Jni jni, jvm::Jvmti jvmti) {
        JavaVM* vm = nullptr;
        jni->GetJavaVM(&vm);
        const VmStructs structs(vm);
        if (Release(structs).borrowsCarriers()) {
            list = structs["ThreadsSMRSupport::_java_thread_list"];
            length = structs["ThreadsList::_length"];
            threads = structs["ThreadsList::_threads"];
            borrowed = findFlag(structs, jni, jvmti);
        }
    }

    /// No table has this flag, so the calling thread raises its own and sees which byte that is.
    static Address findFlag(const VmStructs& structs, jvm::Jni jni, jvm::Jvmti jvmti) {
        constexpr std::int64_t nearby = 32;
        const auto hideFrames = reinterpret_cast<void (*)(JNIEnv*, jobject, jboolean)>(
            structs.function("JVM_VirtualThreadHideFrames"));
        jthread own = nullptr;
        jvmti.check(jvmti->GetCurrentThread(&own), "GetCurrentThread");
        const Address first = structs["JavaThread::_terminated"];
        const Address from =
            jni->GetLongField(own, jni.field(jni.coreClass("java/lang/Thread"), "eetop", "J")) +
            first;

        const auto lowered = readArray<std::uint8_t>(from, nearby);
        hideFrames(jni.operator->(), nullptr, JNI_TRUE);
        const auto raised = readArray<std::uint8_t>(from, nearby);
        hideFrames(jni.operator->(), nullptr, JNI_FALSE);
        const auto flag = std::ranges::mismatch(lowered, raised).in2;
        if (flag == raised.end() || *flag != 1) {
            throw Unsupported("A walk from the roots could crash this JVM. JDK 24 is safe.");
        }
        return first + (flag - raised.begin());
    }

    /// 0 where carriers are never borrowed.
    Address list = 0;
    Address length = 0;
    Address threads = 0;
    Address borrowed = 0;
};

RootWalk::RootWalk(jvm::Jni jni, jvm::Jvmti jvmti) : jvmti_(jvmti) {
    static const Layout layout(jni, jvmti);
    layout_ = &layout;
}

bool RootWalk::noCarrierIsBorrowed() const {
    if (layout_->list == 0) {
        return true;
    }
    // In a pause no thread starts or ends, so plain reads are safe.
    const Address list = *reinterpret_cast<const Address*>(layout_->list);
    const std::span threads(*reinterpret_cast<const Address* const*>(list + layout_->threads),
                            *reinterpret_cast<const std::uint32_t*>(list + layout_->length));
    return std::ranges::none_of(threads, [this](Address thread) {
        return *reinterpret_cast<const bool*>(thread + layout_->borrowed);
    });
}

void RootWalk::follow(const jvmtiHeapCallbacks& callbacks, void* data) {
    constexpr int attempts = 200;
    safe_ = false;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        jvmti_.check(jvmti_->FollowReferences(0, nullptr, nullptr, &callbacks, data),
                     "FollowReferences");
        if (safe_) {
            return;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    throw jvm::Error("The carriers were too busy for a walk that is safe on this JDK. Try again.");
}

} // namespace loomglass::hotspot
