#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>

namespace warpglass {

/// An open pipe or socket.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor();
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int number() const { return number_; }
  void never_block() const;

  /// Each returns how many bytes it moved, or nothing once the other end is closed.
  std::optional<std::size_t> read(std::span<char> bytes) const;
  std::optional<std::size_t> write(std::span<const char> bytes) const;
  /// Waits for `poll`'s events, or for the other end to close.
  void wait_for(short events, int milliseconds) const;

 private:
  int number_ = -1;
};

/// The end to read, and the end to write.
std::pair<Descriptor, Descriptor> make_pipe();
/// Two ends of a stream both ways. It has no address, so nothing else can reach it.
std::pair<Descriptor, Descriptor> make_socket_pair();

}  // namespace warpglass
