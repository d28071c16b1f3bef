#pragma once

#include "models/items/text.h"

#include <QColor>
#include <QHash>

#include <unordered_map>

namespace loomglass {

/// Gives methods their colours, in the order in which they are first asked for. Red is left to
/// pins.
class GroupColors {
public:
    struct Group {
        QString title;
        QColor color;
    };

    /// Of the stack's title frame. The empty stack is grey.
    const Group& of(const Symbols& symbols, StackId stack) {
        const auto [known, isNew] = byStack_.try_emplace(stack);
        if (isNew) {
            known->second =
                stack == 0 ? Group{"Not sampled", QRgb{0xa4abba}} : of(stackTitle(symbols, stack));
        }
        return known->second;
    }

    Group of(const QString& title) {
        static constexpr std::array<QRgb, 10> hues{0x6fa8ec, 0x4fc3a1, 0xedc158, 0xb596e8,
                                                   0x6fd0e2, 0xa9cf63, 0xe79cc6, 0x93a0f2,
                                                   0xd2b48c, 0x8fc9b9};
        if (!byTitle_.contains(title)) {
            byTitle_.insert(title, hues[byTitle_.size() % hues.size()]);
        }
        return {title, byTitle_[title]};
    }

    /// Readable on all of them, in either theme.
    static QColor ink() { return QRgb{0x14171f}; }

private:
    std::unordered_map<StackId, Group> byStack_;
    QHash<QString, QRgb> byTitle_;
};

} // namespace loomglass
