#include "gui/dialogs/export_dialog.h"

#include "base/spelling.h"
#include "gui/dialogs/export_preview.h"
#include "gui/panels/graph/graph_view.h"
#include "gui/session/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/state_picker.h"
#include "gui/widgets/styled_text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QScreen>
#include <QSpinBox>

#include <cmath>

namespace inspector {
namespace {

QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets) {
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    for (QWidget* widget : widgets)
        row->addWidget(widget, qobject_cast<QLabel*>(widget) ? 0 : 1);
    return row;
}

/// For a choice whose first row is "Automatic", and whose others are the values in order.
template <class Enum>
void chooseRow(QComboBox* choice, const std::optional<Enum>& value) {
    choice->setCurrentIndex(value ? static_cast<int>(*value) + 1 : 0);
}

template <class Enum>
std::optional<Enum> chosenIn(const QComboBox* choice) {
    return choice->currentIndex() > 0 ? std::optional(static_cast<Enum>(choice->currentIndex() - 1))
                                      : std::nullopt;
}

class ExportDialog : public QDialog {
public:
    ExportDialog(QWidget* parent, Workspace& workspace, const ViewModel& model, ExportRequest view)
        : QDialog(parent), m_workspace(workspace), m_view(std::move(view)), m_runs(model.histories()),
          m_machines(model.machineNames()) {
        setObjectName("exportDialog");
        QFormLayout* form = makeForm(
            this, "Export", "Save…", [this, parent] { return save(parent); }, m_preview);
        QPushButton* copy = findChild<QDialogButtonBox*>()->addButton("&Copy", QDialogButtonBox::ActionRole);
        copy->setObjectName("copy");
        copy->setAutoDefault(false);
        connect(copy, &QPushButton::clicked, this, [this] {
            findChild<QLabel*>("problem")->setText(problem());
            if (problem().isEmpty()) {
                startExport(m_workspace, confirmed());
                accept();
            }
        });

        fillContents(model);
        fillRange(*model.history());
        fillLooks();
        addRows(form);
        followChoices();
        fillStates();
        m_format->setFocus();
        resize(
            sizeHint().expandedTo(parent->size() * 0.8).boundedTo(screen()->availableSize() - QSize(16, 48)));
    }

private:
    void addRows(QFormLayout* form) {
        form->addRow("&Format", m_format);
        form->addRow("&Machine", m_machine);
        form->addRow(m_ranged, rowOf({m_from, new QLabel("to"), m_to}));
        form->addRow("&Around", m_around);
        form->addRow("&Within", m_radius);
        form->addRow("&Edges taken", m_minCount);
        form->addRow("&View", m_diagram);
        form->addRow("Arrow &labels", m_labels);
        form->addRow("T&itle", m_title);
        form->addRow("Look", rowOf({m_theme, m_scale}));
        for (QCheckBox* box : {m_figures, m_leftToRight, m_pictures, m_findings})
            form->addRow(QString(), box);
        // Qt's order is that of the parenting, in which the preview and the buttons came first.
        QWidget* const order[] = {m_format, m_machine,  m_ranged,      m_from,     m_to,      m_around,
                                  m_radius, m_minCount, m_diagram,     m_labels,   m_title,   m_theme,
                                  m_scale,  m_figures,  m_leftToRight, m_pictures, m_findings};
        for (size_t i = 1; i < std::size(order); ++i)
            setTabOrder(order[i - 1], order[i]);
    }

    void followChoices() {
        connect(m_machine, &QComboBox::currentIndexChanged, this, &ExportDialog::fillStates);
        for (QComboBox* choice : {m_format, m_diagram, m_labels, m_theme})
            connect(choice, &QComboBox::currentIndexChanged, this, &ExportDialog::refresh);
        for (QCheckBox* box : {m_ranged, m_figures, m_leftToRight, m_pictures, m_findings})
            connect(box, &QCheckBox::toggled, this, &ExportDialog::refresh);
        for (QDoubleSpinBox* box : {m_from, m_to, m_scale})
            connect(box, &QDoubleSpinBox::valueChanged, this, &ExportDialog::refresh);
        for (QSpinBox* box : {m_radius, m_minCount})
            connect(box, &QSpinBox::valueChanged, this, &ExportDialog::refresh);
        for (QLineEdit* line : std::initializer_list<QLineEdit*>{m_around, m_title})
            connect(line, &QLineEdit::textChanged, this, &ExportDialog::refresh);
    }

    void fillContents(const ViewModel& model) {
        for (const ExportFormat& format : exportFormats())
            m_format->addItem(QString("%1 (.%2)").arg(format.description, format.extension), format.name);
        m_format->setMaxVisibleItems(m_format->count());
        m_format->setCurrentIndex(
            std::max(m_format->findData(m_workspace.settings().value(setting::kExportFormat)), 0));
        for (const std::string& name : m_machines) {
            m_machine->addItem(displayText(name));
            if (name == model.machineName())
                m_machine->setCurrentIndex(m_machine->count() - 1);
        }
        m_machine->addItem("All machines");
        m_machine->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_around->setPlaceholderText("All states, or type one");
        m_around->addArrow();
        m_around->setNames([this] { return displayLines(m_states); });
        m_radius->setRange(1, 99);
        m_radius->setSuffix(" edges");
        m_radius->setSpecialValueText("1 edge");
        m_radius->setValue(m_view.options.filter.radius);
        m_minCount->setRange(1, 1'000'000'000);
        m_minCount->setPrefix("at least ");
        m_minCount->setSuffix(" times");
        m_minCount->setSpecialValueText("at least once");
    }

    /// It is in the unit of the history's clock.
    void fillRange(const History& history) {
        const bool timed = history.clock == Clock::Time;
        m_unitNs = static_cast<double>(history.clock == Clock::Frames ? kFrameNs : kStepNs);
        int64_t lastNs = 0;
        for (const HistoryPtr& each : m_runs)
            lastNs = std::max(lastNs, each->now.timeNs);
        for (QDoubleSpinBox* end : {m_from, m_to}) {
            end->setDecimals(timed ? 3 : 0);
            end->setRange(0, std::ceil(static_cast<double>(lastNs) / m_unitNs));
            end->setSuffix(timed ? " s" : "");
            end->setPrefix(timed ? "" : history.clock == Clock::Frames ? "frame " : "step ");
        }
        const GraphFilter& shown = m_view.options.filter;
        m_ranged->setText("Only f&rom");
        m_ranged->setChecked(shown.fromNs.has_value());
        m_from->setValue(static_cast<double>(shown.fromNs.value_or(0)) / m_unitNs);
        m_to->setValue(shown.toNs ? static_cast<double>(*shown.toNs) / m_unitNs : m_to->maximum());
    }

    /// The field rounds, so an end that was selected on the timeline stays exact until it is changed.
    int64_t endOfRange(const QDoubleSpinBox* field, std::optional<int64_t> selectedNs) const {
        const double typedNs = field->value() * m_unitNs;
        const double roundingNs = m_unitNs * std::pow(10, -field->decimals()) / 2;
        return selectedNs && std::abs(typedNs - static_cast<double>(*selectedNs)) <= roundingNs
                   ? *selectedNs
                   : std::llround(typedNs);
    }

    void fillLooks() {
        m_diagram->addItems({"Automatic", "Full graph", "Map"});
        chooseRow(m_diagram, m_view.options.view);
        m_labels->addItems({"Automatic", "Triggers", "Kinds", "None"});
        chooseRow(m_labels, m_view.options.labels);
        m_figures->setText("Cou&nts and times");
        m_figures->setChecked(m_view.options.figures);
        m_leftToRight->setText("Left &to right");
        m_leftToRight->setChecked(m_view.options.leftToRight);
        m_title->setPlaceholderText("The game's name");
        m_theme->addItems({"Light", "Dark"});
        m_theme->setCurrentIndex(m_view.options.dark ? 1 : 0);
        m_scale->setRange(0.25, 8);
        m_scale->setSingleStep(0.5);
        m_scale->setPrefix("scale ");
        m_scale->setValue(m_view.options.scale);
        m_pictures->setText("&Pictures of the states");
        m_pictures->setChecked(m_view.options.pictures);
        m_findings->setText("Mar&k findings");
        m_findings->setChecked(true);
    }

    std::optional<std::string> machine() const {
        const auto row = static_cast<size_t>(m_machine->currentIndex());
        return row < m_machines.size() ? std::optional(m_machines[row]) : std::nullopt;
    }

    const ExportFormat& format() const { return exportFormats()[m_format->currentIndex()]; }

    void fillStates() {
        m_states.clear();
        if (const std::optional<std::string> name = machine()) {
            for (const GraphNode& node : buildGraph(m_runs, *name).nodes)
                m_states.push_back(node.name);
        }
        const bool isShownMachine = machine() == m_view.options.machine;
        m_around->setText(isShownMachine ? displayText(m_view.options.filter.around.value_or(""))
                                         : QString());
        refresh();
    }

    /// The state of that name, else the only one whose name holds what was typed.
    std::optional<std::string> typedState() const {
        std::vector<std::string> matches;
        for (const std::string& state : m_states) {
            if (displayText(state) == m_around->text())
                return state;
            if (displayText(state).contains(m_around->text(), Qt::CaseInsensitive))
                matches.push_back(state);
        }
        return matches.size() == 1 ? std::optional(matches.front()) : std::nullopt;
    }

    void refresh() {
        enableChoices();
        findChild<QLabel*>("problem")->clear();
        if (problem().isEmpty())
            m_preview->preview(request());
        else
            m_preview->showProblem(problem());
    }

    /// A comparison is exported as it is shown, so the choices that filter a graph do not apply to it.
    void enableChoices() {
        const ExportFormat::Kind kind = format().kind;
        const bool picture = kind == ExportFormat::Kind::Picture;
        const bool listing = kind == ExportFormat::Kind::Data;
        const bool filters = !listing && m_view.options.graphs.empty();
        m_ranged->setEnabled(listing || filters);
        m_from->setEnabled(m_ranged->isEnabled() && m_ranged->isChecked());
        m_to->setEnabled(m_from->isEnabled());
        m_around->setEnabled(filters && machine());
        m_radius->setEnabled(m_around->isEnabled() && !m_around->text().isEmpty());
        m_minCount->setEnabled(filters);
        m_findings->setEnabled(filters);
        for (QWidget* choice :
             std::initializer_list<QWidget*>{m_title, m_diagram, m_labels, m_figures, m_leftToRight})
            choice->setEnabled(!listing);
        m_theme->setEnabled(picture);
        m_pictures->setEnabled(picture);
        m_scale->setEnabled(std::string_view(format().name) == "png");
    }

    QString problem() const {
        if (m_from->isEnabled() && m_from->value() > m_to->value())
            return "The range ends before it begins.";
        if (m_radius->isEnabled() && !typedState())
            return sentence(unknownName("state", m_around->text().toStdString(), m_states));
        return {};
    }

    ExportRequest confirmed() {
        m_workspace.settings().setValue(setting::kExportFormat, format().name);
        return request();
    }

    ExportRequest request() const {
        ExportRequest request = m_view;
        request.format = &format();
        ExportOptions& options = request.options;
        options.machine = machine();
        options.filter = {};
        if (m_from->isEnabled()) {
            options.filter.fromNs = endOfRange(m_from, m_view.options.filter.fromNs);
            options.filter.toNs = endOfRange(m_to, m_view.options.filter.toNs);
        } else {
            request.histories = m_runs;
        }
        if (m_radius->isEnabled()) {
            options.filter.around = typedState();
            options.filter.radius = m_radius->value();
        }
        if (m_minCount->isEnabled() && m_minCount->value() > 1)
            options.filter.minCount = m_minCount->value();
        if (options.machine)
            std::erase_if(options.graphs,
                          [&](const Graph& graph) { return graph.machine != *options.machine; });
        options.view = chosenIn<DiagramView>(m_diagram);
        options.labels = chosenIn<EdgeLabels>(m_labels);
        options.figures = m_figures->isChecked();
        options.leftToRight = m_leftToRight->isChecked();
        options.title = m_title->text().toStdString();
        options.dark = m_theme->currentIndex() == 1;
        options.scale = m_scale->value();
        options.pictures = m_pictures->isChecked();
        options.findings = m_findings->isChecked();
        return request;
    }

    QString save(QWidget* window) {
        if (!problem().isEmpty())
            return problem();
        const FileQuestion question{
            FileQuestion::Kind::NewFile, "Export",
            QString("%1 (*.%2);;All files (*)").arg(format().description, format().extension),
            fileStemOf(*m_view.histories.front()) + "-states." + format().extension};
        askForFiles(window, m_workspace.settings(), question,
                    [&workspace = m_workspace, chosen = confirmed()](const QStringList& paths) {
                        ExportRequest toFile = chosen;
                        toFile.path = paths.first();
                        startExport(workspace, toFile);
                    });
        return {};
    }

    Workspace& m_workspace;
    const ExportRequest m_view;
    /// With the merged ones, which a range on the timeline leaves out.
    const std::vector<HistoryPtr> m_runs;
    const std::vector<std::string> m_machines;
    /// Of the chosen machine.
    std::vector<std::string> m_states;
    ExportPreview* m_preview = new ExportPreview;
    double m_unitNs = kStepNs;
    QComboBox* m_format = named<QComboBox>("format", "Format");
    QComboBox* m_machine = named<QComboBox>("machine", "Machine");
    QCheckBox* m_ranged = named<QCheckBox>("ranged", "Only a range of time");
    QDoubleSpinBox* m_from = named<QDoubleSpinBox>("from", "Start of the range");
    QDoubleSpinBox* m_to = named<QDoubleSpinBox>("to", "End of the range");
    StatePicker* m_around = new StatePicker("around", "The state whose neighbours to show");
    QSpinBox* m_radius = named<QSpinBox>("radius", "Distance from that state");
    QSpinBox* m_minCount = named<QSpinBox>("minCount", "Least count of an edge");
    QComboBox* m_diagram = named<QComboBox>("view", "View");
    QComboBox* m_labels = named<QComboBox>("labels", "Arrow labels");
    QCheckBox* m_figures = named<QCheckBox>("figures", "Counts and times");
    QCheckBox* m_leftToRight = named<QCheckBox>("leftToRight", "Left to right");
    QLineEdit* m_title = named<QLineEdit>("title", "Title");
    QComboBox* m_theme = named<QComboBox>("theme", "Theme");
    QDoubleSpinBox* m_scale = named<QDoubleSpinBox>("scale", "Scale");
    QCheckBox* m_pictures = named<QCheckBox>("pictures", "Pictures of the states");
    QCheckBox* m_findings = named<QCheckBox>("markFindings", "Mark findings");
};

} // namespace

ExportRequest exportOfView(const ViewModel& model, const GraphView& graph, const ExportFormat& format) {
    ExportRequest request{&format, model.histories()};
    ExportOptions& options = request.options;
    options.machine = model.machineName();
    options.dark = model.theme().isDark;
    graph.describeTo(options);
    options.flow = model.flow();
    if (const std::optional<TimeRange>& range = model.range()) {
        request.histories = {model.history()};
        options.filter.fromNs = range->fromNs;
        options.filter.toNs = range->toNs;
        return request;
    }
    for (const MachineComparison& compared : model.comparison())
        options.graphs.push_back(compared.graph);
    return request;
}

void askForExport(QWidget* parent, Workspace& workspace, const ViewModel& model, const GraphView& graph) {
    openDialog(
        new ExportDialog(parent, workspace, model, exportOfView(model, graph, exportFormats().front())));
}

} // namespace inspector
