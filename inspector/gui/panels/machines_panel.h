// The machines that the stack panel is not showing, each with its state at the cursor.
#pragma once

#include "gui/widgets/list_panel.h"

namespace inspector {

class ViewModel;

/// It hides itself while there is only one machine.
class MachinesPanel : public ListPanel {
public:
    explicit MachinesPanel(ViewModel& model);

private:
    void refresh();

    ViewModel& m_model;
    std::vector<std::string> m_names;
};

} // namespace inspector
