#include "agent/probes/stops/breakpoints.h"

#include "agent/jvm/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace loomglass::agent {
namespace {

using Barrier = hotspot::Redefinitions::Barrier;

Worker::Clock::time_point nextTry() {
    return Worker::Clock::now() + std::chrono::milliseconds(10);
}

std::string_view packageOfClass(std::string_view className) {
    return className.substr(0, className.rfind('.') + 1);
}

} // namespace

Breakpoints::Id Breakpoints::add(jvm::Jni jni, CodePlace place, OnHit onHit) {
    debugger_.require();
    const jvm::Jvmti jvmti = debugger_.jvmti();
    if (!redefinitions_) {
        redefinitions_ = std::make_unique<hotspot::Redefinitions>(context_.structs, jni);
    }
    const Id id = ++lastId_;
    {
        const std::scoped_lock lock(mutex_);
        entries_[id] = std::make_shared<Entry>(Entry{place, std::move(onHit)});
    }
    try {
        listen(true);
        const jvm::LocalFrame frame(jni);
        jvm::Allocated<jclass> classes(jvmti);
        jvmti.check(jvmti->GetLoadedClasses(classes.outCount(), classes.out()), "GetLoadedClasses");
        bool loaded = false;
        bool found = false;
        for (jclass type : classes.items()) {
            jint status = 0;
            jvmti->GetClassStatus(type, &status);
            if ((status & JVMTI_CLASS_STATUS_PREPARED) != 0 && concerns(place, type)) {
                loaded = true;
                found = found || !sitesIn(place, type).empty();
                plantIn(jni, type);
            }
        }
        // A line may belong to a nested class that is still to be loaded.
        if (loaded && !found && !place.method.empty()) {
            throw std::runtime_error(fmt::format("{} has no method {} with Java code in it.",
                                                 place.className, place.method));
        }
    } catch (const std::exception&) {
        remove(id);
        throw;
    }
    return id;
}

void Breakpoints::remove(Id id) {
    {
        const std::scoped_lock lock(mutex_);
        entries_.erase(id);
    }
    clearUnused();
}

void Breakpoints::listen(bool on) const {
    // The hook comes first, since it makes it safe to set a breakpoint.
    for (const jvmtiEvent event :
         {JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, JVMTI_EVENT_CLASS_PREPARE, JVMTI_EVENT_BREAKPOINT}) {
        debugger_.jvmti().notify(event, on);
    }
}

void Breakpoints::clearUnused() {
    // Another thread may still be planting an entry that has gone.
    const bool quiet = !redefinitions_->barred();
    std::vector<Site> unused;
    std::unique_lock lock(mutex_);
    for (auto& [site, ids] : sites_) {
        std::erase_if(ids, [&](Id id) { return !entries_.contains(id); });
        if (ids.empty()) {
            unused.push_back(site);
        }
    }
    const bool none = entries_.empty();
    lock.unlock();

    if (!quiet || !std::ranges::all_of(unused, [&](const Site& site) { return clear(site); })) {
        context_.worker.postAt(nextTry(), [this](jvm::Jni) { clearUnused(); });
    } else if (none) {
        listen(false);
    }
}

bool Breakpoints::clear(const Site& site) {
    const Barrier barrier(*redefinitions_);
    if (!barrier.protects(site.first)) {
        return false;
    }
    // This fails if the class has been unloaded or redefined, which has cleared it.
    debugger_.jvmti()->ClearBreakpoint(site.first, site.second);
    const std::scoped_lock lock(mutex_);
    sites_.erase(site);
    return true;
}

std::size_t Breakpoints::siteCount(Id id) const {
    const std::scoped_lock lock(mutex_);
    return std::ranges::count_if(sites_,
                                 [&](const auto& site) { return site.second.contains(id); });
}

bool Breakpoints::concerns(const CodePlace& place, jclass type) const {
    const jvm::Jvmti jvmti = debugger_.jvmti();
    const std::string name = jvmti.className(type);
    if (!place.method.empty()) {
        return name == place.className;
    }
    jvm::Allocated<char> file(jvmti);
    return packageOfClass(name) == packageOfClass(place.className) &&
           jvmti->GetSourceFileName(type, file.out()) == JVMTI_ERROR_NONE &&
           jvm::fromModifiedUtf8(file.get()) == place.file;
}

std::vector<Breakpoints::Site> Breakpoints::sitesIn(const CodePlace& place, jclass type) const {
    const jvm::Jvmti jvmti = debugger_.jvmti();
    jvm::Allocated<jmethodID> methods(jvmti);
    jvmti.check(jvmti->GetClassMethods(type, methods.outCount(), methods.out()), "GetClassMethods");
    std::vector<Site> sites;
    for (jmethodID method : methods.items()) {
        constexpr jint bridgeNativeOrAbstract = 0x0040 | 0x0100 | 0x0400;
        jint modifiers = 0;
        jvmti->GetMethodModifiers(method, &modifiers);
        if ((modifiers & bridgeNativeOrAbstract) != 0) {
            continue;
        }
        if (!place.method.empty()) {
            jvm::Allocated<char> name(jvmti);
            jvmti.check(jvmti->GetMethodName(method, name.out(), nullptr, nullptr),
                        "GetMethodName");
            if (jvm::fromModifiedUtf8(name.get()) == place.method) {
                sites.emplace_back(method, 0);
            }
            continue;
        }
        // A line can have several pieces of code, as one in a `finally` block has.
        jvm::Allocated<jvmtiLineNumberEntry> lines(jvmti);
        jvmti->GetLineNumberTable(method, lines.outCount(), lines.out());
        for (const jvmtiLineNumberEntry& entry : lines.items()) {
            if (entry.line_number == place.line) {
                sites.emplace_back(method, entry.start_location);
            }
        }
    }
    return sites;
}

Breakpoints::Entries Breakpoints::entriesFor(jclass type) const {
    std::unique_lock lock(mutex_);
    Entries entries = entries_;
    lock.unlock();
    std::erase_if(entries, [&](const auto& each) { return !concerns(each.second->place, type); });
    return entries;
}

void Breakpoints::plantIn(jvm::Jni jni, jclass type) {
    if (entriesFor(type).empty()) {
        return;
    }
    const jvm::Jvmti jvmti = debugger_.jvmti();
    jvm::Allocated<jmethodID> methods(jvmti);
    jvmti.check(jvmti->GetClassMethods(type, methods.outCount(), methods.out()), "GetClassMethods");
    const Barrier barrier(*redefinitions_);
    if (!methods.items().empty() && !barrier.protects(methods.items().front())) {
        plantLater(jni, type);
        return;
    }
    // Read again: the hook stays on only for an entry that is seen from behind a barrier.
    for (const auto& [id, entry] : entriesFor(type)) {
        plant(id, sitesIn(entry->place, type), methods.items());
    }
}

void Breakpoints::plant(Id id, const std::vector<Site>& sites,
                        std::span<const jmethodID> methodsOfClass) {
    std::unique_lock lock(mutex_);
    // A redefinition can move a line.
    for (jmethodID method : methodsOfClass) {
        for (auto old = sites_.lower_bound({method, 0});
             old != sites_.end() && old->first.first == method; ++old) {
            old->second.erase(id);
        }
    }
    for (const Site& site : sites) {
        sites_[site].insert(id);
    }
    lock.unlock();

    const jvm::Jvmti jvmti = debugger_.jvmti();
    for (const auto& [method, location] : sites) {
        if (const jvmtiError error = jvmti->SetBreakpoint(method, location);
            error != JVMTI_ERROR_DUPLICATE) {
            jvmti.check(error, "SetBreakpoint");
        }
    }
}

void Breakpoints::plantLater(jvm::Jni jni, jclass type) {
    const auto weak = std::make_shared<jvm::WeakRef>(jni, type);
    context_.worker.postAt(nextTry(), [this, weak](jvm::Jni jni) {
        if (jobject alive = jni->NewLocalRef(weak->get())) {
            plantIn(jni, static_cast<jclass>(alive));
        }
    });
}

void Breakpoints::redefinitionBegins(jvm::Jni jni, jclass type) {
    redefinitions_->begins();
    if (!entriesFor(type).empty()) {
        plantLater(jni, type);
    }
}

void Breakpoints::reached(jvm::Jni jni, jthread thread, jmethodID method,
                          jlocation location) const {
    std::vector<std::shared_ptr<const Entry>> hit;
    std::unique_lock lock(mutex_);
    if (const auto site = sites_.find({method, location}); site != sites_.end()) {
        for (const Id id : site->second) {
            if (const auto entry = entries_.find(id); entry != entries_.end()) {
                hit.push_back(entry->second);
            }
        }
    }
    lock.unlock();
    for (const auto& entry : hit) {
        entry->onHit(jni, thread);
    }
}

} // namespace loomglass::agent
