#include "tests/support/process.h"

#include "tests/support/paths.h"

#include <boost/json/parse.hpp>

#include <fcntl.h>
#include <grp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <fstream>
#include <thread>

namespace loomglass::test {
namespace {

using protocol::checked;
using protocol::UniqueFd;

UniqueFd captureFile() {
    UniqueFd file(checked(::memfd_create("output", MFD_CLOEXEC), "memfd_create"));
    checked(::fcntl(file.get(), F_SETFL, O_APPEND), "fcntl");
    return file;
}

std::string capturedFrom(const UniqueFd& file, std::size_t offset) {
    std::string text(::lseek(file.get(), 0, SEEK_END) - offset, '\0');
    text.resize(checked(::pread(file.get(), text.data(), text.size(), offset), "pread"));
    return text;
}

std::string quoteStreams(const std::string& out, const std::string& err) {
    constexpr std::size_t shown = 4000;
    return "\n--- standard output\n" + out.substr(0, shown) + "\n--- standard error\n" +
           err.substr(0, shown);
}

} // namespace

bool waitUntil(const std::function<bool()>& condition, std::chrono::milliseconds timeout) {
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    for (int pause = 1; !condition(); pause = std::min(pause + 1, 25)) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(pause));
    }
    return true;
}

boost::json::value Outcome::json() const {
    boost::json::error_code error;
    auto document = boost::json::parse(out, error);
    if (error) {
        throw std::runtime_error("Not JSON: " + error.message() + quoteStreams(out, err));
    }
    return document;
}

Process::Process(const Arguments& command, const ProcessOptions& options)
    : program_(command.at(0)), timeout_(options.timeout), out_(captureFile()), err_(captureFile()) {
    // env(1) does what is unsafe between fork and exec in a program with threads.
    Arguments words{"/usr/bin/env"};
    if (!options.directory.empty()) {
        words.push_back("--chdir=" + options.directory);
    }
    for (const auto& setting : options.environment) {
        const bool unsets = setting.find('=') == std::string::npos;
        words.insert(unsets ? words.begin() + 1 : words.end(),
                     (unsets ? "--unset=" : "") + setting);
    }
    words.insert(words.end(), command.begin(), command.end());
    std::vector<char*> argv(words.size() + 1);
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });

    // A socket, since writing to it after the child's exit need raise no SIGPIPE.
    std::array<int, 2> ends{};
    checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
    input_ = UniqueFd(ends[0]);
    UniqueFd childInput(ends[1]);

    pid_ = checked(::fork(), "fork");
    if (pid_ == 0) {
        ::setpgid(0, 0);
        ::dup2(childInput.get(), STDIN_FILENO);
        ::dup2(out_.get(), STDOUT_FILENO);
        ::dup2(err_.get(), STDERR_FILENO);
        if (options.user && (::setgroups(0, nullptr) < 0 || ::setgid(*options.user) < 0 ||
                             ::setuid(*options.user) < 0)) {
            ::_exit(126);
        }
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        // A shell starts background jobs with these two ignored.
        std::signal(SIGINT, SIG_DFL);
        std::signal(SIGQUIT, SIG_DFL);
        ::execv(argv[0], argv.data());
        ::_exit(127);
    }
    ::setpgid(pid_, pid_);
    childInput = {};
    ::send(input_.get(), options.input.data(), options.input.size(), MSG_NOSIGNAL);
}

Process::~Process() {
    // The child is reaped only here, so its pid cannot have passed to another process.
    ::kill(-pid_, SIGKILL);
    ::kill(pid_, SIGKILL);
    ::waitpid(pid_, nullptr, 0);
}

std::optional<int> Process::exitCode() const {
    siginfo_t info{};
    checked(::waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT), "waitid");
    if (info.si_pid == 0) {
        return std::nullopt;
    }
    return info.si_status + (info.si_code == CLD_EXITED ? 0 : 128);
}

bool Process::alive() const {
    return !exitCode();
}

void Process::signal(int number) const {
    checked(::kill(pid_, number), "kill");
}

void Process::send(const std::string& line) {
    const std::string text = line + '\n';
    if (::send(input_.get(), text.data(), text.size(), MSG_NOSIGNAL) < 0) {
        fail("takes no more input");
    }
}

std::string Process::readLine() {
    const auto hasLine = [this] { return unread_.find('\n') != std::string::npos; };
    const bool inTime = hasLine() || waitUntil(
                                         [&] {
                                             const bool ended = !alive();
                                             const auto more = capturedFrom(out_, outTaken_);
                                             outTaken_ += more.size();
                                             unread_ += more;
                                             return ended || hasLine();
                                         },
                                         timeout_);
    if (!hasLine()) {
        fail(inTime ? "ended without the awaited line" : "did not write the awaited line in time");
    }
    std::string line = unread_.substr(0, unread_.find('\n'));
    unread_.erase(0, line.size() + 1);
    return line;
}

std::string Process::waitFor(std::string_view prefix) {
    const auto deadline = std::chrono::steady_clock::now() + timeout_;
    while (std::chrono::steady_clock::now() < deadline) {
        if (const std::string line = readLine(); line.starts_with(prefix)) {
            return line.substr(prefix.size());
        }
    }
    fail("did not write " + std::string(prefix));
}

std::string Process::out() const {
    return capturedFrom(out_, 0);
}

std::string Process::err() const {
    return capturedFrom(err_, 0);
}

Outcome Process::finish() {
    closeInput();
    if (!waitUntil([this] { return !alive(); }, timeout_)) {
        fail("did not end in time");
    }
    return {*exitCode(), out(), err()};
}

void Process::fail(const std::string& what) const {
    throw std::runtime_error(program_ + " " + what + "." + quoteStreams(out(), err()));
}

Outcome run(const Arguments& command, const ProcessOptions& options) {
    return Process(command, options).finish();
}

Outcome runCli(Arguments arguments, const ProcessOptions& options) {
    arguments.insert(arguments.begin(), cliPath());
    return run(arguments, options);
}

boost::json::value runCliJson(Arguments arguments, const ProcessOptions& options) {
    arguments.insert(arguments.begin() + 1, "--json");
    const Outcome outcome = runCli(std::move(arguments), options);
    if (outcome.exitCode > 1) {
        throw std::runtime_error("Exit code " + std::to_string(outcome.exitCode) +
                                 quoteStreams(outcome.out, outcome.err));
    }
    return outcome.json();
}

std::string contentOf(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator(file), {}};
}

ScratchDirectory::ScratchDirectory() {
    std::string name = std::filesystem::temp_directory_path() / "loomglass-test-XXXXXX";
    checked(::mkdtemp(name.data()) ? 0 : -1, "mkdtemp");
    path_ = name;
}

ScratchDirectory::~ScratchDirectory() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string ScratchDirectory::write(const std::string& name, std::string_view content) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
}

} // namespace loomglass::test
