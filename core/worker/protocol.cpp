#include "core/worker/protocol.hpp"

#include <array>
#include <bit>

#include "core/model/error.hpp"
#include "core/model/json.hpp"

namespace warpglass {
namespace {

static_assert(std::endian::native == std::endian::little, "Records travel as their bytes.");
static_assert(std::has_unique_object_representations_v<ThreadRecord>);
static_assert(std::has_unique_object_representations_v<BlockRecord>);

constexpr std::array kMagic{'W', 'G', 'L', 'S'};
constexpr std::uint64_t kMaxJsonBytes = std::uint64_t{64} << 20U;

struct Preamble {
  std::array<char, 4> magic = kMagic;
  std::uint32_t version = kProtocolVersion;
};

void write_value(Channel& channel, const auto& value) {
  channel.write(std::as_bytes(std::span(&value, 1)));
}

template <typename T>
T read_value(Channel& channel) {
  T value{};
  channel.read(std::as_writable_bytes(std::span(&value, 1)));
  return value;
}

void write_array(Channel& channel, const auto& items) {
  write_value(channel, std::uint64_t{items.size()});
  channel.write(std::as_bytes(std::span(items)));
}

void read_array(Channel& channel, auto& items, std::uint64_t most) {
  const auto count = read_value<std::uint64_t>(channel);
  if (count > most) throw Error("A worker message holds {} items, past the limit of {}.", count, most);
  items.resize(count);
  channel.read(std::as_writable_bytes(std::span(items)));
}

void write_json(Channel& channel, const Json& message) {
  write_value(channel, Preamble{});
  write_array(channel, json_text(message));
}

Json read_json(Channel& channel) {
  const auto preamble = read_value<Preamble>(channel);
  if (preamble.magic != kMagic) throw Error("The other end does not speak Warpglass's worker protocol.");
  if (preamble.version != kProtocolVersion) {
    throw Error("The other end speaks worker protocol {} and this one {}. Use one release for both.",
                preamble.version, kProtocolVersion);
  }
  std::string text;
  read_array(channel, text, kMaxJsonBytes);
  return Json::parse(text);
}

void write_bulk(Channel& channel, const LaunchRequest& request) {
  for (const Argument& argument : request.arguments) write_array(channel, argument.bytes);
}

void read_bulk(Channel& channel, LaunchRequest& request) {
  for (Argument& argument : request.arguments) read_array(channel, argument.bytes, kMaxBufferBytes);
}

void write_bulk(Channel& channel, const Trace& trace) {
  write_bulk(channel, trace.request);
  for (const Buffer& buffer : trace.buffers) write_array(channel, buffer.contents);
  if (trace.thread_log) {
    write_array(channel, trace.thread_log->blocks);
    write_array(channel, trace.thread_log->threads);
  }
  if (trace.accesses) {
    write_array(channel, trace.accesses->blocks);
    write_array(channel, trace.accesses->events);
    write_array(channel, trace.accesses->words);
  }
}

void read_bulk(Channel& channel, ThreadLog& log, const LaunchConfig& launch) {
  read_array(channel, log.blocks, kMaxLoggedBlocks);
  read_array(channel, log.threads, kMaxLoggedThreads);
  if (log.block_stride == 0 || log.threads.empty() ||
      log.blocks.size() != divide_rounding_up(volume(launch.grid), log.block_stride) ||
      log.threads.size() != saturating_multiply(log.blocks.size(), volume(launch.block))) {
    throw Error("The worker sent thread records that do not match the launch.");
  }
}

/// Views index these arrays by the shapes in the JSON, so the two must agree.
void read_bulk(Channel& channel, Trace& trace) {
  read_bulk(channel, trace.request);
  for (Buffer& buffer : trace.buffers) {
    read_array(channel, buffer.contents, kMaxBufferBytes);
    if (buffer.contents.size() != saturating_multiply(element_count(buffer.shape), buffer.type.size)) {
      throw Error("The worker sent a buffer {} of the wrong size.", buffer.name);
    }
  }
  if (trace.thread_log) read_bulk(channel, *trace.thread_log, trace.request.launch);
  if (trace.accesses) {
    read_array(channel, trace.accesses->blocks, kMaxLoggedBlocks);
    read_array(channel, trace.accesses->events, kMaxTraceBudget);
    read_array(channel, trace.accesses->words, kMaxTraceWords);
  }
}

template <typename Decode>
auto decode_message(Channel& channel, const Decode& decode) {
  try {
    return decode(read_json(channel));
  } catch (const Json::exception& problem) {
    throw Error("A worker message is damaged: {}", problem.what());
  }
}

}  // namespace

void send(Channel& channel, const Request& request) {
  if (const auto* list = std::get_if<ListDevices>(&request)) {
    write_json(channel, {{"list", id_prefix(list->api)}});
  } else if (const auto* inspect = std::get_if<InspectKernel>(&request)) {
    write_json(channel,
               {{"inspect", inspect->source}, {"kernel", inspect->kernel}, {"device", inspect->device_id}});
  } else {
    const auto& run = std::get<RunLaunch>(request);
    write_json(channel, {{"run", run.request}, {"device", run.device_id}});
    write_bulk(channel, run.request);
  }
}

Request receive_request(Channel& channel) {
  return decode_message(channel, [&](const Json& message) -> Request {
    if (message.contains("list")) {
      return ListDevices{message.at("list").get<std::string>() == id_prefix(Api::Cuda) ? Api::Cuda
                                                                                       : Api::OpenCl};
    }
    const auto device = message.at("device").get<std::string>();
    if (message.contains("inspect")) {
      return InspectKernel{.device_id = device,
                           .source = message.at("inspect").get<ProgramSource>(),
                           .kernel = message.at("kernel").get<std::string>()};
    }
    RunLaunch run{.device_id = device, .request = message.at("run").get<LaunchRequest>()};
    read_bulk(channel, run.request);
    return run;
  });
}

void send(Channel& channel, const Reply& reply) {
  if (const auto* stage = std::get_if<Stage>(&reply)) {
    write_json(channel, {{"stage", *stage}});
  } else if (const auto* devices = std::get_if<std::vector<DeviceSpec>>(&reply)) {
    write_json(channel, {{"devices", *devices}});
  } else if (const auto* info = std::get_if<KernelInfo>(&reply)) {
    write_json(channel, {{"kernel", *info}});
  } else if (const auto* trace = std::get_if<Trace>(&reply)) {
    write_json(channel, {{"trace", *trace}});
    write_bulk(channel, *trace);
  } else {
    write_json(channel, {{"failure", std::get<Failure>(reply).message}});
  }
}

Reply receive_reply(Channel& channel) {
  return decode_message(channel, [&](const Json& message) -> Reply {
    if (message.contains("stage")) return message.at("stage").get<Stage>();
    if (message.contains("devices")) return message.at("devices").get<std::vector<DeviceSpec>>();
    if (message.contains("kernel")) return message.at("kernel").get<KernelInfo>();
    if (message.contains("failure")) return Failure{message.at("failure").get<std::string>()};
    auto trace = message.at("trace").get<Trace>();
    read_bulk(channel, trace);
    return trace;
  });
}

}  // namespace warpglass
