#include "gui/dialogs/export_dialog.h"

#include "gui/panels/graph/graph_view.h"
#include "gui/session/workspace.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/styled_text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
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

class ExportDialog : public QDialog {
public:
    ExportDialog(QWidget* parent, Workspace& workspace, const ViewModel& model, ExportRequest view)
        : QDialog(parent), m_workspace(workspace), m_view(std::move(view)), m_machines(model.machineNames()) {
        setObjectName("exportDialog");
        QFormLayout* form = makeForm(this, "Export", "Save…", [this, parent] { return save(parent); });
        QPushButton* copy = findChild<QDialogButtonBox*>()->addButton("&Copy", QDialogButtonBox::ActionRole);
        copy->setObjectName("copy");
        copy->setAutoDefault(false);
        connect(copy, &QPushButton::clicked, this, [this] {
            findChild<QLabel*>("problem")->setText(problem());
            if (problem().isEmpty()) {
                startExport(m_workspace, request());
                accept();
            }
        });

        fillContents(model);
        fillLooks();
        form->addRow("&Format", m_format);
        form->addRow("&Machine", m_machine);
        form->addRow(m_ranged, rowOf({m_from, new QLabel("to"), m_to}));
        form->addRow("States", rowOf({m_around, new QLabel("within"), m_radius}));
        form->addRow("&Edges taken at least", m_minCount);
        form->addRow("T&itle", m_title);
        form->addRow("Look", rowOf({m_theme, m_scale}));
        form->addRow(QString(), rowOf({m_pictures, m_findings}));
        for (QComboBox* choice : {m_format, m_around})
            connect(choice, &QComboBox::currentIndexChanged, this, [this] { enableChoices(); });
        connect(m_machine, &QComboBox::currentIndexChanged, this, [this] { fillStates(); });
        connect(m_ranged, &QCheckBox::toggled, this, [this] { enableChoices(); });
        fillStates();
        m_format->setFocus();
    }

private:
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
        for (QComboBox* choice : {m_machine, m_around})
            choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);

        // The range is in the unit that the timeline shows.
        const History& history = *model.history();
        const bool timed = history.clock == Clock::Time;
        m_unitNs = static_cast<double>(history.clock == Clock::Frames ? kFrameNs : kStepNs);
        int64_t lastNs = 0;
        for (const HistoryPtr& each : m_view.histories)
            lastNs = std::max(lastNs, each->now.timeNs);
        m_ranged->setText("Only f&rom");
        for (QDoubleSpinBox* end : {m_from, m_to}) {
            end->setDecimals(timed ? 2 : 0);
            end->setRange(0, std::ceil(static_cast<double>(lastNs) / m_unitNs));
            end->setSuffix(timed ? " s" : "");
            end->setPrefix(timed ? "" : history.clock == Clock::Frames ? "frame " : "step ");
        }
        m_to->setValue(m_to->maximum());
        m_radius->setRange(1, 99);
        m_radius->setSuffix(" edges");
        m_radius->setSpecialValueText("1 edge");
        m_minCount->setRange(1, 1'000'000'000);
        m_minCount->setSuffix(" times");
        m_minCount->setSpecialValueText("once");
    }

    void fillLooks() {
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
        m_around->clear();
        m_around->addItem("All");
        if (const std::optional<std::string> name = machine()) {
            for (const GraphNode& node : buildGraph(m_view.histories, *name).nodes)
                m_around->addItem("Around " + displayText(node.name), QByteArray::fromStdString(node.name));
        }
        enableChoices();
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
        m_radius->setEnabled(m_around->isEnabled() && m_around->currentIndex() > 0);
        m_minCount->setEnabled(filters);
        m_findings->setEnabled(filters);
        m_title->setEnabled(!listing);
        m_theme->setEnabled(picture);
        m_pictures->setEnabled(picture);
        m_scale->setEnabled(std::string_view(format().name) == "png");
    }

    QString problem() const {
        return m_from->isEnabled() && m_from->value() > m_to->value() ? "The range ends before it begins."
                                                                      : "";
    }

    ExportRequest request() {
        m_workspace.settings().setValue(setting::kExportFormat, format().name);
        ExportRequest request = m_view;
        request.format = &format();
        ExportOptions& options = request.options;
        options.machine = machine();
        if (m_from->isEnabled()) {
            options.filter.fromNs = std::llround(m_from->value() * m_unitNs);
            options.filter.toNs = std::llround(m_to->value() * m_unitNs);
        }
        if (m_radius->isEnabled()) {
            options.filter.around = m_around->currentData().toByteArray().toStdString();
            options.filter.radius = m_radius->value();
        }
        if (m_minCount->isEnabled() && m_minCount->value() > 1)
            options.filter.minCount = m_minCount->value();
        if (options.machine)
            std::erase_if(options.graphs,
                          [&](const Graph& graph) { return graph.machine != *options.machine; });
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
                    [&workspace = m_workspace, chosen = request()](const QStringList& paths) {
                        ExportRequest toFile = chosen;
                        toFile.path = paths.first();
                        startExport(workspace, toFile);
                    });
        return {};
    }

    Workspace& m_workspace;
    const ExportRequest m_view;
    const std::vector<std::string> m_machines;
    double m_unitNs = kStepNs;
    QComboBox* m_format = named<QComboBox>("format", "Format");
    QComboBox* m_machine = named<QComboBox>("machine", "Machine");
    QCheckBox* m_ranged = named<QCheckBox>("ranged", "Only a range of time");
    QDoubleSpinBox* m_from = named<QDoubleSpinBox>("from", "Start of the range");
    QDoubleSpinBox* m_to = named<QDoubleSpinBox>("to", "End of the range");
    QComboBox* m_around = named<QComboBox>("around", "States to show");
    QSpinBox* m_radius = named<QSpinBox>("radius", "Distance from that state");
    QSpinBox* m_minCount = named<QSpinBox>("minCount", "Least count of an edge");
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
    options.pictures = graph.showsPictures();
    options.placed[model.machineName()] = graph.placedPositions();
    options.flow = model.flow();
    for (const MachineComparison& compared : model.comparison())
        options.graphs.push_back(compared.graph);
    return request;
}

QString fileStemOf(const History& history) {
    QString stem = QFileInfo(QString::fromStdString(history.game.name)).completeBaseName().left(80);
    for (QChar& letter : stem) {
        if (!letter.isLetterOrNumber() && letter != '_')
            letter = '-';
    }
    return stem.isEmpty() ? "game" : stem;
}

void askForExport(QWidget* parent, Workspace& workspace, const ViewModel& model, const GraphView& graph) {
    openDialog(
        new ExportDialog(parent, workspace, model, exportOfView(model, graph, exportFormats().front())));
}

} // namespace inspector
