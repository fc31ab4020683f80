#include "core/experiments/gemm/gemm.hpp"

#include "core/experiments/gemm/json_parts.hpp"

namespace warpglass {
namespace {

constexpr std::size_t kMostRungs = 64;

bool is_error_map(const ErrorMap& map) {
  constexpr std::size_t kMostCells = 64;
  return map.size() <= kMostCells && std::ranges::all_of(map, [&](const std::string& row) {
           return !row.empty() && row.size() <= kMostCells && row.size() == map.front().size() &&
                  row.find_first_not_of(std::string{kRightCell, kWrongCell, kNanCell}) == std::string::npos;
         });
}

Json rung_json(const GemmReport& report, const RungResult& result) {
  const std::optional<Timing> time = timing_of(result);
  Json json{{"kernel", result.kernel},
            {"precision", precision_name(result.precision)},
            {"reference", result.is_reference},
            {"on_host", result.on_host},
            {"state", kRungStateNames.at(static_cast<std::size_t>(result.state))},
            {"verified", result.state == RungState::Verified},
            {"median_ms", time ? Json(time->median_ms) : Json()},
            {"gflops", time ? Json(gflops(report.shape, time->median_ms)) : Json()},
            {"lower_quartile_ms", time ? Json(time->lower_quartile_ms) : Json()},
            {"upper_quartile_ms", time ? Json(time->upper_quartile_ms) : Json()},
            {"share_of_reference", value_or_null(share_of_reference(report, result))},
            {"throttling", value_or_null(result.throttling)},
            {"samples", result.samples_ms.size()},
            {"samples_ms", result.samples_ms}};
  if (!result.reason.empty()) json["reason"] = result.reason;
  if (!result.error_map.empty()) json["error_map"] = result.error_map;
  if (result.first_look_ms && !time) json["first_look_ms"] = *result.first_look_ms;
  if (result.reuse) {
    json["reuse_tile"] = {result.reuse->rows, result.reuse->columns};
    json["flop_per_byte"] = value_or_null(intensity_of(report.shape, result));
  }
  if (result.occupancy) json["occupancy"] = *result.occupancy;
  return json;
}

RungResult rung_from(const Json& json) {
  RungResult result{
      .kernel = json.at("kernel"),
      .precision = named_value<Precision>(
          json.at("precision"), std::array{precision_name(Precision::Fp32), precision_name(Precision::Bf16)}),
      .is_reference = json.at("reference"),
      .on_host = json.at("on_host"),
      .state = named_value<RungState>(json.at("state"), kRungStateNames),
      .reason = json.value("reason", ""),
      .error_map = json.value("error_map", ErrorMap())};
  for (const Json& sample : list_from(json.at("samples_ms"), kMostGemmRounds))
    result.samples_ms.push_back(positive_from(sample));
  if (!json.at("throttling").is_null()) json.at("throttling").get_to(result.throttling.emplace());
  if (json.contains("first_look_ms")) result.first_look_ms = positive_from(json.at("first_look_ms"));
  if (json.contains("reuse_tile"))
    result.reuse = {side_from(json.at("reuse_tile").at(0)), side_from(json.at("reuse_tile").at(1))};
  if (json.contains("occupancy")) {
    const double occupancy = json.at("occupancy");
    if (occupancy < 0 || occupancy > 1) throw Error("An occupancy must be from 0 to 1.");
    result.occupancy = occupancy;
  }
  if (result.state != RungState::Verified && (!result.samples_ms.empty() || result.first_look_ms))
    throw Error("A kernel that was not verified has times.");
  if (!is_error_map(result.error_map)) throw Error("An error map is misshapen.");
  return result;
}

}  // namespace

void to_json(Json& json, const GemmSettings& value) {
  json = {{"size", shape_json(value.shape)},
          {"kernels", value.kernels},
          {"most_rounds", value.most_rounds},
          {"own", value_or_null(value.own)},
          {"longest_launch_ms", value_or_null(value.longest_launch_ms)},
          {"tuned", value_or_null(value.tuned)}};
}

void from_json(const Json& json, GemmSettings& value) {
  // A side of 0 passes here, so that `require_room` can explain it.
  const Json& size = json.at("size");
  value = {.shape = {size.at(0), size.at(1), size.at(2)}, .most_rounds = json.at("most_rounds")};
  json.at("kernels").get_to(value.kernels);
  if (!json.at("tuned").is_null()) json.at("tuned").get_to(value.tuned.emplace());
  if (!json.at("own").is_null()) json.at("own").get_to(value.own.emplace());
  if (!json.at("longest_launch_ms").is_null())
    value.longest_launch_ms = json.at("longest_launch_ms").get<double>();
}

void to_json(Json& json, const GemmReport& value) {
  json = {{"provenance", provenance_name(value.provenance)},
          {"device", {{"name", value.device_name}, {"driver", value.driver}}},
          {"size", shape_json(value.shape)},
          {"checked", value.checked},
          {"notes", value.notes},
          {"results", Json::array()}};
  for (const RungResult& result : value.results) json["results"].push_back(rung_json(value, result));
}

void from_json(const Json& json, GemmReport& value) {
  value = {.provenance = provenance_from(json.at("provenance")),
           .device_name = json.at("device").at("name"),
           .driver = json.at("device").at("driver"),
           .shape = shape_from(json.at("size")),
           .checked = json.at("checked")};
  json.at("notes").get_to(value.notes);
  for (const Json& result : list_from(json.at("results"), kMostRungs))
    value.results.push_back(rung_from(result));
}

}  // namespace warpglass
