#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace loomglass {

enum class SourceKind : std::uint8_t { Attached, Launched, Recording, Dump };

struct TargetInfo {
    SourceKind source = SourceKind::Attached;
    /// The main class or jar, or a file's name.
    std::string name;
    /// 0 if the source does not say.
    std::int64_t pid = 0;
    /// Such as "25.0.2", and its first number; empty and 0 if the source does not say.
    std::string javaVersion;
    int javaFeature = 0;
    std::string javaHome;
    /// The agent was loaded at launch with a debugger's capabilities.
    bool fullMode = false;
    /// `-XX:+EliminateAllocations` is in force, so compiled code may have removed objects.
    bool eliminatesAllocations = true;
    /// Why features that need JVMTI's thread events refuse; empty if they work.
    std::string eventsRefusal;
    /// What this source cannot show, a sentence each.
    std::vector<std::string> limits;
};

} // namespace loomglass
