#pragma once

#include "agent/probes/heap/heap_walk.h"
#include "agent/probes/heap/tag_sets.h"
#include "agent/probes/heap/vm_histogram.h"
#include "agent/probes/probe.h"

namespace loomglass::agent {

std::unique_ptr<wire::ClassCountT> classCount(const ClassInfo& type, ObjectTally tally);

/// Counts objects by class in the cheapest way that is exact, and keeps the last count of each
/// kind.
class HeapCounter {
public:
    using Kind = std::pair<wire::HeapScope, bool>;

    HeapCounter(const Context& context, ClassTable& classes, TagSets& sets);

    /// A count of all classes renews `last` for every scope that it can answer.
    wire::HeapCountT count(jvm::Jni jni, const Request& request, const wire::CountHeapT& wanted);
    const std::map<Kind, wire::HeapCountT>& last() const { return last_; }

private:
    using Rows = std::vector<std::unique_ptr<wire::ClassCountT>>;

    wire::HeapPause collect(jvm::Jni jni) const;
    wire::HeapPause countByVm(jvm::Jni jni, bool reachable, Rows& rows);
    wire::HeapPause countByWalk(jvm::Jni jni, const Request& request, jclass only, Rows& rows);
    wire::HeapPause countAll(jvm::Jni jni, const Request& request, const wire::CountHeapT& wanted,
                             Rows& rows);
    void remember(wire::HeapCountT count);

    ClassTable& classes_;
    TagSets& sets_;
    VmHistogram vm_;
    /// It collects while the application runs, and its heap walks meet no garbage.
    bool concurrentCollector_;
    std::map<Kind, wire::HeapCountT> last_;
};

} // namespace loomglass::agent
