#include "app/target/child_process.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <thread>

namespace loomglass {
namespace {

std::vector<char*> nullTerminated(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

void addOwnEnvironment(std::vector<std::string>& variables) {
    const std::vector<std::string> chosen = variables;
    for (char** own = environ; *own; ++own) {
        const std::string_view setting = *own;
        const std::string_view name = setting.substr(0, setting.find('=') + 1);
        if (std::ranges::none_of(chosen,
                                 [&](const auto& each) { return each.starts_with(name); })) {
            variables.emplace_back(setting);
        }
    }
}

} // namespace

ChildProcess::ChildProcess(Invocation invocation) {
    if (!invocation.directory.empty() && !std::filesystem::is_directory(invocation.directory)) {
        throw std::runtime_error("There is no directory " + invocation.directory + ".");
    }
    addOwnEnvironment(invocation.variables);
    const auto arguments = nullTerminated(invocation.command);
    const auto environment = nullTerminated(invocation.variables);

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
        if (invocation.streams[stream] >= 0) {
            ::posix_spawn_file_actions_adddup2(&actions, invocation.streams[stream], stream);
        }
    }
    if (!invocation.directory.empty()) {
        ::posix_spawn_file_actions_addchdir_np(&actions, invocation.directory.c_str());
    }
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    if (invocation.detached) {
        ::posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
        ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    }
    const int error = ::posix_spawnp(&pid_, arguments[0], &actions, &attributes, arguments.data(),
                                     environment.data());
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(),
                                "Cannot start " + invocation.command[0]);
    }
}

ChildProcess::~ChildProcess() {
    if (::waitpid(pid_, nullptr, WNOHANG) == 0) {
        std::thread([pid = pid_] { TEMP_FAILURE_RETRY(::waitpid(pid, nullptr, 0)); }).detach();
    }
}

std::optional<int> ChildProcess::query(int flags) const {
    siginfo_t info{};
    if (TEMP_FAILURE_RETRY(::waitid(P_PID, pid_, &info, WEXITED | WNOWAIT | flags)) < 0) {
        throw std::system_error(errno, std::generic_category(), "Cannot wait for the program");
    }
    if (info.si_pid == 0) {
        return std::nullopt;
    }
    return info.si_status + (info.si_code == CLD_EXITED ? 0 : 128);
}

std::optional<int> ChildProcess::exitCode() const {
    return query(WNOHANG);
}

int ChildProcess::awaitExit() const {
    return *query(0);
}

} // namespace loomglass
