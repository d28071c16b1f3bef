#pragma once

#include "models/analysis/groups.h"

#include <QString>

#include <functional>

namespace loomglass {

/// What a colour says. The theme has a colour for each.
enum class Tone : std::uint8_t { Neutral, Accent, Good, Warning, Critical };

/// A word or two beside a thread or a group, such as "deadlock".
struct Badge {
    QString text;
    QString tooltip;
    Tone tone = Tone::Neutral;
};

/// Asked on the GUI thread for each row that is painted, so it must be quick. Either may be empty.
struct BadgeSource {
    std::function<std::optional<Badge>(const Thread&)> ofThread;
    std::function<std::optional<Badge>(GroupKey)> ofGroup;
};

} // namespace loomglass
