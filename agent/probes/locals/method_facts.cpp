#include "agent/probes/locals/method_facts.h"

#include "agent/jvm/text.h"
#include "agent/probes/locals/java_text.h"

#include <classfile_constants.h>

#include <algorithm>

namespace loomglass::agent {

MethodFacts::MethodFacts(jvm::Jvmti jvmti, const hotspot::MethodIds& ids,
                         const hotspot::Metadata* metadata, jmethodID id)
    : jvmti_(jvmti), metadata_(metadata), id_(id), mayDangle_(ids.mayDangle(id)) {
    auto described = ids.describe(id);
    if (!described) {
        throw std::runtime_error("The thread has moved on, and its class has been unloaded.");
    }
    method_ = std::move(*described);
    if (mayDangle_) {
        return;
    }
    if (metadata == nullptr) {
        readNamesFromJvmti();
        return;
    }
    address_ = hotspot::Metadata::methodOf(id);
    tables_ = metadata->tables(address_);
    method_.hidden = tables_.hidden;
}

void MethodFacts::readNamesFromJvmti() {
    // This succeeds only in full mode.
    jvm::Allocated<jvmtiLocalVariableEntry> table(jvmti_);
    jvmti_->GetLocalVariableTable(id_, table.outCount(), table.out());
    for (const jvmtiLocalVariableEntry& entry : table.items()) {
        tables_.variables.push_back({jvm::fromModifiedUtf8(entry.name), entry.signature, entry.slot,
                                     entry.start_location, entry.start_location + entry.length});
        for (char* text : {entry.name, entry.signature, entry.generic_signature}) {
            jvmti_->Deallocate(reinterpret_cast<unsigned char*>(text));
        }
    }
}

bool MethodFacts::isCurrent() const {
    return metadata_ != nullptr && hotspot::Metadata::methodOf(id_) == address_;
}

bool MethodFacts::mayHaveBeenCompiled() const {
    return metadata_ == nullptr || metadata_->mayHaveBeenCompiled(address_);
}

const SlotFlow& MethodFacts::flow() {
    if (!flow_) {
        jvm::Allocated<unsigned char> code(jvmti_);
        jvmti_.check(jvmti_->GetBytecodes(id_, code.outCount(), code.out()), "GetBytecodes");
        flow_.emplace(code.items(), tables_.handlers);
    }
    return *flow_;
}

const std::vector<Local>& MethodFacts::localsAt(jlocation bci) {
    if (const auto known = locals_.find(bci); known != locals_.end()) {
        return known->second;
    }
    std::vector<Local> locals =
        hasNames() || method_.native || mayDangle_ ? std::vector<Local>() : deriveLocals(bci);
    for (const hotspot::Variable& variable : tables_.variables) {
        if (bci >= variable.start && bci < variable.end) {
            locals.push_back({variable.name, variable.descriptor, variable.slot});
        }
    }
    std::ranges::sort(locals, {}, &Local::slot);
    return locals_[bci] = std::move(locals);
}

std::string MethodFacts::noteAt(jlocation bci) {
    if (method_.native) {
        return "A native method has no Java locals.";
    }
    if (mayDangle_) {
        return "This frame runs code that has been redefined since. Its locals can be read safely "
               "from JDK 21.0.3 on.";
    }
    if (hasNames() || localsAt(bci).empty()) {
        return {};
    }
    return metadata_ == nullptr
               ? "The agent does not read this JVM's internals, so it shows slots, not names."
               : "The class was compiled without javac -g, so it has slots, not names. An int "
                 "may be a boolean, byte, char or short.";
}

/// Descriptors by slot. That of `this` is empty.
std::map<int, std::string> MethodFacts::parameters() const {
    jint modifiers = 0;
    jvm::Allocated<char> signature(jvmti_);
    jvmti_.check(jvmti_->GetMethodModifiers(id_, &modifiers), "GetMethodModifiers");
    jvmti_.check(jvmti_->GetMethodName(id_, nullptr, signature.out(), nullptr), "GetMethodName");
    std::map<int, std::string> descriptors;
    int slot = 0;
    if ((modifiers & JVM_ACC_STATIC) == 0) {
        descriptors[slot++] = "";
    }
    for (std::string_view rest(signature.get() + 1); rest.front() != ')';) {
        const std::size_t element = rest.find_first_not_of('[');
        const std::size_t length = (rest[element] == 'L' ? rest.find(';') : element) + 1;
        descriptors[slot] = rest.substr(0, length);
        slot += isWide(rest.front()) ? 2 : 1;
        rest.remove_prefix(length);
    }
    return descriptors;
}

std::vector<Local> MethodFacts::deriveLocals(jlocation bci) {
    const auto entered = parameters();
    jint slots = 0;
    jvmti_.check(jvmti_->GetMaxLocals(id_, &slots), "GetMaxLocals");
    std::vector<Local> locals;
    for (int slot = 0; slot < slots; ++slot) {
        std::string stores = flow().lastStores(bci, slot);
        Local local{"slot " + std::to_string(slot), "", slot};
        const auto parameter = entered.find(slot);
        if (parameter != entered.end() && stores == std::string{SlotFlow::asEntered}) {
            local.descriptor = parameter->second;
            local.name = local.descriptor.empty() ? "this" : local.name;
        } else {
            if (parameter != entered.end()) {
                const char kind = Local{"", parameter->second}.kind();
                const bool narrow = std::string_view("ZBCS").find(kind) != std::string_view::npos;
                std::ranges::replace(stores, SlotFlow::asEntered,
                                     narrow              ? 'I'
                                     : isReference(kind) ? 'L'
                                                         : kind);
            }
            if (stores.empty() || stores.find_first_not_of(stores[0]) != std::string::npos ||
                stores[0] == '?' || stores[0] == SlotFlow::asEntered) {
                continue;
            }
            local.descriptor = stores[0] == 'L' ? "" : stores.substr(0, 1);
        }
        // A later variable may have taken the second half.
        if (!isWide(local.kind()) ||
            flow().lastStores(bci, slot + 1).find_first_of("IJFDL") == std::string::npos) {
            locals.push_back(std::move(local));
        }
    }
    return locals;
}

std::shared_ptr<MethodFacts> MethodCache::operator[](jmethodID id) {
    constexpr std::size_t mostMethods = 4096;
    if (const auto known = methods_.find(id);
        known != methods_.end() && known->second->isCurrent()) {
        return known->second;
    }
    if (methods_.size() >= mostMethods) {
        clear();
    }
    return methods_[id] = std::make_shared<MethodFacts>(jvmti_, ids_, metadata_, id);
}

} // namespace loomglass::agent
