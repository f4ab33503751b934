// Lets the C++ headers be read only as C++17 or later, so that an older standard gets one error.
#pragma once

#if (defined(__cplusplus) && __cplusplus >= 201703L) || (defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#define STATESCOPE_HAS_CPP17 1
#else
#error "StateScope's C++ layer needs C++17. With an older standard, use the C API: <statescope/statescope.h>"
#endif
