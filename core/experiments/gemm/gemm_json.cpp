#include "core/experiments/gemm/gemm.hpp"

namespace warpglass {
namespace {

constexpr std::array<std::string_view, 4> kRungStateNames{"waiting", "verified", "failed", "skipped"};

template <typename T>
Json value_or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json shape_json(GemmShape shape) {
  return Json::array({shape.m, shape.n, shape.k});
}

GemmShape shape_from(const Json& json) {
  return {json.at(0), json.at(1), json.at(2)};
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
  return json;
}

RungResult rung_from(const Json& json) {
  RungResult result{.kernel = json.at("kernel"),
                    .precision = json.at("precision").get<std::string>() == precision_name(Precision::Bf16)
                                     ? Precision::Bf16
                                     : Precision::Fp32,
                    .is_reference = json.at("reference"),
                    .on_host = json.at("on_host"),
                    .reason = json.value("reason", ""),
                    .error_map = json.value("error_map", ErrorMap())};
  for (std::size_t i = 0; i < kRungStateNames.size(); ++i) {
    if (json.at("state").get<std::string>() == kRungStateNames.at(i))
      result.state = static_cast<RungState>(i);
  }
  json.at("samples_ms").get_to(result.samples_ms);
  if (!json.at("throttling").is_null()) json.at("throttling").get_to(result.throttling.emplace());
  return result;
}

}  // namespace

void to_json(Json& json, const GemmSettings& value) {
  json = {{"size", shape_json(value.shape)},
          {"kernels", value.kernels},
          {"most_rounds", value.most_rounds},
          {"own", value_or_null(value.own)},
          {"longest_launch_ms", value_or_null(value.longest_launch_ms)}};
}

void from_json(const Json& json, GemmSettings& value) {
  value = {.shape = shape_from(json.at("size")), .most_rounds = json.at("most_rounds")};
  json.at("kernels").get_to(value.kernels);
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
  value = {.device_name = json.at("device").at("name"),
           .driver = json.at("device").at("driver"),
           .shape = shape_from(json.at("size")),
           .checked = json.at("checked")};
  for (const Provenance provenance : {Provenance::Simulated, Provenance::Recorded}) {
    if (json.at("provenance").get<std::string>() == provenance_name(provenance))
      value.provenance = provenance;
  }
  json.at("notes").get_to(value.notes);
  for (const Json& result : json.at("results")) value.results.push_back(rung_from(result));
}

}  // namespace warpglass
