#pragma once

#include "models/analysis/heap_rollup.h"
#include "models/items/workspace.h"
#include "models/ports/heap.h"

namespace loomglass {

/// Carries out what the user asks of the heap, one thing at a time, from anywhere in the window.
/// Nothing else in the window pauses the target for its heap.
class HeapDesk : public QObject {
    Q_OBJECT

public:
    static HeapDesk& of(Workspace& workspace);

    /// There is a JVM to ask.
    bool connected() const;
    /// And nothing is being asked of it.
    bool ready() const { return connected() && !job_.busy(); }
    /// Those of the snapshot on show; empty if it has none.
    const HeapFacts& facts() const;
    /// "Count · pauses about 40 ms"
    QString withPause(const QString& action, HeapWork work) const;
    /// `wish`, with a number if a set has that name.
    QString freeName(const QString& wish) const;

    void count(const CountRequest& request);
    void findHolders(const HeapSubject& subject);
    /// The same walk, for its facts about threads.
    void measureThreads();
    void findPath(std::uint64_t number);
    /// `add` calls one of the port's ways to tag.
    void addSet(const std::function<TagSet(HeapPort&, const Work&)>& add);
    void removeSet(const std::string& name);

signals:
    /// What `ready`, `facts` or `withPause` give.
    void changed();
    void holdersFound(std::shared_ptr<const loomglass::HoldersResult> result);
    void pathFound(std::uint64_t number, const loomglass::RootPath& path);
    void setAdded(const QString& name);

private:
    explicit HeapDesk(Workspace& workspace);

    template <class Ask, class Deliver>
    void ask(const Ask& question, const Deliver& deliver);

    Workspace& workspace_;
    Job job_;
};

} // namespace loomglass
