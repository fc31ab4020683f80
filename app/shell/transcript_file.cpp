#include "app/shell/transcript_file.hpp"

#include "core/model/json.hpp"
#include "core/system/files.hpp"

namespace warpglass {

void write_transcript(const std::filesystem::path& path, const Transcript& transcript, FrameStatus status) {
  Json controls = Json::object();
  for (const auto& [name, box] : transcript.controls)
    controls[name] = {box.left, box.top, box.right, box.bottom};
  const Json json{{"schema", 1},
                  {"frame", status.number},
                  {"settled", status.settled},
                  {"texts", transcript.texts},
                  {"controls", controls}};
  write_file_atomically(path, [&](std::ostream& out) { out << json_text(json); });
}

}  // namespace warpglass
