#include "core/experiments/gemm/json_parts.hpp"
#include "core/experiments/gemm/studies/results.hpp"

namespace warpglass {
namespace {

constexpr std::size_t kMostSizes = 64;

Json timing_json(const Timing& time) {
  return {{"median_ms", time.median_ms},
          {"lower_quartile_ms", time.lower_quartile_ms},
          {"upper_quartile_ms", time.upper_quartile_ms},
          {"samples", time.samples}};
}

Timing timing_from(const Json& json) {
  const Timing time{positive_from(json.at("median_ms")), positive_from(json.at("lower_quartile_ms")),
                    positive_from(json.at("upper_quartile_ms")), side_from(json.at("samples"))};
  if (time.lower_quartile_ms > time.median_ms || time.median_ms > time.upper_quartile_ms)
    throw Error("A median lies outside its quartiles.");
  return time;
}

Json transfers_json(const TransferReport& report) {
  Json json{{"kernel", report.kernel},
            {"cpu", report.cpu_is_openblas ? "openblas" : "plain loop"},
            {"note", report.note},
            {"sizes", Json::array()}};
  for (const HostMemory memory : kHostMemories)
    json["break_even"][memory_name(memory)] = value_or_null(break_even_side(report, memory));
  for (const RoundTrip& trip : report.trips) {
    Json size{{"side", trip.side},
              {"kernel", timing_json(trip.kernel)},
              {"cpu", trip.cpu ? timing_json(*trip.cpu) : Json()}};
    for (const HostMemory memory : kHostMemories)
      size[memory_name(memory)] = {{"copy_in", timing_json(copies_of(trip, memory).in)},
                                   {"copy_out", timing_json(copies_of(trip, memory).out)},
                                   {"total_ms", total_ms(trip, memory)}};
    json["sizes"].push_back(std::move(size));
  }
  return json;
}

TransferReport transfers_from(const Json& json) {
  const auto copies = [](const Json& part) {
    return CopyTimes{timing_from(part.at("copy_in")), timing_from(part.at("copy_out"))};
  };
  TransferReport report{
      .kernel = json.at("kernel"), .cpu_is_openblas = json.at("cpu") == "openblas", .note = json.at("note")};
  for (const Json& size : list_from(json.at("sizes"), kMostSizes)) {
    RoundTrip trip{side_from(size.at("side")), copies(size.at("pageable")), copies(size.at("pinned")),
                   timing_from(size.at("kernel"))};
    if (!size.at("cpu").is_null()) trip.cpu = timing_from(size.at("cpu"));
    if (!report.trips.empty() && report.trips.back().side >= trip.side) throw Error("The sizes do not rise.");
    report.trips.push_back(trip);
  }
  return report;
}

std::vector<GemmReport> sweep_from(const Json& json) {
  std::vector<GemmReport> sweep;
  for (const Json& size : list_from(json, kMostSizes)) {
    auto report = size.get<GemmReport>();
    const std::uint32_t side = report.shape.m;
    if (report.shape != GemmShape{side, side, side}) throw Error("A sweep is of square matrices.");
    if (!sweep.empty() && sweep.back().shape.m >= side) throw Error("The sizes do not rise.");
    sweep.push_back(std::move(report));
  }
  return sweep;
}

GemmReport tuning_from(const Json& json) {
  auto report = json.get<GemmReport>();
  for (const RungResult& result : report.results) {
    if (!shape_with_key(result.kernel)) throw Error("That is not a shape that auto-tuning tries.");
  }
  return report;
}

}  // namespace

void to_json(Json& json, const GemmResults& value) {
  // A recording's parts were measured once, but are not now.
  const auto stamped = [&](const GemmReport& report) {
    Json part = report;
    part["provenance"] = provenance_name(value.provenance);
    return part;
  };
  json = value.ladder ? stamped(*value.ladder) : Json{{"provenance", provenance_name(value.provenance)}};
  json["device"] = {{"name", value.device_name},
                    {"driver", value.driver},
                    {"api", id_prefix(value.api)},
                    {"is_cpu", value.is_cpu}};
  for (const GemmReport& report : value.sweep) json["sweep"].push_back(stamped(report));
  if (const auto& ceilings = value.ceilings)
    json["ceilings"] = {{"gigabytes_per_second", ceilings->gigabytes_per_second},
                        {"fp32_gflops", ceilings->fp32_gflops}};
  if (value.tuning) {
    const RungResult* best = fastest_of(*value.tuning);
    json["tuning"] = stamped(*value.tuning);
    json["tuning"]["best"] = best != nullptr ? Json(best->kernel) : Json();
  }
  if (value.transfers) json["transfers"] = transfers_json(*value.transfers);
  if (const auto& trap = value.stopwatch)
    json["stopwatch"] = {{"kernel", trap->kernel},
                         {"size", shape_json(trap->shape)},
                         {"unsynchronised", timing_json(trap->unsynchronised)},
                         {"synchronised", timing_json(trap->synchronised)},
                         {"events", timing_json(trap->events)}};
}

void from_json(const Json& json, GemmResults& value) {
  const Json& device = json.at("device");
  value = {
      .provenance = provenance_from(json.at("provenance")),
      .device_name = device.at("name"),
      .driver = device.at("driver"),
      .api = named_value<Api>(device.at("api"), std::array{id_prefix(Api::Cuda), id_prefix(Api::OpenCl)}),
      .is_cpu = device.at("is_cpu")};
  if (json.contains("results")) value.ladder = json.get<GemmReport>();
  if (json.contains("sweep")) value.sweep = sweep_from(json.at("sweep"));
  if (json.contains("ceilings"))
    value.ceilings = {positive_from(json.at("ceilings").at("gigabytes_per_second")),
                      positive_from(json.at("ceilings").at("fp32_gflops"))};
  if (json.contains("tuning")) value.tuning = tuning_from(json.at("tuning"));
  if (json.contains("transfers")) value.transfers = transfers_from(json.at("transfers"));
  if (json.contains("stopwatch")) {
    const Json& trap = json.at("stopwatch");
    value.stopwatch = {trap.at("kernel"), shape_from(trap.at("size")), timing_from(trap.at("unsynchronised")),
                       timing_from(trap.at("synchronised")), timing_from(trap.at("events"))};
  }
}

}  // namespace warpglass
