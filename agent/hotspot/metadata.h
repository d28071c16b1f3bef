#pragma once

#include "agent/hotspot/vm_structs.h"
#include "agent/jvm/method.h"

namespace loomglass::hotspot {

struct MethodBody {
    jvm::Method method;
    Address code = 0;
    std::uint32_t codeSize = 0;
    /// The half-open ranges of bytecode that run inside `synchronized`.
    std::vector<std::pair<std::int32_t, std::int32_t>> lockedRanges;

    bool holdsMonitorAt(std::int64_t bci) const;
};

/// An entry of an exception table, as the VM stores it.
struct Handler {
    std::uint16_t start;
    std::uint16_t end;
    std::uint16_t handler;
    std::uint16_t catchType;
};

/// A local variable, as `javac -g` describes it. It is in scope from `start` to before `end`.
struct Variable {
    std::string name;
    std::string descriptor;
    int slot = 0;
    std::int64_t start = 0;
    std::int64_t end = 0;
};

/// What JVMTI does not tell about a method, or not after an attach.
struct MethodTables {
    std::vector<Handler> handlers;
    std::vector<Variable> variables;
    bool hidden = false;
};

/// Reads classes and methods straight from the VM, so it needs neither JNI nor a method id. It
/// throws `Unreadable` on what has been unloaded.
class Metadata {
public:
    Metadata(const VmStructs& structs, jvm::Jni jni);

    /// Takes a `Method*`.
    MethodBody body(Address method) const;
    MethodTables tables(Address method) const;
    /// False only for a method that has run too little for a compiler to have taken or inlined it.
    bool mayHaveBeenCompiled(Address method) const;
    /// The `Method*` behind an id.
    static Address methodOf(jmethodID id) { return read<Address>(reinterpret_cast<Address>(id)); }
    /// The `Klass*` that declares a `Method*`.
    Address holderOf(Address method) const;
    std::string className(Address klass) const;
    /// The bytes of an instance, without what a stack chunk appends.
    std::size_t instanceSize(Address klass) const;

private:
    std::string symbol(Address symbol) const;
    std::string constant(const Copy& body, std::uint16_t index) const;
    Copy constMethodAt(Address address) const;
    std::vector<Handler> takeHandlers(const Copy& body, std::size_t& end) const;
    std::uint32_t flagsOf(jmethodID id) const;
    std::vector<jvmtiLineNumberEntry> lineTable(const Copy& body, std::size_t start) const;
    std::vector<std::pair<std::int32_t, std::int32_t>> lockedRanges(const Copy& body) const;
    bool hasFlag(const Copy& body, std::string_view name) const;

    const VmStructs& structs_;
    const Address constMethod_ = structs_["Method::_constMethod"];
    const Address accessFlags_ = structs_["Method::_access_flags"];
    const Address headerSize_ = structs_["ConstMethod"];
    const Address sizeInWords_ = structs_["ConstMethod::_constMethod_size"];
    const Address constants_ = structs_["ConstMethod::_constants"];
    const Address flags_ = structs_["ConstMethod::_flags._flags"];
    const Address codeSize_ = structs_["ConstMethod::_code_size"];
    const Address nameIndex_ = structs_["ConstMethod::_name_index"];
    const Address poolSize_ = structs_["ConstantPool"];
    const Address poolHolder_ = structs_["ConstantPool::_pool_holder"];
    const Address fileIndex_ = structs_["ConstantPool::_source_file_name_index"];
    const Address klassName_ = structs_["Klass::_name"];
    const Address layoutHelper_ = structs_["Klass::_layout_helper"];
    const Address symbolLength_ = structs_["Symbol::_length"];
    const Address symbolBody_ = structs_["Symbol::_body"];
    std::uint32_t hiddenBit_ = 0;
};

} // namespace loomglass::hotspot
