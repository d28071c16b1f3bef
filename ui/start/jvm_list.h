#pragma once

#include "models/items/job.h"
#include "models/items/table_model.h"
#include "ui/start/opening.h"
#include "ui/widgets/placeholder.h"

#include <QTimer>

namespace loomglass {

class Table;

/// The JVMs of this machine, kept up to date while on show.
class JvmList : public QFrame {
public:
    JvmList(Targets& targets, Opener open);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void scan();
    void present(const std::vector<JvmProcess>& jvms);
    void presentCurrent();
    const JvmProcess* current() const;
    void attach();

    Targets& targets_;
    Opener open_;
    TableModel<JvmProcess> model_;
    Table* table_;
    Placeholder* placeholder_ = new Placeholder;
    QLabel* note_ = paragraph({}, TextStyle::Small, Tone::Neutral);
    QPushButton* attach_;
    QTimer timer_;
    Job job_;
};

} // namespace loomglass
