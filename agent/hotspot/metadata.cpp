#include "agent/hotspot/metadata.h"

#include "agent/jvm/text.h"

#include <classfile_constants.h>

#include <algorithm>
#include <bit>
#include <limits>

namespace loomglass::hotspot {
namespace {

struct ExceptionEntry {
    std::uint16_t start;
    std::uint16_t end;
    std::uint16_t handler;
    std::uint16_t catchType;
};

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

MethodBody Metadata::body(Address method) const {
    const Copy header(method, accessFlags_ + sizeof(std::uint16_t));
    const auto address = header.at<Address>(constMethod_);
    const Copy body(address, std::int64_t{read<std::int32_t>(address + sizeInWords_)} * 8);
    const auto poolAddress = body.at<Address>(constants_);
    const Copy pool(poolAddress, poolSize_);
    const auto constant = [&](std::uint16_t index) {
        return jvm::fromModifiedUtf8(
            symbol(read<Address>(poolAddress + poolSize_ + index * sizeof(Address))));
    };

    MethodBody result{.code = address + headerSize_, .codeSize = body.at<std::uint16_t>(codeSize_)};
    const auto access = header.at<std::uint16_t>(accessFlags_);
    const auto fileIndex = pool.at<std::uint16_t>(fileIndex_);
    result.method = {.className = className(pool.at<Address>(poolHolder_)),
                     .name = constant(body.at<std::uint16_t>(nameIndex_)),
                     .file = fileIndex == 0 ? "" : constant(fileIndex),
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
    for (std::size_t next = start; const auto step = body.at<std::uint8_t>(next++);) {
        entry.start_location += step == 0xFF ? body.takeSigned(next) : step >> 3;
        entry.line_number += step == 0xFF ? body.takeSigned(next) : step & 7;
        lines.push_back(entry);
    }
    return lines;
}

std::vector<std::pair<std::int32_t, std::int32_t>> Metadata::lockedRanges(const Copy& body) const {
    std::vector<std::pair<std::int32_t, std::int32_t>> ranges;
    if (!hasFlag(body, "exception_table")) {
        return ranges;
    }
    // The optional tables are stacked from the end backwards, each with its length after it.
    std::size_t end = body.size();
    for (const char* annotations : {"method", "parameter", "type", "default"}) {
        end -= hasFlag(body, std::string(annotations) + "_annotations") ? sizeof(Address) : 0;
    }
    end -= hasFlag(body, "generic_signature") ? sizeof(std::uint16_t) : 0;
    const auto skipTable = [&](std::size_t entrySize) {
        const auto length = body.at<std::uint16_t>(end -= sizeof(std::uint16_t));
        end -= length * entrySize;
        return length;
    };
    if (hasFlag(body, "method_parameters")) {
        skipTable(structs_["MethodParametersElement"]);
    }
    if (hasFlag(body, "checked_exceptions")) {
        skipTable(structs_["CheckedExceptionElement"]);
    }
    for (std::size_t i = skipTable(sizeof(ExceptionEntry)); i-- > 0;) {
        const auto entry = body.at<ExceptionEntry>(end + i * sizeof(ExceptionEntry));
        if (entry.catchType == 0 && unlocksFirst(body, headerSize_ + entry.handler)) {
            ranges.emplace_back(entry.start, entry.end);
        }
    }
    return ranges;
}

} // namespace loomglass::hotspot
