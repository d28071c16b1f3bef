#include "agent/hotspot/vm_structs.h"

#include <dlfcn.h>

namespace loomglass::hotspot {
namespace {

/// The exported tables are static data, so plain reads are safe.
template <class T>
T peek(Address address) {
    return *reinterpret_cast<const T*>(address);
}

/// One of the `gHotSpotVM…s` arrays, which come with their own strides and offsets.
class ExportedTable {
public:
    ExportedTable(void* library, const std::string& kind)
        : library_(library), prefix_("gHotSpotVM" + kind) {}

    Address column(const std::string& name) const { return symbol("Entry" + name + "Offset"); }

    /// The table ends with a row whose `key` column is null.
    template <class Visit>
    void forEachRow(const std::string& key, Visit visit) const {
        const Address stride = symbol("EntryArrayStride");
        const Address keyColumn = column(key);
        for (Address row = symbol("s"); peek<Address>(row + keyColumn) != 0; row += stride) {
            visit(row, std::string(peek<const char*>(row + keyColumn)));
        }
    }

private:
    Address symbol(const std::string& suffix) const {
        const void* address = dlsym(library_, (prefix_ + suffix).c_str());
        if (address == nullptr) {
            throw Unsupported("this JVM is not HotSpot");
        }
        return *static_cast<const Address*>(address);
    }

    void* library_;
    std::string prefix_;
};

} // namespace

VmStructs::VmStructs(JavaVM* vm) {
    // A launcher of its own may have loaded libjvm privately, so ask for it by address.
    Dl_info jvm{};
    dladdr(reinterpret_cast<void*>(vm->functions->GetEnv), &jvm);
    library_ = dlopen(jvm.dli_fname, RTLD_LAZY | RTLD_NOLOAD);

    const ExportedTable fields(library_, "Struct");
    fields.forEachRow("TypeName", [&, name = fields.column("FieldName"),
                                   isStatic = fields.column("IsStatic"),
                                   address = fields.column("Address"),
                                   offset = fields.column("Offset")](Address row,
                                                                     const auto& type) {
        entries_.emplace(type + "::" + peek<const char*>(row + name),
                         peek<Address>(row + (peek<int>(row + isStatic) != 0 ? address : offset)));
    });
    const auto addValues = [&]<class Value>(const char* kind, const char* key, const char* value,
                                            Value) {
        const ExportedTable table(library_, kind);
        table.forEachRow(key, [&, column = table.column(value)](Address row, std::string name) {
            entries_.emplace(std::move(name), peek<Value>(row + column));
        });
    };
    addValues("Type", "TypeName", "Size", Address{});
    addValues("IntConstant", "Name", "Value", int{});
    addValues("LongConstant", "Name", "Value", Address{});
}

Address VmStructs::operator[](std::string_view name) const {
    const auto entry = entries_.find(std::string(name));
    if (entry == entries_.end()) {
        throw Unsupported("this JVM does not export " + std::string(name));
    }
    return entry->second;
}

void* VmStructs::function(const char* name) const {
    void* address = dlsym(library_, name);
    if (address == nullptr) {
        throw Unsupported("this JVM does not export " + std::string(name));
    }
    return address;
}

bool VmStructs::flag(std::string_view name) const {
    const Address size = (*this)["JVMFlag"];
    const Address nameOffset = (*this)["JVMFlag::_name"];
    const auto first = staticValue<Address>("JVMFlag::flags");
    const Address end = first + size * staticValue<std::size_t>("JVMFlag::numFlags");
    for (Address flag = first; flag != end; flag += size) {
        if (const auto* each = peek<const char*>(flag + nameOffset);
            each != nullptr && each == name) {
            return peek<bool>(peek<Address>(flag + (*this)["JVMFlag::_addr"]));
        }
    }
    return false;
}

} // namespace loomglass::hotspot
