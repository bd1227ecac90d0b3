// The ids that follow from content. Stores and files hold them, so they can never change.
#pragma once

#include <string>
#include <string_view>

namespace posewire {

// 32 hex digits of the SHA-256 of the serialised rig.
std::string RigId(std::string_view bytes);

// The same of the rig's id followed by the serialised graph.
std::string GraphId(std::string_view rig_id, std::string_view bytes);

}  // namespace posewire
