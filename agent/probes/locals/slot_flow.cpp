#include "agent/probes/locals/slot_flow.h"

#include "agent/probes/locals/java_text.h"

#include <classfile_constants.h>

#include <algorithm>
#include <array>

namespace loomglass::agent {
namespace {

struct ControlStep {
    std::int64_t length = 0;
    /// Where it can go on.
    std::vector<std::int64_t> targets;
};

/// The JVM has verified the code, or was told to trust it.
std::int32_t signedOperand(std::span<const std::uint8_t> code, std::int64_t at, int bytes) {
    std::uint32_t value = 0;
    for (int i = 0; i < bytes; ++i) {
        if (at + i >= std::ssize(code)) {
            throw std::runtime_error("A method's bytecode is cut short.");
        }
        value = value << 8 | code[at + i];
    }
    return bytes == 2 ? static_cast<std::int16_t>(value) : static_cast<std::int32_t>(value);
}

ControlStep switchStep(std::span<const std::uint8_t> code, std::int64_t bci) {
    const std::int64_t start = (bci + 4) / 4 * 4;
    const auto word = [&](std::int64_t index) -> std::int64_t {
        return signedOperand(code, start + 4 * index, 4);
    };
    const bool table = code[bci] == JVM_OPC_tableswitch;
    const std::int64_t words = table ? 4 + word(2) - word(1) : 2 + 2 * word(1);
    ControlStep step{start - bci + 4 * std::max<std::int64_t>(words, 1), {bci + word(0)}};
    for (std::int64_t i = 3; i < words; i += table ? 1 : 2) {
        step.targets.push_back(bci + word(i));
    }
    return step;
}

ControlStep controlStep(std::span<const std::uint8_t> code, std::int64_t bci) {
    static constexpr std::array<std::uint8_t, JVM_OPC_MAX + 1> lengths =
        JVM_OPCODE_LENGTH_INITIALIZER;
    const std::uint8_t opcode = code[bci];
    if (opcode == JVM_OPC_tableswitch || opcode == JVM_OPC_lookupswitch) {
        return switchStep(code, bci);
    }
    ControlStep step{lengths.at(opcode)};
    if (opcode == JVM_OPC_wide) {
        step.length = signedOperand(code, bci + 1, 1) == JVM_OPC_iinc ? 6 : 4;
    }
    if ((opcode >= JVM_OPC_ifeq && opcode <= JVM_OPC_jsr) || opcode >= JVM_OPC_ifnull) {
        step.targets.push_back(bci +
                               signedOperand(code, bci + 1, opcode >= JVM_OPC_goto_w ? 4 : 2));
    }
    if (opcode != JVM_OPC_goto && opcode != JVM_OPC_goto_w && opcode != JVM_OPC_athrow &&
        (opcode < JVM_OPC_ret || opcode > JVM_OPC_return)) {
        step.targets.push_back(bci + step.length);
    }
    return step;
}

} // namespace

bool SlotFlow::Instruction::overwrites(int other) const {
    return stores != 0 && (slot == other || (isWide(stores) && slot + 1 == other));
}

SlotFlow::SlotFlow(std::span<const std::uint8_t> code, std::span<const hotspot::Handler> handlers) {
    std::vector<std::vector<std::int64_t>> targets;
    for (std::int64_t bci = 0; bci < std::ssize(code);) {
        ControlStep step = controlStep(code, bci);
        decodeAccess(instructions_.emplace_back(Instruction{bci}), code.subspan(bci));
        targets.push_back(std::move(step.targets));
        bci += step.length;
    }
    for (std::uint32_t i = 0; i < instructions_.size(); ++i) {
        for (const std::int64_t target : targets[i]) {
            link(i, target, false);
        }
    }
    for (const hotspot::Handler& handler : handlers) {
        for (std::uint32_t i = indexAt(handler.start);
             i < instructions_.size() && instructions_[i].bci < handler.end; ++i) {
            link(i, handler.handler, true);
        }
    }
}

void SlotFlow::decodeAccess(Instruction& instruction, std::span<const std::uint8_t> bytes) {
    constexpr std::string_view kinds = "IJFDL";
    const bool wide = bytes[0] == JVM_OPC_wide;
    const int opcode = bytes[wide ? 1 : 0];
    const auto operand = [&] {
        return wide ? signedOperand(bytes, 2, 2) & 0xFFFF : signedOperand(bytes, 1, 1);
    };
    if ((opcode >= JVM_OPC_iload && opcode <= JVM_OPC_aload) || opcode == JVM_OPC_iinc) {
        instruction.loads = true;
        instruction.slot = operand();
    } else if (opcode >= JVM_OPC_iload_0 && opcode <= JVM_OPC_aload_3) {
        instruction.loads = true;
        instruction.slot = (opcode - JVM_OPC_iload_0) % 4;
    } else if (opcode >= JVM_OPC_istore && opcode <= JVM_OPC_astore) {
        instruction.stores = kinds[opcode - JVM_OPC_istore];
        instruction.slot = operand();
    } else if (opcode >= JVM_OPC_istore_0 && opcode <= JVM_OPC_astore_3) {
        instruction.stores = kinds[(opcode - JVM_OPC_istore_0) / 4];
        instruction.slot = (opcode - JVM_OPC_istore_0) % 4;
    }
}

std::uint32_t SlotFlow::indexAt(std::int64_t bci) const {
    const auto after = std::ranges::upper_bound(instructions_, bci, {}, &Instruction::bci);
    return std::max<std::ptrdiff_t>(after - instructions_.begin() - 1, 0);
}

void SlotFlow::link(std::uint32_t from, std::int64_t bci, bool thrown) {
    const std::uint32_t to = indexAt(bci);
    instructions_[from].next.push_back({to, thrown});
    instructions_[to].previous.push_back({from, thrown});
}

bool SlotFlow::isLive(std::int64_t bci, int slot) const {
    std::vector<bool> seen(instructions_.size());
    for (std::vector open{indexAt(bci)}; !open.empty();) {
        const Instruction& instruction = instructions_.at(open.back());
        open.pop_back();
        if (instruction.loads && instruction.slot == slot) {
            return true;
        }
        // A compiler leaves out handlers for instructions that cannot throw, and so may drop what
        // only they read. Of those that can, only the one that the frame is at is certain.
        for (const Edge& edge : instruction.next) {
            if ((edge.thrown ? instruction.bci == bci : !instruction.overwrites(slot)) &&
                !seen[edge.to]) {
                seen[open.emplace_back(edge.to)] = true;
            }
        }
    }
    return false;
}

std::string SlotFlow::lastStores(std::int64_t bci, int slot) const {
    std::string kinds;
    const auto add = [&](char kind) {
        if (kinds.find(kind) == std::string::npos) {
            kinds += kind;
        }
    };
    std::vector<bool> seen(instructions_.size());
    for (std::vector open{indexAt(bci)}; !open.empty();) {
        const std::uint32_t index = open.back();
        open.pop_back();
        if (index == 0) {
            add(asEntered);
        }
        for (const Edge& edge : instructions_.at(index).previous) {
            const Instruction& before = instructions_[edge.to];
            if (!edge.thrown && before.overwrites(slot)) {
                add(before.slot == slot ? before.stores : '?');
            } else if (!seen[edge.to]) {
                seen[open.emplace_back(edge.to)] = true;
            }
        }
    }
    return kinds;
}

} // namespace loomglass::agent
