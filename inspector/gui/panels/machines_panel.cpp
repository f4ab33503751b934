// Lists the other machines, and selects the one that is clicked.
#include "gui/panels/machines_panel.h"

#include "gui/panels/view_model.h"
#include "gui/widgets/text_runs.h"
#include "words/stack_text.h"

#include <QListWidget>
#include <QTimer>

namespace inspector {
namespace {

/// A busy game moves the cursor every frame, and nobody reads this list that fast.
constexpr int kRefreshMs = 50;

} // namespace

MachinesPanel::MachinesPanel(ViewModel& model)
    : ListPanel("machines", "Other machines", Shape::OneLine, 4), m_model(model) {
    connect(this, &ListPanel::rowChosen, this, [this](int row) {
        m_model.selectMachine(std::string(m_names[row]));
        list()->clearSelection();
    });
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
    for (const std::string& name : m_names) {
        const Index machine = findMachine(*m_model.history(), name);
        const std::string state = machine == kNone
                                      ? "in another run"
                                      : machineStateText(*m_model.history(), machine,
                                                         m_model.instanceOf(machine), m_model.cursor());
        rows.push_back({displayText(name), displayText(state)});
    }
    setRows(rows);
    setVisible(!rows.empty());
}

} // namespace inspector
