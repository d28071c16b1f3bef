#include "app/cli/command.h"
#include "app/reports/json_writer.h"
#include "app/reports/terminal_text.h"

#include <fmt/format.h>

#include <ostream>

namespace loomglass::cli {
namespace {

void writeJvmsAsJson(std::ostream& out, const std::vector<JvmProcess>& jvms) {
    JsonWriter json(out);
    json.object([&] {
        json.array("jvms", [&] {
            for (const JvmProcess& jvm : jvms) {
                json.object([&] {
                    json.field("pid", jvm.pid);
                    json.field("name", jvm.name);
                    json.field("user", jvm.user);
                    json.field("javaVersion", jvm.javaVersion);
                    json.field("commandLine", jvm.commandLine);
                    json.field("attachable", jvm.refusal.empty());
                    if (!jvm.refusal.empty()) {
                        json.field("refusal", jvm.refusal);
                    }
                });
            }
        });
    });
}

void writeJvmsAsText(std::ostream& out, const std::vector<JvmProcess>& jvms) {
    constexpr auto row = "{:>7}  {:<12} {:<10} {}\n";
    out << fmt::format(row, "PID", "USER", "JDK", "NAME");
    for (const JvmProcess& jvm : jvms) {
        out << fmt::format(row, jvm.pid, terminalText(jvm.user),
                           jvm.javaVersion.empty() ? "unknown" : terminalText(jvm.javaVersion),
                           terminalText(jvm.name));
        if (!jvm.refusal.empty()) {
            out << fmt::format("{:9}{}\n", "", terminalText(jvm.refusal));
        }
    }
}

class ListCommand : public Command {
public:
    Usage usage() override { return {"list", "List the JVMs of this machine"}; }

    int run(Console& console) override {
        const auto jvms = LocalTargets().runningJvms();
        if (console.json()) {
            writeJvmsAsJson(console.out(), jvms);
        } else if (jvms.empty()) {
            console.note("No JVM is running.");
        } else {
            writeJvmsAsText(console.out(), jvms);
        }
        return 0;
    }
};

} // namespace

CommandPtr makeListCommand() {
    return std::make_unique<ListCommand>();
}

} // namespace loomglass::cli
