#pragma once

#include "models/ports/targets.h"

#include <QStringList>

namespace loomglass {

/// Something that the user has asked to open.
struct Opening {
    enum class Kind : std::uint8_t { Attach, Demo, Launch, Files, Text };

    Kind kind = Kind::Demo;
    /// The pid, the command, the paths, or the pasted text.
    QStringList arguments;
    /// These two are for a launch.
    QString directory;
    bool light = false;

    bool operator==(const Opening&) const = default;

    bool launches() const { return kind == Kind::Demo || kind == Kind::Launch; }
    /// A few words, as in a list of recent targets.
    QString title() const;
    /// Blocks. `output` takes what a launched program writes.
    SessionPtr open(Targets& targets, std::function<void(std::string_view)> output,
                    const Work& work) const;
};

using Opener = std::function<void(const Opening&)>;

/// Files and launches, newest first. A pid means nothing later, so attaching is not among them.
std::vector<Opening> recentOpenings();
void rememberOpening(const Opening& opening);
void forgetOpenings();

} // namespace loomglass
