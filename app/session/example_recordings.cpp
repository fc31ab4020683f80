#include "app/session/example_recordings.hpp"

#include "core/model/embedded_file.hpp"
#include "core/recording/recording.hpp"

namespace warpglass {

std::span<const EmbeddedFile> embedded_recordings();

namespace {

std::string recording_name(const TreeExample& example) {
  return std::string(example.gallery.name).append(kRecordingExtension);
}

}  // namespace

bool has_recording(const TreeExample& example) {
  return std::ranges::count(embedded_recordings(), recording_name(example), &EmbeddedFile::name) > 0;
}

LaunchForm example_recording_form(const TreeExample& example) {
  const std::string name = recording_name(example);
  const auto trace = std::make_shared<const Trace>(
      unpack_recording(name, embedded_content(embedded_recordings(), name)).trace);
  return {.path = name, .recording = trace, .launch = trace->request.launch};
}

}  // namespace warpglass
