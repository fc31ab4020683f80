#pragma once

#include "core/model/trace.hpp"

namespace warpglass {

/// Throws unless the trace keeps every promise that its types' comments make. Views and analyses rely on
/// those and check no index, so each trace from a worker or a file passes through here.
void check_trace(const Trace& trace);

/// Makes lines that the source does not have unknown. A `#line` directive can name any.
void forget_stray_lines(Trace& trace);

/// A parameter can hide a `__device__` variable. Such a variable's region is named "::a", so that it does not
/// pass for the argument a.
void qualify_hidden_variables(Trace& trace);

}  // namespace warpglass
