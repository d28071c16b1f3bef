#include "agent/probes/heap/holders.h"

#include "agent/probes/census/census.h"
#include "agent/probes/heap/heap_counter.h"
#include "agent/probes/heap/root_names.h"
#include "agent/probes/heap/thread_seeds.h"

#include <algorithm>

namespace loomglass::agent {
namespace {

/// Turns the numbers of a finished walk into its answers.
class HoldersWriter {
public:
    HoldersWriter(HoldersWalk& walk, const ThreadSeeds& seeds, RootNames& names)
        : walk_(walk), seeds_(seeds), names_(names), keyNames_(seeds.keyNames) {
        for (const auto& [key, field] : walk.threadLocalFields) {
            keyNames_[key] = names.staticName(field.type, field.index);
        }
        for (const ThreadSeeds::Thread& thread : seeds.threads) {
            holdings_.emplace_back(thread.id, static_cast<Owner>(holdings_.size() + 1));
        }
        for (const ThreadSeeds::Local& local : seeds.locals) {
            holdings_.emplace_back(seeds.threads[local.thread].id, local.owner);
        }
    }

    void writeStacks(wire::HoldersT& holders) {
        auto& refs = walk_.stackRefs;
        std::erase_if(refs, [&](const auto& ref) { return !walk_.shares.contains(ref.owner); });
        if (refs.size() > maxStackHolders) {
            throw std::length_error("More than 8 million stack slots hold such objects, which is "
                                    "more than can be listed. Ask about a narrower class or set.");
        }
        const auto holdingOf = [](const auto& ref) {
            return std::pair(ref.place.thread, ref.owner);
        };
        std::ranges::sort(refs, {}, holdingOf);
        boost::unordered_flat_map<Owner, std::uint32_t> shareNumbers;
        for (auto first = refs.begin(), last = first; first != refs.end(); first = last) {
            last = std::find_if(first, refs.end(), [&](const auto& ref) {
                return holdingOf(ref) != holdingOf(*first);
            });
            holdings_.push_back(holdingOf(*first));
            const auto [share, isNew] =
                shareNumbers.try_emplace(first->owner, holders.shares.size());
            if (const ObjectTally tally = shareOf(first->owner); isNew) {
                holders.shares.emplace_back(tally.count, tally.bytes);
            }
            // A hidden frame is named only if no other has the same object.
            const bool allHidden = std::all_of(
                first, last, [&](const auto& ref) { return frameOf(ref.place, holders).second; });
            for (const auto& [place, owner] : std::span(first, last)) {
                if (const auto [frame, hidden] = frameOf(place, holders); !hidden || allHidden) {
                    holders.stacks.emplace_back(place.thread, frame, share->second, place.slot);
                }
            }
        }
    }

    void writeRoots(wire::HoldersT& holders) {
        using Kind = wire::RootKind;
        std::map<std::pair<Kind, std::string>, ObjectTally> roots;
        const auto add = [&](Kind kind, Owner owner, const auto& name) {
            if (const ObjectTally share = shareOf(owner); share.count > 0) {
                ObjectTally& sum = roots[{kind, name()}];
                sum = {sum.count + share.count, sum.bytes + share.bytes};
            }
        };
        const auto unnamed = [] { return std::string(); };
        add(Kind::Class, walk_.classOwner, unnamed);
        add(Kind::JniGlobal, walk_.jniOwner, unnamed);
        add(Kind::Other, walk_.otherOwner, unnamed);
        for (Owner thread = 1; thread <= seeds_.threads.size(); ++thread) {
            add(Kind::Thread, thread, unnamed);
        }
        for (const ThreadSeeds::Local& local : seeds_.locals) {
            add(Kind::ThreadLocal, local.owner, [&] { return keyNames_[local.key]; });
        }
        for (const auto& entry : walk_.staticFields) {
            add(Kind::StaticField, entry.first,
                [&] { return names_.staticName(entry.second.type, entry.second.index); });
        }
        for (const auto& [root, tally] : roots) {
            holders.roots.push_back(
                std::make_unique<wire::RootHolderT>(wire::RootHolderT{.kind = root.first,
                                                                      .name = root.second,
                                                                      .count = tally.count,
                                                                      .bytes = tally.bytes}));
        }
        std::ranges::sort(holders.roots, std::greater(), &wire::RootHolderT::count);
    }

    /// Comes after `writeStacks`.
    void writeThreads(wire::ThreadMemoryT& memory) {
        std::vector<std::int64_t> localBytes(seeds_.threads.size());
        for (const ThreadSeeds::Local& local : seeds_.locals) {
            localBytes[local.thread] += walk_.seedBytes[local.owner];
        }
        std::ranges::sort(holdings_);
        holdings_.erase(std::ranges::unique(holdings_).begin(), holdings_.end());
        auto next = holdings_.begin();
        for (const auto& [id, chunkBytes] : seeds_.threads) {
            std::int64_t held = 0;
            for (; next != holdings_.end() && next->first <= id; ++next) {
                held += next->first == id ? shareOf(next->second).count : 0;
            }
            memory.threads.emplace_back(id, held, chunkBytes, localBytes[memory.threads.size()]);
        }
    }

    void writeLocals(wire::ThreadMemoryT& memory) const {
        using BytesByThread = std::map<std::int64_t, std::int64_t>;
        std::map<std::pair<std::string_view, std::string_view>, BytesByThread> uses;
        for (const auto& [thread, key, valueType, owner] : seeds_.locals) {
            uses[{keyNames_[key], valueType->name}][seeds_.threads[thread].id] +=
                walk_.seedBytes[owner];
        }
        for (const auto& [names, byThread] : uses) {
            auto& use = *memory.locals.emplace_back(std::make_unique<wire::ThreadLocalUseT>());
            std::tie(use.name, use.value_class) = names;
            std::vector<std::int64_t> sizes;
            for (const auto& [thread, bytes] : byThread) {
                use.threads.push_back(thread);
                use.bytes += sizes.emplace_back(bytes);
            }
            const auto middle = sizes.begin() + std::ssize(sizes) / 2;
            std::ranges::nth_element(sizes, middle);
            use.median_bytes = *middle;
        }
        std::ranges::sort(memory.locals, std::greater(), &wire::ThreadLocalUseT::bytes);
    }

private:
    /// They must fit into one message.
    static constexpr std::size_t maxStackHolders = 8'000'000;

    ObjectTally shareOf(Owner owner) const {
        const auto share = walk_.shares.find(owner);
        return share != walk_.shares.end() ? share->second : ObjectTally();
    }

    /// Its position in `holders.frames`, and whether it is hidden.
    std::pair<std::uint32_t, bool> frameOf(const StackPlace& place, wire::HoldersT& holders) {
        const auto [known, isNew] = frames_.try_emplace({place.method, place.bci});
        if (isNew) {
            RootNames::Frame named = names_.frameOf(place);
            known->second = {holders.frames.size(), named.hidden};
            holders.frames.push_back(std::make_unique<wire::HolderFrameT>(std::move(named.frame)));
        }
        return known->second;
    }

    HoldersWalk& walk_;
    const ThreadSeeds& seeds_;
    RootNames& names_;
    std::vector<std::string> keyNames_;
    /// Each thread's id, with an owner that is its own.
    std::vector<std::pair<std::int64_t, Owner>> holdings_;
    boost::unordered_flat_map<std::pair<jmethodID, std::int32_t>, std::pair<std::uint32_t, bool>>
        frames_;
};

std::vector<HoldersWalk::Type> walkTypes(const WalkMeans& means,
                                         std::span<const LoadedClass> subjects) {
    const std::vector<jint> referents = means.referentIndexes();
    // Type 0 stands for the classes that are loaded from now on.
    std::vector<HoldersWalk::Type> types(referents.size(), {.sizeVaries = true});
    for (const auto& [type, info] : means.loaded) {
        types[info->id] = {.sizeVaries = info->sizeVaries,
                           .isPrimitiveArray = info->name.starts_with('[') && !info->sizeVaries,
                           .referent = referents[info->id]};
    }
    for (const LoadedClass& subject : subjects) {
        types[subject.info->id].isSubject = true;
    }
    return types;
}

} // namespace

HolderAnswers findHolders(const WalkMeans& means, Census& census, const TagSets& sets,
                          const wire::HeapSubjectT& subject) {
    const ScratchTags tags(means.vm);
    // A class has a tag, and so have its static fields and constants.
    tags.makeRoomFor(means.jni, 4 * means.loaded.size());
    HolderAnswers answers;
    auto& [holders, memory] = answers;
    std::vector<LoadedClass> subjects;
    if (!subject.class_name.empty()) {
        subjects = classesNamed(means.loaded, subject.class_name, subject.class_id);
        holders.subject = subjects.front().info->name;
    } else {
        const bool all = subject.set.empty();
        sets.forEachObject(
            means.jni, all ? TagSets::anySet : sets.maskOf(subject.set),
            [&](jobject object) { tags.set(object, HolderTag{.isMember = 1}.bits()); });
        holders.subject = all ? "all tag sets" : "tag set " + subject.set;
    }
    std::vector<jvm::GlobalRef> classRoots;
    for (const auto& [type, info] : means.loaded) {
        const bool isMember = tags.get(type) != 0;
        tags.set(type, HolderTag{.value = info->id, .isClass = 1, .isMember = isMember}.bits());
        classRoots.emplace_back(means.jni, type);
    }
    const ThreadSeeds seeds(means, census, tags);
    HoldersWalk walk(walkTypes(means, subjects), means.workerId(),
                     static_cast<Owner>(seeds.threads.size()), seeds.lastOwner);
    memory.pause = holders.pause = walkFromRoots(means.jni, tags.jvmti(), means.request, walk);
    memory.subject = holders.subject;

    for (const auto& [type, info] : means.loaded) {
        if (const auto& counted = walk.types[info->id];
            counted.isSubject || counted.reached.count > 0) {
            holders.classes.push_back(classCount(*info, counted.reached));
        }
    }
    std::ranges::sort(holders.classes, std::greater(), &wire::ClassCountT::bytes);
    RootNames names(means, census.jvmtiStacks());
    HoldersWriter writer(walk, seeds, names);
    writer.writeStacks(holders);
    writer.writeRoots(holders);
    writer.writeThreads(memory);
    writer.writeLocals(memory);
    return answers;
}

} // namespace loomglass::agent
