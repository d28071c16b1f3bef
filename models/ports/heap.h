#pragma once

#include "models/ports/locals.h"
#include "models/store/holders.h"

namespace loomglass {

/// A class, or a tag set. With neither, it stands for all tagged objects.
struct HeapSubject {
    /// Every loaded class of this name, unless `classId` picks one.
    std::string className;
    std::uint32_t classId = 0;
    std::string set;
};

struct CountRequest {
    HeapScope scope = HeapScope::All;
    /// Collects the garbage first.
    bool reachable = false;
    /// Only the classes of this name, if it is not empty.
    std::string className;
    /// Takes the slower way that knows the loaders of classes with the same name.
    bool nameLoaders = false;
};

struct TaggedObject {
    /// Names it for as long as it is in some set.
    std::uint64_t number = 0;
    std::string className;
    std::int64_t bytes = 0;
};

struct HoldersResult {
    /// Was taken just before the walk.
    SnapshotPtr snapshot;
    Holders holders;
    ThreadMemory memory;
};

/// Asks a running JVM about its heap. From the next census on, snapshots have the counts of all
/// classes, the tag sets and the threads' memory too.
class HeapPort : public Port {
public:
    // These pause the target.

    /// A count of tagged objects pauses it only for a collection.
    virtual HeapCount count(const CountRequest& request, const Work& work) = 0;
    virtual HoldersResult findHolders(const HeapSubject& subject, const Work& work) = 0;
    virtual RootPath findPath(std::uint64_t number, const Work& work) = 0;
    virtual TagSet tagInstances(const std::string& name, const HeapSubject& type,
                                const Work& work) = 0;
    /// All that these threads of the last census reach, though not through classes, loaders,
    /// executors or other threads.
    virtual TagSet tagThreads(const std::string& name, const std::vector<ThreadId>& threads,
                              const Work& work) = 0;
    /// With `deep`, also all that the object reaches in that way; without, there is no pause.
    virtual TagSet tagObject(const std::string& name, ObjectHandle object, bool deep,
                             const Work& work) = 0;

    // These do not.

    virtual std::vector<TagSet> tagSets(const Work& work) = 0;
    virtual void removeTagSet(const std::string& name, const Work& work) = 0;
    /// The next objects of a set that are alive, by rising number. It may give fewer than `limit`.
    virtual std::vector<TaggedObject> objectsOf(const std::string& set, std::uint64_t after,
                                                std::uint32_t limit, const Work& work) = 0;
    /// For `LocalsPort`. Throws if the object has been freed.
    virtual ObjectHandle handleOf(std::uint64_t number, const Work& work) = 0;
};

} // namespace loomglass
