#include "app/cli/command.h"

namespace loomglass::cli {

CommandPtr makeListCommand();
CommandPtr makeAgentPathCommand();
CommandPtr makeRunCommand();
CommandPtr makeSnapshotCommand();
CommandPtr makeDiagnoseCommand();
CommandPtr makeLocalsCommand();
CommandPtr makeHeapCommand();
CommandPtr makeTagsCommand();
CommandPtr makeYieldsCommand();
CommandPtr makeTraceCommand();
CommandPtr makeRecordCommand();
CommandPtr makeExportCommand();
CommandPtr makeDiffCommand();

std::vector<CommandPtr> allCommands() {
    std::vector<CommandPtr> commands;
    commands.push_back(makeListCommand());
    commands.push_back(makeAgentPathCommand());
    commands.push_back(makeRunCommand());
    commands.push_back(makeSnapshotCommand());
    commands.push_back(makeDiagnoseCommand());
    commands.push_back(makeLocalsCommand());
    commands.push_back(makeHeapCommand());
    commands.push_back(makeTagsCommand());
    commands.push_back(makeYieldsCommand());
    commands.push_back(makeTraceCommand());
    commands.push_back(makeRecordCommand());
    commands.push_back(makeExportCommand());
    commands.push_back(makeDiffCommand());
    return commands;
}

} // namespace loomglass::cli
