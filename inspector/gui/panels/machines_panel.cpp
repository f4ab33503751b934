#include "gui/panels/machines_panel.h"

#include "gui/panels/view_model.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/styled_text.h"
#include "words/machine_text.h"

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
    const History& history = *m_model.history();
    m_names.clear();
    std::vector<ListRow> rows;
    const auto add = [&](const std::string& name, const std::string& title, const std::string& state) {
        if (name == m_model.machineName())
            return;
        m_names.push_back(name);
        rows.push_back({displayText(title), displayText(state)});
    };
    for (const ListedMachine& listed : listedMachines(history)) {
        const Machine& machine = history.machine(listed.machine);
        const Index instance = m_model.instanceOf(listed.machine);
        const bool isLone = instance != kNone && machine.instancesOpened == 1;
        add(machine.name, isLone ? instanceText(history, instance) : machine.name,
            machineStateText(history, listed.machine, instance, m_model.cursor()));
    }
    for (const std::string& name : m_model.machineNames()) {
        if (findMachine(history, name) == kNone)
            add(name, name, "in another run");
    }
    setRows(rows);
    setVisible(!rows.empty());
}

} // namespace inspector
