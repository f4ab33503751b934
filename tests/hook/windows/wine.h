// Cross-builds the Windows programs, and runs them in a Wine prefix that belongs to this build folder.
#pragma once

#include <QProcess>

namespace testing {

/// Builds what is out of date, and makes the prefix if there is none. Returns what went wrong, if anything.
QString prepareWine();
/// Ends the prefix's server, and with it whatever still runs there.
void endWine();

/// The path of a file that the cross-build made.
QString windowsFile(const QString& name);
/// A Linux path as Windows programs see it.
QString windowsPath(const QString& path);

/// A Windows program that starts at once. It has the sandbox's STATESCOPE_DIR, and listens on a free port.
class WindowsProgram {
public:
    static constexpr const char* kToken = "sésame";

    /// `variables` holds NAME=VALUE entries; an empty value removes the variable.
    explicit WindowsProgram(const QString& name, const QStringList& arguments = {},
                            const QStringList& variables = {});
    ~WindowsProgram();
    WindowsProgram(const WindowsProgram&) = delete;
    WindowsProgram& operator=(const WindowsProgram&) = delete;

    /// Waits until stdout has the text. False if the program ends first.
    bool prints(const QByteArray& text);
    /// Waits for the hook to say where it listens; "" if it never does.
    QString address();
    /// Sends a last line, and waits for the end. -1 if that does not come.
    int finish(const QByteArray& line = {});

    /// What has come so far, without carriage returns in `err`.
    QByteArray out, err;

private:
    bool readMore();

    QProcess m_process;
};

} // namespace testing
