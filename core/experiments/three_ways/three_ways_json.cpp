#include "core/experiments/experiment_json.hpp"
#include "core/experiments/three_ways/files.hpp"
#include "core/experiments/three_ways/three_ways.hpp"

namespace warpglass {
namespace {

Json size_json(const SizeResult& size) {
  Json json{{"side", size.work.side},
            {"iteration_limit", size.work.iteration_limit},
            {"first_tile", size.work.first_tile},
            {"differing_pixels", size.differing_pixels}};
  for (const Way way : kWays) {
    const WayResult& result = size.ways[way];
    Json& entry = json[kWayKeys[way]];
    entry = {{"launches", result.launches}, {"pixels_computed", result.pixels_computed}};
    if (!result.time) continue;
    entry.update({{"median_ms", result.time->median_ms},
                  {"lower_quartile_ms", result.time->lower_quartile_ms},
                  {"upper_quartile_ms", result.time->upper_quartile_ms},
                  {"samples", result.time->samples}});
  }
  return json;
}

SizeResult size_from(const Json& json, bool timed) {
  SizeResult size{.work = {json.at("side"), json.at("iteration_limit"), json.at("first_tile")},
                  .differing_pixels = json.at("differing_pixels")};
  for (const Way way : kWays) {
    const Json& entry = json.at(kWayKeys[way]);
    size.ways[way] = {.launches = entry.at("launches"), .pixels_computed = entry.at("pixels_computed")};
    if (!timed) continue;
    size.ways[way].time = Timing{entry.at("median_ms"), entry.at("lower_quartile_ms"),
                                 entry.at("upper_quartile_ms"), entry.at("samples")};
  }
  return size;
}

}  // namespace

void to_json(Json& json, const ThreeWaysSettings& value) {
  json = {{"sides", value.sides},
          {"iteration_limits", value.iteration_limits},
          {"longest_run_ms", value.longest_run_ms}};
}

void from_json(const Json& json, ThreeWaysSettings& value) {
  json.at("sides").get_to(value.sides);
  json.at("iteration_limits").get_to(value.iteration_limits);
  json.at("longest_run_ms").get_to(value.longest_run_ms);
}

void to_json(Json& json, const ThreeWaysReport& value) {
  json = {{"provenance", provenance_name(value.provenance)},
          {"device", {{"name", value.device_name}, {"driver", value.driver}}},
          {"verified", value.check && value.failure.empty()},
          {"check", value.check ? size_json(*value.check) : Json()},
          {"sizes", Json::array()},
          {"sizes_left_out", value.sizes_left_out}};
  for (const SizeResult& size : value.sizes) json["sizes"].push_back(size_json(size));
  if (!value.failure.empty()) json["failure"] = value.failure;
}

void from_json(const Json& json, ThreeWaysReport& value) {
  value = {.device_name = json.at("device").at("name"),
           .driver = json.at("device").at("driver"),
           .sizes_left_out = json.at("sizes_left_out"),
           .failure = json.value("failure", "")};
  for (const Provenance provenance : {Provenance::Simulated, Provenance::Recorded}) {
    if (json.at("provenance").get<std::string>() == provenance_name(provenance))
      value.provenance = provenance;
  }
  if (!json.at("check").is_null()) value.check = size_from(json.at("check"), false);
  for (const Json& size : json.at("sizes")) value.sizes.push_back(size_from(size, true));
}

std::optional<ThreeWaysReport> recorded_three_ways() {
  const auto files = embedded_three_ways();
  const auto file = std::ranges::find(files, "assets/recordings/three-ways.json", &EmbeddedFile::name);
  if (file == files.end()) return {};
  auto report = decoded<ThreeWaysReport>(file->content);
  report.provenance = Provenance::Recorded;
  return report;
}

}  // namespace warpglass
