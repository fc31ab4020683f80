#include "app/views/experiment_lab.hpp"

namespace warpglass {
namespace {

class MemoryLab final : public ExperimentLab {
 public:
  void update() override {}
  std::optional<LaunchForm> draw(Ui& /*ui*/, Rect /*area*/) override { return {}; }
  bool busy() const override { return false; }
  std::optional<std::string> failure() const override { return {}; }
  std::vector<PictureSource> sources() const override { return {}; }
  Facts facts() const override { return {}; }
  ViewState state() const override { return {}; }
  void restore(const ViewState& /*state*/) override {}
  bool open_recording(const std::filesystem::path& /*path*/) override { return false; }
};

}  // namespace

std::unique_ptr<ExperimentLab> open_memory_lab(Session& /*session*/) {
  return std::make_unique<MemoryLab>();
}

}  // namespace warpglass
