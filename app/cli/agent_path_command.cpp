#include "app/cli/command.h"
#include "app/reports/json_writer.h"
#include "app/target/installation.h"

#include <ostream>

namespace loomglass::cli {
namespace {

class AgentPathCommand : public Command {
public:
    Usage usage() override { return {"agent-path", "Print the agent's path, for -agentpath:"}; }

    int run(Console& console) override {
        const std::string path = agentLibrary();
        if (console.json()) {
            JsonWriter json(console.out());
            json.object([&] { json.field("path", path); });
        } else {
            console.out() << path << '\n';
        }
        return 0;
    }
};

} // namespace

CommandPtr makeAgentPathCommand() {
    return std::make_unique<AgentPathCommand>();
}

} // namespace loomglass::cli
