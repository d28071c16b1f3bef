#include "app/cli/command.h"

namespace loomglass::cli {
namespace {

class RunCommand : public Command {
public:
    Usage usage() override { return {"run", "Run a Java program with the agent loaded"}; }
    int run(Console& /*console*/) override {
        throw std::runtime_error("This build cannot launch.");
    }
};

} // namespace

CommandPtr makeRunCommand() {
    return std::make_unique<RunCommand>();
}

} // namespace loomglass::cli
