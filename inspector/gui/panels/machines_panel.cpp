// Lists the other machines, and selects the one that is clicked.
#include "gui/panels/machines_panel.h"

#include "gui/panels/view_model.h"
#include "gui/widgets/text_runs.h"
#include "history/queries.h"
#include "words/labels.h"

#include <QListWidget>
#include <QTimer>

namespace inspector {
namespace {

/// A busy game moves the cursor every frame, and nobody reads this list that fast.
constexpr int kRefreshMs = 50;

QString situationOf(const ViewModel& model, const std::string& name) {
    const History& history = *model.history();
    const Index machine = findMachine(history, name);
    if (machine == kNone)
        return "in another run";
    if (const Index opened = history.machine(machine).instancesOpened; opened > 1)
        return QString::fromStdString(countOf(opened, "instance"));
    const Index instance = model.instanceOf(machine);
    const Index top = instance == kNone ? kNone : topAt(history, instance, model.cursor());
    return top == kNone ? "empty" : lineOf(history.state(stateOf(history, top)).name);
}

} // namespace

MachinesPanel::MachinesPanel(ViewModel& model)
    : ListPanel("machines", "Other machines", Shape::OneLine, 4), m_model(model) {
    onChosen = [this](int row) {
        m_model.selectMachine(std::string(m_names[row]));
        list()->clearSelection();
    };
    auto* timer = new QTimer(this);
    timer->setSingleShot(true);
    timer->setInterval(kRefreshMs);
    connect(timer, &QTimer::timeout, this, &MachinesPanel::refresh);
    for (const auto signal :
         {&ViewModel::cursorMoved, &ViewModel::historyExtended, &ViewModel::graphChanged}) {
        connect(&model, signal, timer, [timer] {
            if (!timer->isActive())
                timer->start();
        });
    }
    connect(&model, &ViewModel::machineChanged, this, &MachinesPanel::refresh);
    hide();
}

void MachinesPanel::refresh() {
    m_names = m_model.machineNames();
    std::erase(m_names, m_model.machineName());
    std::vector<ListRow> rows;
    rows.reserve(m_names.size());
    for (const std::string& name : m_names)
        rows.push_back({lineOf(name), situationOf(m_model, name)});
    setRows(rows);
    setVisible(!rows.empty());
}

} // namespace inspector
