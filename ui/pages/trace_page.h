#pragma once

#include "models/items/table_model.h"
#include "models/ports/traces.h"
#include "ui/charts/call_chart.h"
#include "ui/pages/page.h"
#include "ui/widgets/table.h"

#include <QComboBox>
#include <QLineEdit>

namespace loomglass {

/// The traces of single threads: a call chart and a list.
class TracePage : public Page {
public:
    explicit TracePage(Workspace& workspace);

protected:
    void refresh() override;

private:
    QWidget* makeBar();
    std::vector<TableColumn<std::uint32_t>> columns();
    void updateControls();
    void start(TraceRequest request);
    /// Gives the one to show: the user's choice, unless a newer one has come.
    const Trace& listTraces(const Traces& traces);
    void present(std::shared_ptr<const TraceScene> scene);
    void goToCall(std::uint32_t call);

    Job commandJob_;
    TraceId newest_ = 0;
    std::shared_ptr<const TraceScene> scene_;
    QPushButton* traceThread_ = nullptr;
    QLineEdit* method_ = new QLineEdit;
    QComboBox* duration_ = new QComboBox;
    QComboBox* traces_ = new QComboBox;
    QPushButton* stop_ = nullptr;
    QPushButton* fold_ = nullptr;
    QLabel* status_ = paragraph({}, TextStyle::Body, Tone::Neutral);
    CallChart* chart_ = new CallChart;
    TableModel<std::uint32_t>* model_ = new TableModel<std::uint32_t>(columns(), this);
    Table* list_ = new Table("Trace steps", model_, 2);
};

/// Starts a trace off the GUI thread. Unless it only watches a frame, it then goes to this page.
void startTrace(Workspace& workspace, Job& job, const TraceRequest& request);
/// Why this thread cannot be traced; empty if it can.
QString traceRefusal(const Workspace& workspace, const Subject& subject);
/// Tells when a watched frame has returned.
QWidget* frameWatchBanner(Workspace& workspace);

} // namespace loomglass
