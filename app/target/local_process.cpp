#include "app/target/local_process.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <sstream>

namespace loomglass {
namespace {

using protocol::UniqueFd;

std::string readUpTo(const UniqueFd& file, std::size_t limit) {
    std::string text;
    std::array<char, 16384> block;
    ssize_t length = 0;
    while (text.size() < limit && (length = ::read(file.get(), block.data(), block.size())) > 0) {
        text.append(block.data(), length);
    }
    return text;
}

std::vector<std::string> splitAtNulls(const std::string& text) {
    std::vector<std::string> words;
    std::istringstream in(text);
    for (std::string word; std::getline(in, word, '\0');) {
        words.push_back(word);
    }
    return words;
}

} // namespace

UniqueFd openInRoot(const UniqueFd& root, const std::string& path, int flags) {
    open_how how{.flags = static_cast<std::uint64_t>(flags | O_CLOEXEC),
                 .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
    return UniqueFd(
        static_cast<int>(::syscall(SYS_openat2, root.get(), path.c_str(), &how, sizeof how)));
}

std::string pathOf(const UniqueFd& file) {
    return "/proc/self/fd/" + std::to_string(file.get());
}

LocalProcess::LocalProcess(std::int64_t pid, UniqueFd directory)
    : pid_(pid), directory_(std::move(directory)), status_(readStatus()) {}

std::optional<LocalProcess> LocalProcess::open(std::int64_t pid) {
    const std::string path = "/proc/" + std::to_string(pid);
    LocalProcess process(pid, UniqueFd(::open(path.c_str(), O_DIRECTORY | O_CLOEXEC)));
    return process.alive() ? std::optional(std::move(process)) : std::nullopt;
}

std::vector<std::int64_t> LocalProcess::threadedPids() {
    std::vector<std::int64_t> pids;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const std::int64_t pid = std::atoll(entry.path().filename().c_str());
        // The directory of threads has two links, and one more for each thread.
        struct stat threads{};
        if (pid > 0 && ::stat((entry.path() / "task").c_str(), &threads) == 0 &&
            threads.st_nlink > 3) {
            pids.push_back(pid);
        }
    }
    std::ranges::sort(pids);
    return pids;
}

LocalProcess::Status LocalProcess::readStatus() const {
    Status status{.innerPid = pid_};
    std::istringstream lines(readEntry("status"));
    for (std::string line; std::getline(lines, line);) {
        std::istringstream fields(line);
        std::string key;
        fields >> key;
        if (key == "Name:") {
            std::getline(fields >> std::ws, status.name);
        } else if (key == "State:") {
            fields >> status.state;
        } else if (key == "Tgid:") {
            fields >> status.threadGroup;
        } else if (key == "NSpid:") {
            status.innerPid = std::stoll(line.substr(line.rfind('\t')));
        } else if (key == "Uid:") {
            fields >> status.uid >> status.uid;
        } else if (key == "Gid:") {
            fields >> status.gid >> status.gid;
        } else if (key == "SigCgt:") {
            fields >> std::hex >> status.caughtSignals;
        }
    }
    return status;
}

bool LocalProcess::alive() const {
    const char state = readStatus().state;
    return state != 0 && state != 'Z' && state != 'X';
}

bool LocalProcess::catches(int signal) const {
    return (readStatus().caughtSignals >> (signal - 1) & 1) != 0;
}

bool LocalProcess::hasThreadNamed(std::string_view name) const {
    constexpr std::size_t longestName = 15;
    const std::string wanted = std::string(name.substr(0, longestName)) + '\n';
    std::error_code error;
    for (std::filesystem::directory_iterator thread(pathOf(directory_) + "/task", error);
         thread != end(thread); thread.increment(error)) {
        if (readEntry((thread->path() / "comm").c_str()) == wanted) {
            return true;
        }
    }
    return false;
}

std::chrono::duration<double> LocalProcess::age() const {
    constexpr int fieldsFromStateToStartTime = 20;
    const std::string stat = readEntry("stat");
    std::istringstream fields(stat.substr(stat.rfind(')') + 1));
    std::string startTicks;
    for (int i = 0; i < fieldsFromStateToStartTime; ++i) {
        fields >> startTicks;
    }
    timespec now{};
    ::clock_gettime(CLOCK_BOOTTIME, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec) -
           std::chrono::duration<double>(std::atof(startTicks.c_str()) / ::sysconf(_SC_CLK_TCK));
}

uid_t LocalProcess::innerUid() const {
    std::error_code error;
    if (!std::filesystem::equivalent(pathOf(directory_) + "/ns/user", "/proc/self/ns/user",
                                     error)) {
        std::istringstream ranges(readEntry("uid_map"));
        for (uid_t inner = 0, outer = 0, count = 0; ranges >> inner >> outer >> count;) {
            if (status_.uid >= outer && status_.uid - outer < count) {
                return inner + (status_.uid - outer);
            }
        }
    }
    return status_.uid;
}

UniqueFd LocalProcess::openEntry(const char* name, int flags) const {
    return UniqueFd(::openat(directory_.get(), name, flags | O_CLOEXEC));
}

std::string LocalProcess::readEntry(const char* name) const {
    return readUpTo(openEntry(name, O_RDONLY), std::string::npos);
}

std::vector<std::string> LocalProcess::arguments() const {
    return splitAtNulls(readEntry("cmdline"));
}

std::string LocalProcess::variable(std::string_view name) const {
    const std::string prefix = std::string(name) + '=';
    for (const std::string& setting : splitAtNulls(readEntry("environ"))) {
        if (setting.starts_with(prefix)) {
            return setting.substr(prefix.size());
        }
    }
    return {};
}

UniqueFd LocalProcess::root() const {
    return openEntry("root", O_PATH | O_DIRECTORY);
}

std::string LocalProcess::readFile(const std::string& path) const {
    constexpr std::size_t limit = 4 << 20;
    std::error_code error;
    const auto directory = std::filesystem::read_symlink(pathOf(directory_) + "/cwd", error);
    // The process chooses the path, and merely opening a device or a pipe can have effects.
    const UniqueFd found = openInRoot(root(), directory / path, O_PATH);
    if (!std::filesystem::is_regular_file(pathOf(found), error)) {
        return {};
    }
    return readUpTo(UniqueFd(::open(pathOf(found).c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)),
                    limit);
}

bool LocalProcess::signal(int number) const {
    return ::syscall(SYS_pidfd_send_signal, directory_.get(), number, nullptr, 0) == 0;
}

} // namespace loomglass
