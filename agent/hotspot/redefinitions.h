#pragma once

#include "agent/hotspot/metadata.h"

#include <atomic>
#include <chrono>

namespace loomglass::hotspot {

/// Keeps changes of breakpoints apart from other agents' redefinitions of classes.
///
/// Up to JDK 25 the JVM crashes if a class is redefined while a breakpoint in it is being set or
/// cleared (JDK-8359366). On any JDK, a place that was looked up in the old code may be the middle
/// of an instruction in the new. A redefinition first marks its class and then calls the
/// `ClassFileLoadHook`, so it either waits in the hook or can be seen by its mark.
class Redefinitions {
public:
    /// While one lives, no redefinition gets past `begins`.
    class Barrier {
    public:
        explicit Barrier(Redefinitions& owner) : owner_(owner) { ++owner_.barriers_; }
        Barrier(const Barrier&) = delete;
        Barrier& operator=(const Barrier&) = delete;
        ~Barrier() {
            --owner_.barriers_;
            owner_.barriers_.notify_all();
        }

        /// False if a redefinition of this method's class was under way before.
        bool protects(jmethodID method) const { return !owner_.underWay(method); }

    private:
        Redefinitions& owner_;
    };

    Redefinitions(const VmStructs& structs, jvm::Jni jni);

    /// For the hook, which must be on before a barrier is made.
    void begins();
    bool barred() const { return barriers_ != 0; }

private:
    using Clock = std::chrono::steady_clock;

    bool underWay(jmethodID method) const;

    /// Only on a JDK whose mark is known.
    std::optional<Metadata> metadata_;
    Address status_ = 0;
    std::atomic<int> barriers_ = 0;
    std::atomic<Clock::time_point> presumedEnd_;
};

} // namespace loomglass::hotspot
