#pragma once

#include "agent/probes/census/java_view.h"
#include "agent/probes/census/slot_table.h"
#include "agent/probes/census/symbol_table.h"

namespace loomglass::agent {

/// Finds where the JDK keeps its virtual threads: the root set, executors and structured scopes.
/// The root is slot 0.
class Containers {
public:
    Containers(const JavaView& java, SymbolTable& symbols) : java_(java), symbols_(symbols) {}

    /// Meets the root and the registered containers.
    void beginCensus();
    /// Both meet the containers that they find.
    Slot containerOf(jthread thread);
    void meetScopesOf(jthread thread);

    /// The next container that has been met and not yet been handed out.
    std::optional<Slot> takeNext();
    /// The `ConcurrentHashMap` whose keys are its threads; null if it has none or does not list
    /// them.
    jobject threadsOf(Slot slot);
    /// Virtual threads that the JDK counts and does not list, less `found` of the root's.
    std::uint64_t unlisted(std::uint64_t found) const;

    void endCensus(Stream& stream, bool keyframe);
    void importFrom(const SymbolTable& old);

private:
    struct Entry {
        std::uint64_t key = 0;
        jvm::WeakRef container;
        /// The way to its set of threads; the first step is only for a scope.
        jfieldID flock = nullptr;
        jfieldID threads = nullptr;
        TextId name = 0;
        Slot parent = 0;
        std::int64_t owner = 0;
        bool sent = false;
    };

    bool findRegistry();
    Slot meet(jobject container, int depth = 0);
    Entry describe(jobject container, int depth);
    bool isContainer(jobject scope) const;

    const JavaView& java_;
    SymbolTable& symbols_;
    SlotTable<Entry> entries_;
    std::vector<Slot> unvisited_;

    jvm::GlobalRef containerType_;
    jvm::GlobalRef root_;
    jvm::GlobalRef registry_;
    /// The root has one of these two: a set of threads, or a counter.
    jvm::GlobalRef rootThreads_;
    jvm::GlobalRef rootCounter_;
    jfieldID referent_ = nullptr;
    jfieldID scopeOwner_ = nullptr;
    jfieldID previousScope_ = nullptr;
};

} // namespace loomglass::agent
