// Where `request-race` and `lost-request` put their findings.
#pragma once

#include "analysis/rules/rule.h"
#include "words/labels.h"

namespace inspector {

/// `asker` is the state that was on top when the request was made.
inline Report reportOf(const Request& request, Index asker, std::string message) {
    return {.at = request.at,
            .instance = request.instance,
            .states = {asker},
            .message = std::move(message),
            .context = request.context,
            .detail = requestText(request)};
}

} // namespace inspector
