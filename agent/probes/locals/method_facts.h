#pragma once

#include "agent/hotspot/method_ids.h"
#include "agent/probes/locals/slot_flow.h"

#include <map>
#include <memory>

namespace loomglass::agent {

/// A variable that is in scope.
struct Local {
    std::string name;
    /// Empty for a reference of unknown type.
    std::string descriptor;
    int slot = 0;

    char kind() const { return descriptor.empty() ? 'L' : descriptor[0]; }
};

/// What is needed to make sense of a method's frames.
class MethodFacts {
public:
    /// `metadata` may be null. Throws if the method has been unloaded.
    MethodFacts(jvm::Jvmti jvmti, const hotspot::MethodIds& ids, const hotspot::Metadata* metadata,
                jmethodID id);

    const jvm::Method& method() const { return method_; }
    bool hasNames() const { return !tables_.variables.empty(); }
    /// By slot. Without names, they are the slots whose kind the bytecode settles.
    const std::vector<Local>& localsAt(jlocation bci);
    /// Why a frame shows no names; empty if it does.
    std::string noteAt(jlocation bci);

    bool isLive(jlocation bci, int slot) { return flow().isLive(bci, slot); }
    /// A frame of it may be, or may once have been, a compiled one.
    bool mayHaveBeenCompiled() const;
    /// False once its class has been redefined or unloaded, or if that cannot be told.
    bool isCurrent() const;

private:
    const SlotFlow& flow();
    void readNamesFromJvmti();
    std::map<int, std::string> parameters() const;
    std::vector<Local> deriveLocals(jlocation bci);

    jvm::Jvmti jvmti_;
    const hotspot::Metadata* metadata_;
    jmethodID id_;
    bool mayDangle_;
    hotspot::Address address_ = 0;
    jvm::Method method_;
    hotspot::MethodTables tables_;
    std::optional<SlotFlow> flow_;
    std::map<jlocation, std::vector<Local>> locals_;
};

/// Keeps the facts of the methods that were met lately.
class MethodCache {
public:
    MethodCache(jvm::Jvmti jvmti, const hotspot::MethodIds& ids, const hotspot::Metadata* metadata)
        : jvmti_(jvmti), ids_(ids), metadata_(metadata) {}

    std::shared_ptr<MethodFacts> operator[](jmethodID id);
    void clear() { methods_.clear(); }

private:
    jvm::Jvmti jvmti_;
    const hotspot::MethodIds& ids_;
    const hotspot::Metadata* metadata_;
    std::unordered_map<jmethodID, std::shared_ptr<MethodFacts>> methods_;
};

} // namespace loomglass::agent
