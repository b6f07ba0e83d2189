#include "formats/read/byte_source.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <iconv.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "formats/read/text.hpp"

namespace graphad {

class ByteSource::Layer {
 public:
  Layer() = default;
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  virtual ~Layer() = default;
  /// Returns as soon as there are any bytes; 0 at the end.
  virtual std::size_t read(std::span<char> buffer) = 0;
};

namespace {

constexpr std::size_t layer_buffer_size = 1 << 16;

class Gunzip final : public ByteSource::Layer {
 public:
  Gunzip(std::unique_ptr<Layer> below, std::string name)
      : below_(std::move(below)), name_(std::move(name)) {
    if (inflateInit2(&stream_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ~Gunzip() override { inflateEnd(&stream_); }

  std::size_t read(std::span<char> buffer) override {
    stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream_.avail_out = buffer.size();
    while (stream_.avail_out == buffer.size()) {
      // Tapes and some tools pad the last member with zeros.
      while (after_member_ && stream_.total_in == 0 && stream_.avail_in > 0 &&
             *stream_.next_in == 0) {
        ++stream_.next_in;
        --stream_.avail_in;
      }
      // zlib may still hold output when it has used up its input, so it is asked first.
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status == Z_STREAM_END) {
        inflateReset(&stream_);  // Another member may follow.
        after_member_ = true;
      } else if (status == Z_BUF_ERROR) {
        stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
        stream_.avail_in = below_->read(input_);
        if (stream_.avail_in == 0 && stream_.total_in == 0) return 0;
        if (stream_.avail_in == 0) refuse("is truncated");
      } else if (status != Z_OK) {
        refuse("is damaged");
      }
    }
    return buffer.size() - stream_.avail_out;
  }

 private:
  [[noreturn]] void refuse(std::string_view fault) const {
    throw Error("bad_gzip",
                fmt::format("{}: the gzip data {}; copy or export the file again", name_, fault));
  }

  std::unique_ptr<Layer> below_;
  std::string name_;
  std::vector<char> input_ = std::vector<char>(layer_buffer_size);
  z_stream stream_{};
  bool after_member_ = false;
};

class Recode final : public ByteSource::Layer {
 public:
  Recode(std::unique_ptr<Layer> below, std::string name, const std::string& encoding)
      : below_(std::move(below)),
        name_(std::move(name)),
        converter_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
      throw Error("bad_encoding", fmt::format("--encoding {} is not known; `iconv -l` lists the "
                                              "names, such as windows-1252 and utf-16",
                                              in_quotes(encoding)));
    }
  }
  ~Recode() override { iconv_close(converter_); }

  std::size_t read(std::span<char> buffer) override {
    while (taken_ == output_.size()) {
      if (!convert_more()) return 0;
    }
    const auto count = output_.copy(buffer.data(), buffer.size(), taken_);
    taken_ += count;
    return count;
  }

 private:
  bool convert_more() {
    const auto kept = input_.size();
    input_.resize(kept + layer_buffer_size);
    input_.resize(kept + below_->read(std::span(input_).subspan(kept)));
    constexpr std::size_t most_held_back = 64;
    output_.resize(4 * input_.size() + most_held_back);
    // With no input, iconv gives up a letter that it held back in case an accent followed.
    const bool ended = input_.empty();
    char* from = ended ? nullptr : input_.data();
    char* to = output_.data();
    std::size_t unread = input_.size();
    std::size_t room = output_.size();
    const bool stopped = iconv(converter_, &from, &unread, &to, &room) == std::size_t(-1);
    if (stopped && (errno == EILSEQ || (errno == EINVAL && input_.size() == kept))) {
      throw Error("bad_encoding",
                  name_ + ": the text is not in the encoding that --encoding names; try another");
    }
    input_.erase(0, input_.size() - unread);
    output_.resize(output_.size() - room);
    taken_ = 0;
    return !ended || !output_.empty();
  }

  std::unique_ptr<Layer> below_;
  std::string name_;
  iconv_t converter_;
  std::string input_;
  std::string output_;
  std::size_t taken_ = 0;
};

[[noreturn]] void refuse_unreadable(const std::string& name) {
  throw Error("cannot_open", fmt::format("{}: cannot read the file: {}; check the path", name,
                                         std::generic_category().message(errno)));
}

}  // namespace

class ByteSource::Stored final : public Layer {
 public:
  explicit Stored(std::string bytes) : size(std::ssize(bytes)), first_(std::move(bytes)) {}
  Stored(int descriptor, std::string name, std::function<void()> poll)
      : descriptor_(descriptor), name_(std::move(name)), poll_(std::move(poll)) {
    if (descriptor < 0) refuse_unreadable(name_);
    struct stat status{};
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) size = status.st_size;
  }
  ~Stored() override {
    if (descriptor_ >= 0) close(descriptor_);
  }

  /// No text starts with gzip's first byte, so a pipe need not be asked for a second.
  bool is_gzip() {
    char first = 0;
    if (first_.empty() && from_descriptor({&first, 1}) == 1) first_ = first;
    return first_.starts_with('\x1f');
  }

  std::size_t read(std::span<char> buffer) override {
    const auto count = position < std::ssize(first_)
                           ? first_.copy(buffer.data(), buffer.size(), position)
                           : from_descriptor(buffer);
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(buffer.data()), count);
    position += Index(count);
    return count;
  }

  Index size = -1;
  Index position = 0;
  uLong crc = 0;

 private:
  std::size_t from_descriptor(std::span<char> buffer) {
    constexpr int patience_ms = 50;
    while (descriptor_ >= 0) {
      pollfd waiting{descriptor_, POLLIN, 0};
      if (size >= 0 || ::poll(&waiting, 1, patience_ms) > 0) {
        const auto count = ::read(descriptor_, buffer.data(), buffer.size());
        if (count == 0) close(std::exchange(descriptor_, -1));
        if (count >= 0) return count;
        if (errno != EINTR && errno != EAGAIN) refuse_unreadable(name_);
      }
      if (poll_) poll_();
    }
    return 0;
  }

  std::string first_;  ///< Bytes that come before the descriptor's.
  int descriptor_ = -1;
  std::string name_;
  std::function<void()> poll_;
};

bool fill_byte_map(const char* encoding, std::span<int, 256> code_points) {
  iconv_t converter = iconv_open("WCHAR_T", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return false;
  bool single_bytes = true;
  for (std::size_t code = 0; code < code_points.size(); ++code) {
    auto byte = char(code);
    std::int32_t letter = -1;  // A wchar_t.
    char* from = &byte;
    auto* to = reinterpret_cast<char*>(&letter);
    std::size_t unread = 1;
    std::size_t room = sizeof letter;
    const bool stopped = iconv(converter, &from, &unread, &to, &room) == std::size_t(-1);
    if (stopped && errno == EINVAL) single_bytes = false;
    iconv(converter, nullptr, nullptr, &to, &room);
    code_points[code] = letter;
  }
  iconv_close(converter);
  return single_bytes;
}

ByteSource::ByteSource(const std::string& path, const std::string& encoding,
                       std::function<void()> poll)
    : name_(path == "-" ? "standard input" : path) {
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  add_layers(std::make_unique<Stored>(descriptor, name_, std::move(poll)), encoding);
}

ByteSource::ByteSource(const std::string& name, const std::string& encoding, Memory content)
    : name_(name) {
  add_layers(std::make_unique<Stored>(std::move(content.bytes)), encoding);
}

ByteSource::~ByteSource() = default;

void ByteSource::add_layers(std::unique_ptr<Stored> stored, const std::string& encoding) {
  const bool compressed = stored->is_gzip();
  stored_ = stored.get();
  top_ = std::move(stored);
  if (compressed) top_ = std::make_unique<Gunzip>(std::move(top_), name_);
  if (!encoding.empty()) top_ = std::make_unique<Recode>(std::move(top_), name_, encoding);
}

std::size_t ByteSource::read(std::span<char> buffer) {
  if (taken_ == ahead_.size()) return top_->read(buffer);
  const auto count = ahead_.copy(buffer.data(), buffer.size(), taken_);
  taken_ += count;
  return count;
}

std::size_t ByteSource::fill(std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const auto count = read(buffer.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

std::string_view ByteSource::peek(std::size_t count) {
  while (ahead_.size() - taken_ < count) {
    ahead_.erase(0, std::exchange(taken_, 0));
    const auto held = ahead_.size();
    ahead_.resize(held + layer_buffer_size);
    ahead_.resize(held + top_->read(std::span(ahead_).subspan(held)));
    if (ahead_.size() == held) break;
  }
  return std::string_view(ahead_).substr(taken_);
}

Index ByteSource::stored_bytes() const { return stored_->position; }

std::string ByteSource::checksum() const { return fmt::format("crc32:{:08x}", stored_->crc); }

double ByteSource::fraction() const {
  return stored_->size > 0 ? std::min(1.0, double(stored_->position) / double(stored_->size)) : -1;
}

}  // namespace graphad
