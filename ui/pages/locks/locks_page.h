#pragma once

#include "models/items/diagnostician.h"
#include "models/items/table_model.h"
#include "ui/pages/page.h"

namespace loomglass {

class DiagramView;
class Table;

/// The graph of a finding or of one resource, above all contended resources.
class LocksPage : public Page {
public:
    struct Row {
        /// Names the same resource in later snapshots.
        QString identity;
        QString name;
        QString status;
        QString place;
        std::uint32_t waiters = 0;
        Duration longest{};
        /// Its holder, or else its oldest waiter.
        ThreadId thread = 0;
    };

    explicit LocksPage(Workspace& workspace);

protected:
    void refresh() override;

private:
    struct Analysis;

    static Analysis analyse(std::shared_ptr<const Diagnosis> diagnosis, const View& view,
                            const Finding* focused, const QString& picked);
    void present(const std::shared_ptr<const Analysis>& analysis);

    Diagnostician& diagnostician_;
    std::shared_ptr<const Analysis> analysis_;
    /// The identity of the row that is drawn; empty for the finding that has the focus.
    QString picked_;
    QHBoxLayout* tabs_ = hbox({}, space::xs);
    QLabel* caption_ = paragraph();
    DiagramView* diagram_;
    TableModel<Row>* rows_;
    Table* table_;
};

} // namespace loomglass
