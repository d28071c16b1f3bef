#include "agent/probes/stops/breakpoints.h"

#include "agent/jvm/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace loomglass::agent {
namespace {

std::string_view packageOfClass(std::string_view className) {
    return className.substr(0, className.rfind('.') + 1);
}

} // namespace

Breakpoints::Id Breakpoints::add(jvm::Jni jni, CodePlace place, OnHit onHit) {
    debugger_.require();
    const jvm::Jvmti jvmti = debugger_.jvmti();
    const Id id = ++lastId_;
    {
        const std::scoped_lock lock(mutex_);
        entries_[id] = std::make_shared<Entry>(Entry{place, std::move(onHit)});
    }
    try {
        jvmti.notify(JVMTI_EVENT_BREAKPOINT, true);
        jvmti.notify(JVMTI_EVENT_CLASS_PREPARE, true);
        const jvm::LocalFrame frame(jni);
        jvm::Allocated<jclass> classes(jvmti);
        jvmti.check(jvmti->GetLoadedClasses(classes.outCount(), classes.out()), "GetLoadedClasses");
        bool loaded = false;
        for (jclass type : classes.items()) {
            jint status = 0;
            jvmti->GetClassStatus(type, &status);
            if ((status & JVMTI_CLASS_STATUS_PREPARED) != 0 && concerns(place, type)) {
                loaded = true;
                plant(id, place, type);
            }
        }
        // A line may belong to a nested class that is still to be loaded.
        if (loaded && !place.method.empty() && siteCount(id) == 0) {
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

void Breakpoints::clearUnused() {
    std::vector<Site> unused;
    std::unique_lock lock(mutex_);
    for (auto& [site, ids] : sites_) {
        std::erase_if(ids, [&](Id id) { return !entries_.contains(id); });
        if (ids.empty()) {
            unused.push_back(site);
        }
    }
    std::erase_if(sites_, [](const auto& site) { return site.second.empty(); });
    const bool none = entries_.empty();
    lock.unlock();

    const jvm::Jvmti jvmti = debugger_.jvmti();
    for (const auto& [method, location] : unused) {
        // This fails if the class has been unloaded or redefined, which has cleared it.
        jvmti->ClearBreakpoint(method, location);
    }
    if (none) {
        jvmti.notify(JVMTI_EVENT_BREAKPOINT, false);
        jvmti.notify(JVMTI_EVENT_CLASS_PREPARE, false);
    }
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

void Breakpoints::plant(Id id, const CodePlace& place, jclass type) {
    const jvm::Jvmti jvmti = debugger_.jvmti();
    for (const Site& site : sitesIn(place, type)) {
        const jvmtiError error = jvmti->SetBreakpoint(site.first, site.second);
        if (error != JVMTI_ERROR_DUPLICATE) {
            jvmti.check(error, "SetBreakpoint");
        }
        const std::scoped_lock lock(mutex_);
        sites_[site].insert(id);
        if (!entries_.contains(id)) {
            worker_.post([this](jvm::Jni) { clearUnused(); });
        }
    }
}

void Breakpoints::classPrepared(jclass type) {
    std::unique_lock lock(mutex_);
    const auto entries = entries_;
    lock.unlock();
    for (const auto& [id, entry] : entries) {
        if (concerns(entry->place, type)) {
            plant(id, entry->place, type);
        }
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
