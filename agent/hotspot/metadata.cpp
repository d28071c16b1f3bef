#include "agent/hotspot/metadata.h"

#include "agent/jvm/text.h"

#include <classfile_constants.h>

#include <algorithm>
#include <bit>
#include <limits>

namespace loomglass::hotspot {
namespace {

struct VariableEntry {
    std::uint16_t start;
    std::uint16_t length;
    std::uint16_t name;
    std::uint16_t descriptor;
    std::uint16_t signature;
    std::uint16_t slot;
};

/// Moves `end` back over a table, whose length stands after it, and gives that length.
std::size_t takeMethodTable(const Copy& body, std::size_t& end, std::size_t entrySize) {
    const auto length = body.at<std::uint16_t>(end -= sizeof(std::uint16_t));
    end -= length * entrySize;
    return length;
}

/// The handler of a `synchronized` block does nothing but move references until it unlocks.
bool unlocksFirst(const Copy& body, std::size_t position) {
    for (;;) {
        const auto opcode = body.at<std::uint8_t>(position++);
        if (opcode == JVM_OPC_aload || opcode == JVM_OPC_astore) {
            ++position;
        } else if ((opcode < JVM_OPC_aload_0 || opcode > JVM_OPC_aload_3) &&
                   (opcode < JVM_OPC_astore_0 || opcode > JVM_OPC_astore_3)) {
            return opcode == JVM_OPC_monitorexit;
        }
    }
}

} // namespace

bool MethodBody::holdsMonitorAt(std::int64_t bci) const {
    return std::ranges::any_of(
        lockedRanges, [&](const auto& range) { return bci >= range.first && bci < range.second; });
}

Metadata::Metadata(const VmStructs& structs, jvm::Jni jni) : structs_(structs) {
    // The bit that hides a frame is not exported. It is the one that a hidden method has and an
    // ordinary one lacks, above those that describe a method's tables.
    const jvm::LocalFrame frame(jni);
    jclass thread = jni.coreClass("java/lang/Thread");
    constexpr std::uint32_t tableBits = 0x7FF;
    hiddenBit_ =
        flagsOf(jni.method(thread, "runWith", "(Ljava/lang/Object;Ljava/lang/Runnable;)V")) &
        ~flagsOf(jni.method(thread, "run", "()V")) & ~tableBits;
    if (!std::has_single_bit(hiddenBit_)) {
        throw Unsupported("this JVM marks hidden frames in an unknown way");
    }
}

std::uint32_t Metadata::flagsOf(jmethodID id) const {
    return read<std::uint32_t>(read<Address>(methodOf(id) + constMethod_) + flags_);
}

bool Metadata::hasFlag(const Copy& body, std::string_view name) const {
    return (body.at<std::uint32_t>(flags_) &
            structs_["ConstMethodFlags::_misc_has_" + std::string(name)]) != 0;
}

std::string Metadata::symbol(Address symbol) const {
    const auto bytes =
        readArray<char>(symbol + symbolBody_, read<std::uint16_t>(symbol + symbolLength_));
    return {bytes.begin(), bytes.end()};
}

Address Metadata::holderOf(Address method) const {
    const auto pool = read<Address>(read<Address>(method + constMethod_) + constants_);
    return read<Address>(pool + poolHolder_);
}

std::string Metadata::className(Address klass) const {
    return jvm::binaryName(symbol(read<Address>(klass + klassName_)));
}

std::size_t Metadata::instanceSize(Address klass) const {
    return read<std::uint32_t>(klass + layoutHelper_) & ~(sizeof(Address) - 1);
}

std::string Metadata::constant(const Copy& body, std::uint16_t index) const {
    return symbol(
        read<Address>(body.at<Address>(constants_) + poolSize_ + index * sizeof(Address)));
}

Copy Metadata::constMethodAt(Address address) const {
    return {address, std::int64_t{read<std::int32_t>(address + sizeInWords_)} * 8};
}

MethodBody Metadata::body(Address method) const {
    const Copy header(method, accessFlags_ + sizeof(std::uint16_t));
    const auto address = header.at<Address>(constMethod_);
    const Copy body = constMethodAt(address);
    const Copy pool(body.at<Address>(constants_), poolSize_);

    MethodBody result{.code = address + headerSize_, .codeSize = body.at<std::uint16_t>(codeSize_)};
    const auto access = header.at<std::uint16_t>(accessFlags_);
    const auto fileIndex = pool.at<std::uint16_t>(fileIndex_);
    result.method = {.className = className(pool.at<Address>(poolHolder_)),
                     .name =
                         jvm::fromModifiedUtf8(constant(body, body.at<std::uint16_t>(nameIndex_))),
                     .file = fileIndex == 0 ? "" : jvm::fromModifiedUtf8(constant(body, fileIndex)),
                     .lines = lineTable(body, headerSize_ + result.codeSize),
                     .native = (access & JVM_ACC_NATIVE) != 0,
                     .hidden = (body.at<std::uint32_t>(flags_) & hiddenBit_) != 0};
    result.lockedRanges = lockedRanges(body);
    if ((access & JVM_ACC_SYNCHRONIZED) != 0) {
        result.lockedRanges.emplace_back(-1, std::numeric_limits<std::int32_t>::max());
    }
    return result;
}

std::vector<jvmtiLineNumberEntry> Metadata::lineTable(const Copy& body, std::size_t start) const {
    std::vector<jvmtiLineNumberEntry> lines;
    if (!hasFlag(body, "linenumber_table")) {
        return lines;
    }
    // Steps in bytecode and line: both in one byte, or after 0xFF in full. A zero ends them.
    jvmtiLineNumberEntry entry{};
    for (std::size_t next = start; body.at<std::uint8_t>(next) != 0;) {
        const auto step = body.at<std::uint8_t>(next++);
        entry.start_location += step == 0xFF ? body.takeSigned(next) : step >> 3;
        entry.line_number += step == 0xFF ? body.takeSigned(next) : step & 7;
        lines.push_back(entry);
    }
    return lines;
}

/// The optional tables are stacked from the end backwards. Leaves `end` before the handlers.
std::vector<Handler> Metadata::takeHandlers(const Copy& body, std::size_t& end) const {
    end = body.size();
    for (const char* annotations : {"method", "parameter", "type", "default"}) {
        end -= hasFlag(body, std::string(annotations) + "_annotations") ? sizeof(Address) : 0;
    }
    end -= hasFlag(body, "generic_signature") ? sizeof(std::uint16_t) : 0;
    if (hasFlag(body, "method_parameters")) {
        takeMethodTable(body, end, structs_["MethodParametersElement"]);
    }
    if (hasFlag(body, "checked_exceptions")) {
        takeMethodTable(body, end, structs_["CheckedExceptionElement"]);
    }
    std::vector<Handler> handlers(
        hasFlag(body, "exception_table") ? takeMethodTable(body, end, sizeof(Handler)) : 0);
    for (std::size_t i = 0; i < handlers.size(); ++i) {
        handlers[i] = body.at<Handler>(end + i * sizeof(Handler));
    }
    return handlers;
}

std::vector<std::pair<std::int32_t, std::int32_t>> Metadata::lockedRanges(const Copy& body) const {
    std::vector<std::pair<std::int32_t, std::int32_t>> ranges;
    std::size_t end = 0;
    for (const Handler& entry : takeHandlers(body, end)) {
        if (entry.catchType == 0 && unlocksFirst(body, headerSize_ + entry.handler)) {
            ranges.emplace_back(entry.start, entry.end);
        }
    }
    return ranges;
}

MethodTables Metadata::tables(Address method) const {
    const Copy body = constMethodAt(read<Address>(method + constMethod_));
    std::size_t end = 0;
    MethodTables result{.handlers = takeHandlers(body, end),
                        .hidden = (body.at<std::uint32_t>(flags_) & hiddenBit_) != 0};
    const std::size_t count = hasFlag(body, "localvariable_table")
                                  ? takeMethodTable(body, end, sizeof(VariableEntry))
                                  : 0;
    for (std::size_t i = 0; i < count; ++i) {
        const auto entry = body.at<VariableEntry>(end + i * sizeof(VariableEntry));
        result.variables.push_back({jvm::fromModifiedUtf8(constant(body, entry.name)),
                                    constant(body, entry.descriptor), entry.slot, entry.start,
                                    entry.start + entry.length});
    }
    return result;
}

bool Metadata::mayHaveBeenCompiled(Address method) const {
    // Profiling code gives all that it inlines a profile. Other code needs this many calls or
    // loops.
    constexpr std::uint32_t fewestRuns = 100;
    const auto field = [&](const char* name) { return read<Address>(method + structs_[name]); };
    const Address counters = field("Method::_method_counters");
    const auto runs = [&](const char* counter) {
        // The lowest bit is a flag.
        return counters == 0 ? 0 : read<std::uint32_t>(counters + structs_[counter]) >> 1;
    };
    return structs_.flag("UseCompiler") &&
           (field("Method::_method_data") != 0 || field("Method::_code") != 0 ||
            runs("MethodCounters::_invocation_counter") +
                    runs("MethodCounters::_backedge_counter") >=
                fewestRuns);
}

} // namespace loomglass::hotspot
