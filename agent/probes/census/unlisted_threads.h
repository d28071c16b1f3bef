#pragma once

#include "agent/probes/census/java_view.h"

#include <functional>
#include <map>

namespace loomglass::agent {

/// Virtual threads that no container lists, as with `-Djdk.trackAllThreads=false`. A heap walk
/// finds them, and they are followed from then on without being kept alive.
class UnlistedThreads {
public:
    UnlistedThreads(JavaVM* vm, const JavaView& java) : vm_(vm), java_(java) {}

    /// Pauses the target. `isListed(id)` rules out the threads that are known already.
    void search(const std::function<bool(std::int64_t)>& isListed);

    /// A local reference, or null.
    jthread find(std::int64_t id) const;

    /// Forgets those that have ended.
    void forEach(const std::function<void(jthread)>& visit);

private:
    JavaVM* vm_;
    const JavaView& java_;
    std::optional<jvm::Jvmti> tagger_;
    std::map<std::int64_t, jvm::WeakRef> threads_;
};

} // namespace loomglass::agent
