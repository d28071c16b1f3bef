#pragma once

#include "agent/probes/heap/heap_walk.h"
#include "agent/probes/heap/tag_sets.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <bit>

namespace loomglass::agent {

/// Stands for an object that a root refers to, with all that is first reached through it.
using Owner = std::uint32_t;

/// A tag in the holders walk.
struct HolderTag {
    static HolderTag of(jlong bits) { return std::bit_cast<HolderTag>(bits); }
    jlong bits() const { return std::bit_cast<jlong>(*this); }

    /// A class's id, a ThreadLocal's number, or the words of an object whose size varies.
    std::uint64_t value : 32 = 0;
    /// The object waits for its visit, which starts this owner's turn.
    std::uint64_t owner : 27 = 0;
    /// Its owner is no thread's.
    std::uint64_t global : 1 = 0;
    /// Its owner has counted it already.
    std::uint64_t counted : 1 = 0;
    std::uint64_t isClass : 1 = 0;
    std::uint64_t isThreadLocal : 1 = 0;
    /// It is in the tag set that is asked about.
    std::uint64_t isMember : 1 = 0;
};

/// Charges every reachable object to one root, without a tag on each.
///
/// The walk is depth first, so all that a root's object reaches is visited before the next root's
/// object is. A tag on those few says whose turn it is. That holds only for roots that are reported
/// before the visits begin, so every class is given a global reference, and every thread and
/// ThreadLocal value (the seeds) a local one of the worker. No other way to those is followed.
///
/// Global roots have their turns first: what the whole application shares is no thread's.
class HoldersWalk {
public:
    struct Type {
        bool isSubject = false;
        bool sizeVaries = false;
        bool isPrimitiveArray = false;
        jint referent = -1;
        /// Of the last instance that was met.
        jlong size = 0;
        ObjectTally reached;
    };

    struct StackRef {
        StackPlace place;
        Owner owner = 0;
    };

    struct StaticField {
        ClassId type = 0;
        jint index = 0;
    };

    /// Owners 1 to `threads` are threads, and those up to `seeds` are ThreadLocal values.
    HoldersWalk(std::vector<Type> types, std::int64_t worker, Owner threads, Owner seeds);

    bool follow(const HeapEdge& edge) {
        if (edge.referrerTag == nullptr) {
            return fromRoot(edge);
        }
        if (*edge.referrerTag != 0 && !fromTagged(edge)) [[unlikely]] {
            return fromClass(edge);
        }
        if (edge.kind == JVMTI_HEAP_REFERENCE_CLASS) {
            beginVisit(edge);
            return false;
        }
        return !edge.isField(typeOf(edge.referrerClassTag).referent) && reach(edge);
    }

    void primitiveArray(jlong classTag, jlong size, jlong /*tag*/) {
        charge(typeOf(classTag), size);
    }

    // The results.

    /// By class id.
    std::vector<Type> types;
    /// Only owners that have some of the subject.
    boost::unordered_flat_map<Owner, ObjectTally> shares;
    /// By owner, for ThreadLocal values: the bytes of all their objects.
    std::vector<std::int64_t> seedBytes;
    std::vector<StackRef> stackRefs;
    boost::unordered_flat_map<Owner, StaticField> staticFields;
    /// By the number of a ThreadLocal, a static field that has it.
    boost::unordered_flat_map<std::uint32_t, StaticField> threadLocalFields;
    /// All roots of one of these kinds have the same owner.
    const Owner classOwner;
    const Owner jniOwner = classOwner + 1;
    const Owner otherOwner = classOwner + 2;

private:
    Type& typeOf(jlong classTag) { return types[HolderTag::of(classTag).value]; }
    bool isThread(Owner owner) const { return owner != 0 && owner <= threads_; }
    bool isLocalValue(Owner owner) const { return owner > threads_ && owner < classOwner; }
    bool isSubject(const HeapEdge& edge) {
        return typeOf(edge.classTag).isSubject || HolderTag::of(edge.tag).isMember;
    }

    /// An object that is reached in the current owner's turn.
    bool reach(const HeapEdge& edge) {
        Type& type = typeOf(edge.classTag);
        type.size = edge.size;
        const bool needsSize = type.sizeVaries && (type.isSubject || isLocalValue(turn_));
        return (edge.tag == 0 && !needsSize) || reachTagged(edge);
    }

    void beginVisit(const HeapEdge& edge) {
        Type& type = typeOf(edge.referrerClassTag);
        visited_ = HolderTag::of(*edge.referrerTag);
        if (*edge.referrerTag != 0) [[unlikely]] {
            dropVisitedTag(edge);
        }
        if (!type.isPrimitiveArray) {
            charge(type, type.sizeVaries ? static_cast<jlong>(visited_.value) * 8 : type.size);
        }
    }

    void charge(Type& type, jlong size) {
        if (isLocalValue(turn_)) {
            seedBytes[turn_] += size;
        }
        if (type.isSubject || visited_.isMember) {
            type.reached.add(size);
            if (!visited_.counted) {
                shares[turn_].add(size);
            }
        }
    }

    bool fromTagged(const HeapEdge& edge);
    bool fromRoot(const HeapEdge& edge);
    bool fromClass(const HeapEdge& edge);
    bool fromStack(const HeapEdge& edge);
    bool fromWorker(const HeapEdge& edge);
    bool toClass(const HeapEdge& edge);
    bool reachTagged(const HeapEdge& edge);
    bool giveTo(Owner owner, const HeapEdge& edge, bool global, bool countNow);
    void beginStack(const HeapEdge& edge);
    void noteDirectRef(const HeapEdge& edge);
    void dropVisitedTag(const HeapEdge& edge);
    void retag(jlong& slot, HolderTag tag);
    Owner newOwner();

    const std::int64_t worker_;
    const Owner threads_;
    Owner lastOwner_ = otherOwner;
    Owner turn_ = otherOwner;
    bool turnIsGlobal_ = true;
    HolderTag visited_;
    std::int64_t addedTags_ = 0;

    /// Platform threads and mounted ones are reported first, among the roots.
    bool stacksOfRoots_ = true;
    std::vector<std::int64_t> rootThreads_;
    enum class Stack : std::uint8_t { Listed, Unlisted, Repeated } stack_ = Stack::Listed;
    std::int64_t stackThread_ = 0;
    Owner stackFirstOwner_ = 0;
    /// The references before this one may yet turn out to hold something.
    std::size_t firstToPrune_ = 0;
};

} // namespace loomglass::agent
