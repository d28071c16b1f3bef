#pragma once

#include "agent/hotspot/redefinitions.h"
#include "agent/probes/stops/debugger.h"

#include <set>

namespace loomglass::agent {

/// The start of every method of a class that has this name, or else a line of a source file.
struct CodePlace {
    /// A binary name. For a line, any class of that file.
    std::string className;
    std::string method;
    std::string file;
    std::int32_t line = 0;
};

/// Calls back when a thread reaches a place, in classes that are loaded or redefined now or later.
/// A JVM gives breakpoints to one environment only, so all probes share these.
class Breakpoints {
public:
    using Id = std::uint64_t;
    /// Runs on the thread that got there, with that method as its top frame. One that is under
    /// way may still run after `remove`.
    using OnHit = std::function<void(jvm::Jni, jthread)>;

    Breakpoints(Context& context, Debugger& debugger) : context_(context), debugger_(debugger) {}

    /// These three are for the worker. `add` throws the debugger's refusal, or that the class is
    /// loaded and has no such place.
    Id add(jvm::Jni jni, CodePlace place, OnHit onHit);
    void remove(Id id);
    std::size_t siteCount(Id id) const;

    /// Sets all that belong in a prepared class: now, or after a redefinition that is under way.
    void plantIn(jvm::Jni jni, jclass type);
    /// The JVM is about to forget the breakpoints of this class.
    void redefinitionBegins(jvm::Jni jni, jclass type);
    void reached(jvm::Jni jni, jthread thread, jmethodID method, jlocation location) const;

private:
    using Site = std::pair<jmethodID, jlocation>;
    struct Entry {
        CodePlace place;
        OnHit onHit;
    };

    using Entries = std::map<Id, std::shared_ptr<const Entry>>;

    bool concerns(const CodePlace& place, jclass type) const;
    std::vector<Site> sitesIn(const CodePlace& place, jclass type) const;
    Entries entriesFor(jclass type) const;
    void plantLater(jvm::Jni jni, jclass type);
    void plant(Id id, const std::vector<Site>& sites, std::span<const jmethodID> methodsOfClass);
    void clearUnused();
    bool clear(const Site& site);
    void listen(bool on) const;

    Context& context_;
    Debugger& debugger_;
    /// Made before the first event is switched on.
    std::unique_ptr<hotspot::Redefinitions> redefinitions_;
    /// Never held over a call into the JVM, where its holder could be suspended.
    mutable std::mutex mutex_;
    Entries entries_;
    std::map<Site, std::set<Id>> sites_;
    Id lastId_ = 0;
};

} // namespace loomglass::agent
