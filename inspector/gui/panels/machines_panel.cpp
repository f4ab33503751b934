#include "gui/panels/machines_panel.h"

#include "gui/panels/view_model.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/styled_text.h"
#include "words/stack_text.h"

#include <QListWidget>

namespace inspector {

MachinesPanel::MachinesPanel(ViewModel& model)
    : ListPanel("machines", "Other machines", Shape::OneLine, 4), m_model(model) {
    connect(this, &ListPanel::rowChosen, this, [this](int row) {
        m_model.selectMachine(std::string(m_names[row]));
        list()->clearSelection();
    });
    // A busy game moves the cursor every frame, and nobody reads this list that fast.
    const auto refreshSoon = throttled(this, 50, [this] { refresh(); });
    for (const auto signal : {&ViewModel::cursorMoved, &ViewModel::historyExtended, &ViewModel::graphChanged})
        connect(&model, signal, this, refreshSoon);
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
