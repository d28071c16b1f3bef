#include "ui/pages/trace_page.h"

#include "ui/widgets/banner.h"

#include <QSplitter>

#include <set>

namespace loomglass {
namespace {

void stopTrace(Workspace& workspace, Job& job, TraceId id) {
    job.run(
        [session = workspace.session(), id](const Work& work) {
            session->port<TracePort>()->stop(id, work);
            return id;
        },
        [](const auto&) {});
}

QString tracedThreadText(const Trace& trace) {
    return trace.thread == 0
               ? QString()
               : (oneLine(trace.threadName) + QString(" #%1").arg(trace.thread)).trimmed();
}

} // namespace

void startTrace(Workspace& workspace, Job& job, const TraceRequest& request) {
    job.run([session = workspace.session(), request](
                const Work& work) { return session->port<TracePort>()->start(request, work); },
            [&workspace, watches = request.frameDepth.has_value()](const auto&) {
                if (!watches) {
                    workspace.goLive();
                    workspace.showPage("Trace");
                }
            });
}

QString traceRefusal(const Workspace& workspace, const Subject& subject) {
    if (!workspace.connected() || !workspace.session()->port<TracePort>()) {
        return "Tracing needs a running JVM.";
    }
    if (!subject || subject.isGroup || subject.gone) {
        return "Select a live thread first.";
    }
    if (subject.thread.kind == ThreadKind::Carrier) {
        return "A carrier cannot be traced. Trace a virtual thread on it.";
    }
    if (subject.thread.kind == ThreadKind::Platform && !subject.snapshot->target.fullMode) {
        return "A platform thread has no yields, and its calls show only in full mode.";
    }
    return toQString(subject.snapshot->target.eventsRefusal);
}

QWidget* frameWatchBanner(Workspace& workspace) {
    auto* banner = new Banner;
    auto* job = new Job(banner);
    const auto shown = std::make_shared<Trace>();
    const auto dismissed = std::make_shared<std::set<TraceId>>();
    const auto present = [=, &workspace] {
        const SnapshotPtr latest = workspace.session()->latest();
        *shown = {};
        for (const Trace& trace :
             latest && latest->traces ? latest->traces->all : std::vector<Trace>()) {
            // News of a return goes before a watch that is still waiting.
            if (trace.watchesFrame && !dismissed->contains(trace.id) && shown->underWay()) {
                *shown = trace;
            }
        }
        banner->say(shown->id == 0 || !workspace.session()->port<TracePort>()
                        ? QString()
                        : tracedThreadText(*shown) + ": " + oneLine(statusSentence(*shown)),
                    shown->underWay() ? Tone::Neutral : Tone::Accent);
    };
    banner->addButton("Dismiss", [=, &workspace] {
        dismissed->insert(shown->id);
        if (shown->underWay()) {
            stopTrace(workspace, *job, shown->id);
        }
        present();
    });
    QObject::connect(&workspace, &Workspace::sessionChanged, banner, present);
    return banner;
}

TracePage::TracePage(Workspace& workspace) : Page(workspace) {
    workspace.track(commandJob_, "Tracing");
    stop_ =
        pushButton("Stop", [this] { stopTrace(this->workspace(), commandJob_, scene_->trace.id); });
    fold_ = pushButton("Fold JDK frames", [this] { invalidate(); });
    fold_->setCheckable(true);
    fold_->setChecked(true);
    traces_->setAccessibleName("Traces");
    traces_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    QHBoxLayout* choice = hbox({traces_, stop_, fold_});
    choice->setStretch(0, 1);
    list_->setSortingEnabled(false);
    list_->setColumnWidth(1, 80);
    list_->setColumnWidth(3, 240);
    auto* halves = new QSplitter(Qt::Vertical);
    halves->addWidget(chart_);
    halves->addWidget(list_);
    halves->setChildrenCollapsible(false);
    halves->setSizes({400, 600});
    QVBoxLayout* column =
        vbox({framed(vbox({framed(choice), status_}, space::s, space::m)), halves}, 0);
    column->setStretch(1, 1);
    QWidget* content = framed(column);
    content->setFocusProxy(list_);
    if (workspace.session()->port<TracePort>()) {
        addBar(makeBar());
        addBar(rule());
    }
    setContent(content);

    connect(traces_, &QComboBox::activated, this, &TracePage::invalidate);
    connect(chart_, &CallChart::callPicked, this, &TracePage::goToCall);
    connect(list_, &Table::picked, this,
            [this](const QModelIndex& index) { chart_->markStep(model_->at(index.row())); });
}

QWidget* TracePage::makeBar() {
    traceThread_ = pushButton("Trace selected thread",
                              [this] { start({.thread = workspace().subject().thread.id}); });
    method_->setAccessibleName("Method to trace");
    connect(method_, &QLineEdit::returnPressed, this, [this] {
        if (!method_->text().trimmed().isEmpty()) {
            start({.method = method_->text().trimmed().toStdString()});
        }
    });
    for (const int seconds : {1, 10, 60, 600}) {
        duration_->addItem("For " + durationText(std::chrono::seconds(seconds)), seconds);
    }
    duration_->setCurrentIndex(1);
    duration_->setAccessibleName("Trace duration");
    setPlainTip(duration_, "A traced thread runs far slower. A trace also ends at " +
                               countText(TraceRequest().maxEvents, "event") + ".");
    for (const auto signal :
         {&Workspace::subjectChanged, &Workspace::sessionChanged, &Workspace::viewChanged}) {
        connect(&workspace(), signal, this, &TracePage::updateControls);
    }
    updateControls();
    return framed(hbox({traceThread_, method_, duration_}, space::s, space::m));
}

void TracePage::updateControls() {
    const QString refusal = traceRefusal(workspace(), workspace().subject());
    traceThread_->setEnabled(refusal.isEmpty());
    setPlainTip(traceThread_, refusal);
    const bool full = workspace().snapshot() && workspace().snapshot()->target.fullMode;
    method_->setEnabled(full && workspace().connected());
    method_->setPlaceholderText(full ? "or the next thread to enter pkg.Class.method"
                                     : "Tracing a method needs full mode");
}

void TracePage::start(TraceRequest request) {
    request.duration = std::chrono::seconds(duration_->currentData().toInt());
    startTrace(workspace(), commandJob_, request);
}

std::vector<TableColumn<std::uint32_t>> TracePage::columns() {
    const auto stepAt = [this](std::uint32_t index) -> const TraceStep& {
        return scene_->calls.steps[index];
    };
    const auto time = [=, this](std::uint32_t index) {
        return std::chrono::duration<double, std::milli>(stepAt(index).time - scene_->trace.from)
            .count();
    };
    const auto method = [=, this](std::uint32_t index) {
        constexpr std::uint32_t deepest = 24;
        if (!stepAt(index).call) {
            return QString();
        }
        const Call& call = scene_->calls.calls[*stepAt(index).call];
        return QString(std::min(scene_->folded ? call.foldedDepth : call.depth, deepest), u' ') +
               shortName(scene_->snapshot->symbols.frame(call.frame));
    };
    const auto isCall = [=](std::uint32_t index) {
        return stepAt(index).kind <= TraceStep::Kind::Pop;
    };
    return {
        {.title = "Time (ms)",
         .text = [=](std::uint32_t index) { return QString::number(time(index), 'f', 3); },
         .number = time},
        {.title = "Event",
         .text = [=](std::uint32_t index) { return toQString(nameOf(stepAt(index).kind)); },
         .dim = isCall},
        {.title = "Method",
         .text = method,
         .tooltip =
             [=, this](std::uint32_t index) {
                 const StackId stack = stepAt(index).stack;
                 return stack != 0 ? stackText(scene_->snapshot->symbols, stack)
                                   : method(index).trimmed();
             },
         .dim = std::not_fn(isCall),
         .code = true},
        {.title = "Detail",
         .text =
             [=, this](std::uint32_t index) {
                 return toQString(
                     detailOf(scene_->snapshot->symbols, scene_->calls, stepAt(index)));
             }},
    };
}

const Trace& TracePage::listTraces(const Traces& traces) {
    const bool news = std::exchange(newest_, traces.all.back().id) != traces.all.back().id;
    const Trace* chosen = news ? nullptr : traces.find(traces_->currentData().toUInt());
    chosen = chosen ? chosen : &traces.all.back();
    if (news) {
        traces_->clear();
    }
    int place = 0;
    for (const Trace& trace : traces.all) {
        if (place == traces_->count()) {
            traces_->addItem({}, trace.id);
        }
        traces_->setItemText(place++, dotted({clockText(trace.from), tracedThreadText(trace),
                                              oneLine(trace.method)}));
    }
    traces_->setCurrentIndex(traces_->findData(chosen->id));
    return *chosen;
}

void TracePage::refresh() {
    const SnapshotPtr snapshot = workspace().snapshot();
    if (!snapshot->traces) {
        if (!traceThread_) {
            showUnavailable(
                "No trace to show",
                "This file holds no trace up to this moment. Tracing needs a running JVM.");
        } else {
            showEmpty(Icon::Clock, "Follow one thread",
                      snapshot->target.fullMode
                          ? "Select a thread or name a method. A trace shows each call and frame "
                            "pop, and the yields between them."
                          : "Select a virtual thread. A trace shows each yield, and the frames "
                            "that were popped between two. "
                            "For exact calls, launch the JVM from Loomglass.");
        }
        return;
    }
    const Trace& trace = listTraces(*snapshot->traces);
    if (scene_ && scene_->trace.id == trace.id && scene_->trace.until == trace.until &&
        scene_->trace.status == trace.status && scene_->folded == fold_->isChecked()) {
        showContent();
        return;
    }
    job().run([snapshot, &trace, folded = fold_->isChecked()](
                  const Work&) { return TraceScene(snapshot, trace, folded); },
              [this](std::shared_ptr<const TraceScene> scene) { present(std::move(scene)); });
}

void TracePage::present(std::shared_ptr<const TraceScene> scene) {
    // Rows are positions of steps, which mean the same only while one trace grows.
    if (scene_ && (scene_->trace.id != scene->trace.id || scene_->folded != scene->folded ||
                   scene_->trace.until > scene->trace.until)) {
        model_->setRows({});
    }
    scene_ = std::move(scene);
    const Trace& trace = scene_->trace;
    model_->setRows(scene_->steps);
    chart_->setScene(scene_);
    stop_->setVisible(trace.underWay() && workspace().connected());
    status_->setText(
        oneLine(statusSentence(trace)) +
        (!trace.exact || trace.watchesFrame
             ? " Calls are derived from the stacks at yields: each happened between two of them."
             : " A traced thread is interpreted, so its calls take longer than usual."));
    showContent();
}

void TracePage::goToCall(std::uint32_t call) {
    const auto found = std::ranges::find(
        scene_->steps, call, [&](std::uint32_t step) { return scene_->calls.steps[step].call; });
    if (found != scene_->steps.end()) {
        list_->setCurrentIndex(model_->index(static_cast<int>(found - scene_->steps.begin()), 0));
        chart_->markStep(*found);
    }
}

} // namespace loomglass
