// Shows what an export would write. It is made by the exporter itself, off the UI thread.
#pragma once

#include "gui/session/exporting.h"

#include <QFutureWatcher>
#include <QImage>
#include <QTimer>
#include <QWidget>

#include <atomic>

class QLabel;
class QPlainTextEdit;
class QScrollArea;
class QStackedLayout;
class QToolButton;

namespace inspector {

class ExportPreview : public QWidget {
public:
    ExportPreview();
    ~ExportPreview() override { *m_cancelled = true; }

    /// Soon after the last call, so that typing does not start an export for each letter.
    void preview(const ExportRequest& request);
    /// In place of a preview.
    void showProblem(const QString& text);

    QSize sizeHint() const override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Made {
        QImage picture;
        QString text;
        QString caption;
        QString problem;
    };

    static Made make(ExportRequest request, double pixelRatio,
                     const std::shared_ptr<std::atomic<bool>>& cancelled);
    void start();
    void finish();
    void showPicture();

    QStackedLayout* m_pages;
    QScrollArea* m_scroller;
    QLabel* m_picture;
    QPlainTextEdit* m_text;
    QLabel* m_problem;
    QLabel* m_caption;
    QToolButton* m_actualSize;
    QImage m_image;
    /// Waits for the delay to pass and for the job before it to end.
    std::optional<ExportRequest> m_wanted;
    QTimer m_delay;
    QFutureWatcher<Made> m_job;
    bool m_busy = false;
    std::shared_ptr<std::atomic<bool>> m_cancelled = std::make_shared<std::atomic<bool>>(false);
};

} // namespace inspector
