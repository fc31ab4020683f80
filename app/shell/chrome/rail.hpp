#pragma once

#include "app/shell/labs.hpp"

namespace warpglass {

const char* lab_title(Lab lab);

/// Ctrl with a digit opens a lab, also where there is no rail.
void take_lab_keys(Session& session, Labs& labs);

/// The list of labs, cut off the top of `rail`.
void draw_rail(Ui& ui, Session& session, Labs& labs, Rect& rail);

/// A row that looks like the rail's. True on a click.
bool rail_entry(Ui& ui, std::string_view name, Rect box, std::string_view label, bool open);

}  // namespace warpglass
