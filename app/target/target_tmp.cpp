#include "app/target/target_tmp.h"

#include "agent/protocol/rendezvous.h"
#include "app/target/acting_as.h"
#include "app/target/inspection.h"

#include <fmt/format.h>

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

namespace loomglass {

using protocol::checked;
using protocol::UniqueFd;

TargetTmp::TargetTmp(const LocalProcess& process)
    : process_(process),
      status_(process.status()),
      agentDirectory_(protocol::agentDirectory(process.innerUid())),
      root_(process.root()),
      tmp_(openInRoot(root_, "/tmp", O_PATH | O_DIRECTORY)) {
    checked(tmp_.get(), fmt::format("Cannot open the /tmp of process {}", process.pid()));
}

UniqueFd TargetTmp::openOwned(const UniqueFd& directory, const std::string& name,
                              mode_t type) const {
    UniqueFd file(::openat(directory.get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    struct stat facts{};
    if (file && (::fstat(file.get(), &facts) < 0 || facts.st_uid != status_.uid ||
                 (facts.st_mode & S_IFMT) != type ||
                 (type == S_IFDIR && (facts.st_mode & (S_IRWXG | S_IRWXO)) != 0))) {
        throw std::runtime_error(fmt::format(
            "{} in the /tmp of process {} is not private to user {}, so it cannot be trusted. "
            "Remove it and try again.",
            name, process_.pid(), userName(status_.uid)));
    }
    return file;
}

UniqueFd TargetTmp::openAgentDirectory() const {
    return openOwned(tmp_, agentDirectory_.filename(), S_IFDIR);
}

UniqueFd TargetTmp::connectTo(const UniqueFd& socketFile) const {
    if (!socketFile) {
        return {};
    }
    UniqueFd socket(checked(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket"));
    const timeval patience{.tv_sec = 20};
    ::setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    ::setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);

    sockaddr_un address{.sun_family = AF_UNIX};
    pathOf(socketFile).copy(address.sun_path, sizeof address.sun_path - 1);
    const int result =
        ::connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address);
    if (result < 0 && errno == ECONNREFUSED) {
        return {};
    }
    checked(result, fmt::format("Cannot connect to process {}", process_.pid()));

    ucred peer{};
    socklen_t size = sizeof peer;
    checked(::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size), "SO_PEERCRED");
    if (peer.pid != process_.pid()) {
        throw std::runtime_error(fmt::format("Another process ({}) answers on the socket of "
                                             "process {}. If the two are in containers "
                                             "that share /tmp, give each its own.",
                                             peer.pid, process_.pid()));
    }
    return socket;
}

UniqueFd TargetTmp::connectToAgent() const {
    const ActingAs user(status_.uid, status_.gid);
    return connectTo(
        openOwned(openAgentDirectory(), protocol::agentSocketName(status_.innerPid), S_IFSOCK));
}

UniqueFd TargetTmp::connectToAttachListener() const {
    const ActingAs user(status_.uid, status_.gid);
    return connectTo(openOwned(tmp_, fmt::format(".java_pid{}", status_.innerPid), S_IFSOCK));
}

TemporaryFile TargetTmp::removeLater(const UniqueFd& directory, const std::string& name) const {
    const auto held = std::make_shared<UniqueFd>(::fcntl(directory.get(), F_DUPFD_CLOEXEC, 0));
    return {nullptr, [held, name, uid = status_.uid, gid = status_.gid](void*) {
                const ActingAs user(uid, gid);
                ::unlinkat(held->get(), name.c_str(), 0);
            }};
}

TemporaryFile TargetTmp::placeAttachTrigger() const {
    const ActingAs user(status_.uid, status_.gid);
    const std::string name = fmt::format(".attach_pid{}", status_.innerPid);
    if (!openOwned(tmp_, name, S_IFREG)) {
        checked(::mknodat(tmp_.get(), name.c_str(), S_IFREG | S_IRUSR | S_IWUSR, 0),
                fmt::format("Attaching needs a writable /tmp in process {}", process_.pid()));
    }
    return removeLater(tmp_, name);
}

TargetTmp::Library TargetTmp::expose(const std::filesystem::path& library) const {
    const UniqueFd original(checked(::open(library.c_str(), O_RDONLY | O_CLOEXEC), library));
    const ActingAs user(status_.uid, status_.gid);
    const UniqueFd seen = openInRoot(root_, library, O_PATH);
    std::error_code error;
    if (std::filesystem::equivalent(pathOf(seen), pathOf(original), error) &&
        UniqueFd(::open(pathOf(seen).c_str(), O_RDONLY | O_CLOEXEC))) {
        return {library};
    }

    const std::string step = fmt::format("Cannot copy the agent to {} of process {}",
                                         agentDirectory_.string(), process_.pid());
    const int made = ::mkdirat(tmp_.get(), agentDirectory_.filename().c_str(), S_IRWXU);
    checked(made < 0 && errno == EEXIST ? 0 : made, step);
    const UniqueFd directory = openAgentDirectory();
    // Writing over an earlier copy would change the code of a JVM that has it mapped.
    const std::string name = fmt::format("{}-{}", status_.innerPid, protocol::agentFileName);
    ::unlinkat(directory.get(), name.c_str(), 0);
    const UniqueFd copy(
        checked(::openat(directory.get(), name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                         S_IRUSR | S_IXUSR),
                step));
    Library exposed{agentDirectory_ / name, removeLater(directory, name)};
    while (checked(::sendfile(copy.get(), original.get(), nullptr, 1 << 30), step) > 0) {
    }
    return exposed;
}

std::string TargetTmp::agentLogPath() const {
    return agentDirectory_ / protocol::agentLogName(status_.innerPid);
}

} // namespace loomglass
