#pragma once

#include "agent/probes/heap/collect_objects.h"
#include "agent/probes/heap/holders_walk.h"

namespace loomglass::agent {

class Census;

/// A local reference to a thread of the last census, or null. It leaves no other reference behind.
jthread threadOf(jvm::Jni jni, Census& census, std::int64_t id);

/// The threads of the last census and the values of their ThreadLocals, read without a pause. Each
/// is left with a tag and a local reference, as `HoldersWalk` needs them.
class ThreadSeeds {
public:
    struct Thread {
        std::int64_t id = 0;
        std::int64_t chunkBytes = 0;
    };

    struct Local {
        /// A position in `threads`, and one in `keyNames`.
        std::uint32_t thread = 0;
        std::uint32_t key = 0;
        const ClassInfo* valueType = nullptr;
        /// 0 if the value is a thread, a class, or another entry's too.
        Owner owner = 0;
    };

    ThreadSeeds(const WalkMeans& means, Census& census, const ScratchTags& tags);

    /// By rising id. A thread's owner is its position plus one.
    std::vector<Thread> threads;
    std::vector<Local> locals;
    /// What each ThreadLocal is called unless a static field has it.
    std::vector<std::string> keyNames{"(a ThreadLocal that has been collected)"};
    Owner lastOwner = 0;

private:
    std::int64_t chunkBytesOf(jthread thread) const;
    void addLocals(std::uint32_t thread, jobject map);
    std::uint32_t numberOf(jobject key);
    jfieldID field(const char* owner, const char* name, const char* type) const;

    const WalkMeans& means_;
    const jvm::Jni jni_ = means_.jni;
    const ScratchTags& tags_;
    jfieldID table_ = field("java.lang.ThreadLocal$ThreadLocalMap", "table",
                            "[Ljava/lang/ThreadLocal$ThreadLocalMap$Entry;");
    jfieldID value_ =
        field("java.lang.ThreadLocal$ThreadLocalMap$Entry", "value", "Ljava/lang/Object;");
    jfieldID referent_ = field("java.lang.ref.Reference", "referent", "Ljava/lang/Object;");
    jfieldID tail_ = field("jdk.internal.vm.Continuation", "tail", "Ljdk/internal/vm/StackChunk;");
    jfieldID parent_ =
        field("jdk.internal.vm.StackChunk", "parent", "Ljdk/internal/vm/StackChunk;");
    jfieldID continuation_ = nullptr;
};

} // namespace loomglass::agent
