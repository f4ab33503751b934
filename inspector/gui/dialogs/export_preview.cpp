#include "gui/dialogs/export_preview.h"

#include "gui/session/notices.h"
#include "gui/widgets/controls.h"
#include "words/labels.h"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QStackedLayout>
#include <QToolButton>
#include <QtConcurrentRun>

namespace inspector {
namespace {

constexpr int kDelayMs = 120;
constexpr qsizetype kMostTextBytes = 48 << 10;

QString sizeText(const QSizeF& size) {
    return QString::fromStdString(formatCount(qRound(size.width())) + " × " +
                                  formatCount(qRound(size.height())));
}

} // namespace

ExportPreview::ExportPreview()
    : m_pages(new QStackedLayout), m_scroller(named<QScrollArea>("previewScroller", "Preview")),
      m_picture(named<QLabel>("previewPicture", "Preview")),
      m_text(named<QPlainTextEdit>("previewText", "Preview")), m_problem(newLabel({}, "muted")),
      m_caption(new ElidedLabel("previewCaption", "muted")),
      m_actualSize(named<QToolButton>("actualSize", "Show the preview at its actual size")) {
    m_picture->setAlignment(Qt::AlignCenter);
    m_scroller->setWidget(m_picture);
    m_scroller->setWidgetResizable(true);
    m_text->setReadOnly(true);
    m_text->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_text->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_problem->setObjectName("previewProblem");
    m_problem->setAlignment(Qt::AlignCenter);
    m_problem->setMinimumWidth(1);
    m_caption->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_actualSize->setText("Actual size");
    m_actualSize->setCheckable(true);
    m_actualSize->setProperty("flat", true);
    m_actualSize->setEnabled(false);
    for (QWidget* page : std::initializer_list<QWidget*>{m_problem, m_scroller, m_text})
        m_pages->addWidget(page);

    auto* footer = new QHBoxLayout;
    footer->addWidget(m_caption, 1);
    footer->addWidget(m_actualSize);
    QVBoxLayout* layout = newTightColumn(this);
    layout->setSpacing(4);
    layout->addLayout(m_pages, 1);
    layout->addLayout(footer);

    m_delay.setSingleShot(true);
    connect(&m_delay, &QTimer::timeout, this, &ExportPreview::start);
    connect(&m_job, &QFutureWatcherBase::finished, this, &ExportPreview::finish);
    connect(m_actualSize, &QToolButton::toggled, this, &ExportPreview::showPicture);
}

QSize ExportPreview::sizeHint() const {
    return QSize(48, 34) * fontMetrics().height();
}

void ExportPreview::preview(const ExportRequest& request) {
    *m_cancelled = true;
    m_wanted = request;
    m_caption->setText("Making the preview…");
    m_delay.start(kDelayMs);
}

void ExportPreview::showProblem(const QString& text) {
    *m_cancelled = true;
    m_wanted.reset();
    m_problem->setText(text);
    m_pages->setCurrentWidget(m_problem);
    m_caption->clear();
    m_actualSize->setEnabled(false);
}

void ExportPreview::start() {
    if (m_busy || !m_wanted || m_delay.isActive())
        return;
    m_busy = true;
    m_cancelled = std::make_shared<std::atomic<bool>>(false);
    m_job.setFuture(QtConcurrent::run(&ExportPreview::make, *std::exchange(m_wanted, {}), devicePixelRatioF(),
                                      m_cancelled));
}

ExportPreview::Made ExportPreview::make(ExportRequest request, double pixelRatio,
                                        const std::shared_ptr<std::atomic<bool>>& cancelled) {
    // The picture formats share one painter, and a PNG is the one that a widget can show.
    const std::string_view name = request.format->name;
    const bool isPicture = request.format->kind == ExportFormat::Kind::Picture;
    const double scale = name == "png" ? request.options.scale : 1;
    request.options.scale = pixelRatio;
    QStringList notes;
    QByteArray bytes;
    const auto isCut = [&] { return !isPicture && bytes.size() > kMostTextBytes; };
    const auto take = [&](std::string_view piece) {
        bytes.append(piece.data(), std::ssize(piece));
        return !isCut();
    };
    const std::optional<Error> error = exportTo(
        take, isPicture ? *findExportFormat("png") : *request.format, request.histories, request.options,
        {[&](double /*done*/) { return !*cancelled; },
         [&](const std::string& note) { notes.append(sentence(note)); }});

    Made made;
    if (isCut()) {
        bytes.truncate(kMostTextBytes);
        made.text = QString::fromUtf8(
            bytes.left(bytes.lastIndexOf('\n') > 0 ? bytes.lastIndexOf('\n') : bytes.size()));
        notes.prepend("This is only its beginning.");
    } else if (error) {
        made.problem = sentence(error->message);
    } else if (!isPicture) {
        made.text = QString::fromUtf8(bytes);
        notes.prepend(sentence(countOf(bytes.count('\n'), "line")));
    } else if (made.picture.loadFromData(bytes, "PNG")) {
        made.picture.setDevicePixelRatio(pixelRatio);
        notes.prepend(name == "html" ? "The page also has a search, tables and a timeline."
                                     : sizeText(made.picture.deviceIndependentSize() * scale) + " pixels.");
    } else {
        made.problem = "The picture is too large to be shown here.";
    }
    made.caption = notes.join(' ');
    return made;
}

void ExportPreview::finish() {
    m_busy = false;
    if (*m_cancelled)
        return start();
    const Made made = m_job.result();
    if (!made.problem.isEmpty())
        return showProblem(made.problem);
    m_image = made.picture;
    m_text->setPlainText(made.text);
    m_caption->setText(made.caption);
    m_actualSize->setEnabled(!m_image.isNull());
    m_pages->setCurrentWidget(m_image.isNull() ? static_cast<QWidget*>(m_text) : m_scroller);
    showPicture();
}

void ExportPreview::showPicture() {
    const QSize room =
        QSize(width() - 4, m_actualSize->y() - layout()->spacing() - 4) * m_image.devicePixelRatio();
    const bool shrinks =
        !m_actualSize->isChecked() && !m_image.isNull() && m_image.size().boundedTo(room) != m_image.size();
    m_picture->setPixmap(QPixmap::fromImage(
        shrinks ? m_image.scaled(room, Qt::KeepAspectRatio, Qt::SmoothTransformation) : m_image));
}

void ExportPreview::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    showPicture();
}

} // namespace inspector
