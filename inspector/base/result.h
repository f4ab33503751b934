// A value, or the message that says why there is none.
#pragma once

#include <optional>
#include <string>
#include <utility>

namespace inspector {

/// For the user: names the cause and, where it can, what to do.
struct Error {
    std::string message;
};

template <class T>
class Result {
public:
    Result(T value) : m_value(std::move(value)) {}
    Result(Error error) : m_error(std::move(error.message)) {}

    explicit operator bool() const { return m_value.has_value(); }
    T& operator*() { return *m_value; }
    const T& operator*() const { return *m_value; }
    T* operator->() { return &*m_value; }
    const T* operator->() const { return &*m_value; }
    const std::string& error() const { return m_error; }

private:
    std::optional<T> m_value;
    std::string m_error;
};

} // namespace inspector
