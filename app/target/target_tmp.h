#pragma once

#include "app/target/local_process.h"

#include <filesystem>

namespace loomglass {

/// A file that is removed with this object.
using TemporaryFile = std::shared_ptr<void>;

/// A process's own `/tmp`, where its JVM and the agent meet their clients. Other users can write
/// there too, so every entry must prove its owner and no link is followed. All of it is done with
/// the rights of the process's user.
class TargetTmp {
public:
    explicit TargetTmp(const LocalProcess& process);

    /// These two give no descriptor if nothing listens, and throw if another process does.
    protocol::UniqueFd connectToAgent() const;
    protocol::UniqueFd connectToAttachListener() const;

    /// Makes the file that turns SIGQUIT from a request for a thread dump into one to attach.
    TemporaryFile placeAttachTrigger() const;

    struct Library {
        /// As the process sees it.
        std::string path;
        TemporaryFile copy;
    };
    /// The library itself if the process can read it, else a copy in the agent's directory.
    Library expose(const std::filesystem::path& library) const;

    /// As the process sees it.
    std::string agentLogPath() const;

private:
    protocol::UniqueFd openOwned(const protocol::UniqueFd& directory, const std::string& name,
                                 mode_t type) const;
    protocol::UniqueFd openAgentDirectory() const;
    protocol::UniqueFd connectTo(const protocol::UniqueFd& socketFile) const;
    TemporaryFile removeLater(const protocol::UniqueFd& directory, const std::string& name) const;

    const LocalProcess& process_;
    const LocalProcess::Status& status_;
    std::filesystem::path agentDirectory_;
    protocol::UniqueFd root_;
    protocol::UniqueFd tmp_;
};

} // namespace loomglass
