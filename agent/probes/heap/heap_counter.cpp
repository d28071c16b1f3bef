#include "agent/probes/heap/heap_counter.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace loomglass::agent {
namespace {

using ClassRows = std::vector<std::unique_ptr<wire::ClassCountT>>;
/// Null for a name that several classes have.
using ClassesByName = std::unordered_map<std::string_view, const ClassInfo*>;

ClassesByName byName(std::span<const LoadedClass> loaded) {
    ClassesByName classes;
    for (const auto& [type, info] : loaded) {
        if (const auto [entry, isNew] = classes.emplace(info->name, info); !isNew) {
            entry->second = nullptr;
        }
    }
    return classes;
}

wire::HeapPause joined(wire::HeapPause first, wire::HeapPause second) {
    return {second.time(), first.length() + second.length(), std::max(first.used(), second.used())};
}

/// Before any walk, the JVM makes the objects that compiled code in platform threads has removed.
struct RevealingWalker {
    static bool follow(const HeapEdge& /*edge*/) { throw WalkIsDone(); }
};

void subtractTagged(ClassRows& rows, const std::map<ClassId, ObjectTally>& tagged) {
    for (const auto& row : rows) {
        if (const auto part = tagged.find(row->id); part != tagged.end()) {
            row->count -= part->second.count;
            row->bytes -= part->second.bytes;
        }
    }
    std::erase_if(rows, [](const auto& row) { return row->count <= 0; });
}

/// A class whose instances have all gone stays for one count, to show that.
void addChanges(wire::HeapCountT& count, const wire::HeapCountT& before) {
    count.since = before.pause.time();
    std::map<ClassId, const wire::ClassCountT*> earlier;
    std::set<std::string_view> unidentified;
    for (const auto& row : before.classes) {
        row->id != 0 ? (void)(earlier[row->id] = row.get()) : (void)unidentified.insert(row->name);
    }
    for (const auto& row : count.classes) {
        if (row->id == 0) {
            unidentified.insert(row->name);
        }
    }
    for (const auto& row : count.classes) {
        if (const auto old = earlier.extract(row->id); old || !unidentified.contains(row->name)) {
            row->count_change = row->count - (old ? old.mapped()->count : 0);
            row->bytes_change = row->bytes - (old ? old.mapped()->bytes : 0);
        }
    }
    for (const auto& [id, old] : earlier) {
        if (old->count > 0 && !unidentified.contains(old->name)) {
            auto& row = count.classes.emplace_back(classCount({id, old->name, old->loader}, {}));
            row->count_change = -old->count;
            row->bytes_change = -old->bytes;
        }
    }
}

} // namespace

std::unique_ptr<wire::ClassCountT> classCount(const ClassInfo& type, ObjectTally tally) {
    return std::make_unique<wire::ClassCountT>(wire::ClassCountT{.id = type.id,
                                                                 .name = type.name,
                                                                 .loader = type.loader,
                                                                 .count = tally.count,
                                                                 .bytes = tally.bytes});
}

HeapCounter::HeapCounter(const Context& context, ClassTable& classes, TagSets& sets)
    : classes_(classes),
      sets_(sets),
      vm_(context.vm, classes.jvmti()),
      concurrentCollector_(context.structs.flag("UseZGC") ||
                           context.structs.flag("UseShenandoahGC")) {}

wire::HeapPause HeapCounter::collect(jvm::Jni jni) const {
    const wire::HeapPause pause = timePause(jni, [&] {
        classes_.jvmti().check(classes_.jvmti()->ForceGarbageCollection(), "a collection");
    });
    return {pause.time(), concurrentCollector_ ? 0 : pause.length(), pause.used()};
}

wire::HeapPause HeapCounter::countByVm(jvm::Jni jni, bool reachable, Rows& rows) {
    if (reachable && concurrentCollector_) {
        collect(jni);
    }
    jobject text = nullptr;
    const wire::HeapPause pause =
        timePause(jni, [&] { text = vm_.take(jni, reachable && !concurrentCollector_); });
    const ClassesByName classes = byName(classes_.loaded(jni));
    for (const auto& [label, count, bytes] : VmHistogram::parse(jni.text(text, INT32_MAX))) {
        const std::string name =
            classes.contains(label) ? label : label.substr(0, label.rfind(" ("));
        const auto known = classes.find(name);
        const bool identified = known != classes.end() && known->second != nullptr;
        rows.push_back(
            classCount(identified ? *known->second : ClassInfo{.name = name}, {count, bytes}));
    }
    return pause;
}

wire::HeapPause HeapCounter::countByWalk(jvm::Jni jni, const Request& request, jclass only,
                                         Rows& rows) {
    std::vector<ObjectTally> tallies(classes_.idLimit());
    const wire::HeapPause pause =
        walkAllObjects(jni, classes_.jvmti(), request, only,
                       [&](jlong type, jlong size, jlong) { tallies[type].add(size); });
    const ClassInfo latecomers{.name = "(classes that were loaded during the count)"};
    for (ClassId id = 0; id < tallies.size(); ++id) {
        if (const ClassInfo* type = classes_.find(id); tallies[id].count > 0) {
            rows.push_back(classCount(type != nullptr ? *type : latecomers, tallies[id]));
        }
    }
    return pause;
}

wire::HeapPause HeapCounter::countAll(jvm::Jni jni, const Request& request,
                                      const wire::CountHeapT& wanted, Rows& rows) {
    // The references to classes go before any collection, which might unload them.
    const bool oneName = !wanted.class_name.empty();
    bool byVm = !wanted.name_loaders;
    jvm::WeakRef only;
    {
        const jvm::LocalFrame frame(jni);
        const std::vector<LoadedClass> loaded = classes_.loaded(jni);
        const ClassesByName names = byName(loaded);
        byVm = byVm && vm_.available() &&
               hasSpareHeap(jni, VmHistogram::bytesPerClass * loaded.size());
        if (oneName) {
            const auto named = classesNamed(loaded, wanted.class_name);
            byVm = byVm && named.size() == 1;
            only = named.size() == 1 ? jvm::WeakRef(jni, named.front().type) : jvm::WeakRef();
        }
        // Tagged objects can be taken off a row only if its class is known.
        for (const auto& [id, tally] : sets_.byClass(jni)) {
            const ClassInfo* type = classes_.find(id);
            byVm = byVm && (type == nullptr || names.at(type->name) != nullptr);
        }
    }
    wire::HeapPause before;
    if (byVm) {
        if (RevealingWalker walker; oneName) {
            before = walkFromRoots(jni, classes_.jvmti(), request, walker);
        }
        return joined(before, countByVm(jni, wanted.reachable, rows));
    }
    if (wanted.reachable) {
        before = collect(jni);
    }
    return joined(
        before, countByWalk(jni, request, static_cast<jclass>(jni->NewLocalRef(only.get())), rows));
}

wire::HeapCountT HeapCounter::count(jvm::Jni jni, const Request& request,
                                    const wire::CountHeapT& wanted) {
    using Scope = wire::HeapScope;
    std::vector<ClassInfo> named;
    if (const jvm::LocalFrame frame(jni); !wanted.class_name.empty()) {
        for (const LoadedClass& each : classesNamed(classes_.loaded(jni), wanted.class_name)) {
            named.push_back(*each.info);
        }
    }

    // The sets know their objects, so a count of those needs no walk.
    std::map<Scope, wire::HeapCountT> counts;
    wire::HeapPause pause(wallClockNow(), 0, 0);
    if (wanted.scope != Scope::Tagged) {
        pause = countAll(jni, request, wanted, counts[Scope::All].classes);
    } else if (wanted.reachable) {
        pause = collect(jni);
    }
    const std::map<ClassId, ObjectTally> tagged = sets_.byClass(jni);
    Rows& taggedRows = counts[Scope::Tagged].classes;
    for (const auto& [id, tally] : tagged) {
        if (const ClassInfo* type = classes_.find(id)) {
            taggedRows.push_back(classCount(*type, tally));
        }
    }
    if (wanted.scope != Scope::Tagged) {
        subtractTagged((counts[Scope::Untagged] = counts[Scope::All]).classes, tagged);
    }
    for (auto& [scope, count] : counts) {
        count.scope = scope;
        count.reachable = wanted.reachable;
        count.pause = pause;
        if (named.empty()) {
            remember(std::move(count));
        }
    }
    if (named.empty()) {
        return last_.at({wanted.scope, wanted.reachable});
    }

    wire::HeapCountT& count = counts.at(wanted.scope);
    const Rows all = std::exchange(count.classes, {});
    for (const ClassInfo& type : named) {
        const auto row = std::ranges::find(all, type.id, &wire::ClassCountT::id);
        count.classes.push_back(classCount(
            type, row != all.end() ? ObjectTally{(*row)->count, (*row)->bytes} : ObjectTally()));
    }
    std::ranges::sort(count.classes, std::greater(), &wire::ClassCountT::bytes);
    return std::move(count);
}

void HeapCounter::remember(wire::HeapCountT count) {
    std::ranges::sort(count.classes, std::greater(), &wire::ClassCountT::bytes);
    const auto [entry, isFirst] = last_.try_emplace({count.scope, count.reachable});
    if (!isFirst) {
        addChanges(count, entry->second);
    }
    entry->second = std::move(count);
}

} // namespace loomglass::agent
