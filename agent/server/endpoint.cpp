#include "agent/server/endpoint.h"

#include "agent/protocol/rendezvous.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <optional>

namespace loomglass::agent {
namespace {

using protocol::checked;
using protocol::UniqueFd;

std::string socketPathIn(const std::string& directory) {
    return directory + "/" + protocol::agentSocketName(getpid());
}

UniqueFd newSocket() {
    return UniqueFd(
        checked(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "socket"));
}

/// Takes `bind` or `connect`.
template <class Call>
int withAddress(Call call, const UniqueFd& socket, const std::string& path) {
    sockaddr_un address{.sun_family = AF_UNIX};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    return call(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

std::optional<ucred> peerOf(const UniqueFd& socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    const bool known = getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
    return known ? std::optional(peer) : std::nullopt;
}

std::optional<ucred> listenerAt(const std::string& path) {
    const UniqueFd probe = newSocket();
    return withAddress(connect, probe, path) == 0 ? peerOf(probe) : std::nullopt;
}

} // namespace

std::string privateDirectory() {
    std::string path = protocol::agentDirectory(geteuid());
    mkdir(path.c_str(), S_IRWXU);
    struct stat status{};
    if (lstat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
        status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
        throw NoPrivateDirectory(path + " must be a directory of this user's with mode 0700.");
    }
    return path;
}

bool Endpoint::isServed(const std::string& directory) {
    const auto listener = listenerAt(socketPathIn(directory));
    return listener && listener->pid == getpid();
}

Endpoint::Endpoint(const std::string& directory)
    : path_(socketPathIn(directory)), socket_(newSocket()) {
    // If something listens there, it is a JVM with our pid in a container that shares /tmp.
    if (!listenerAt(path_)) {
        withdraw();
    }
    checked(withAddress(bind, socket_, path_), "binding " + path_);
    checked(listen(socket_.get(), SOMAXCONN), "listening on " + path_);
}

UniqueFd Endpoint::accept() const {
    UniqueFd connection(checked(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC), "accept"));
    const auto peer = peerOf(connection);
    return peer && (peer->uid == geteuid() || peer->uid == 0) ? std::move(connection) : UniqueFd();
}

void Endpoint::withdraw() const {
    unlink(path_.c_str());
}

} // namespace loomglass::agent
